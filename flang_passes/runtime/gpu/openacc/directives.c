/* The entry points for constructs, kernels and data directives. */
#include "openacc.h"

#include <stdlib.h>

struct Construct {
  ConstructKind kind;
  Directive directive;
  Clause clauses[];
};

static Construct *new_construct(ConstructKind kind, int64_t count, const Map *maps, int64_t queue) {
  Accelerator *accelerator = kind == NO_CONSTRUCT ? NULL : fpy_acc_activate(CURRENT_DEVICE);
  size_t globals = kind == COMPUTE ? fpy_acc_undeclared_globals(accelerator, NULL) : 0;
  size_t total = (size_t)count + globals;
  Construct *construct = fpy_calloc(sizeof *construct + total * sizeof(Clause));
  Stream *stream = accelerator ? fpy_acc_stream(accelerator, queue) : NULL;
  construct->kind = kind;
  construct->directive = (Directive){accelerator, stream, construct->clauses, total};
  for (int64_t at = 0; at < count; at++)
    fpy_acc_read_map(&construct->clauses[at], &maps[at]);
  if (globals)
    fpy_acc_undeclared_globals(accelerator, &construct->clauses[count]);
  return construct;
}

Construct *__tgt_acc_data_begin(const char *position, int64_t kind, int64_t count, const Map *maps,
                                int64_t queue) {
  fpy_lock(position);
  Construct *construct = new_construct((ConstructKind)kind, count, maps, queue);
  if (kind == HOST_DATA)
    fpy_acc_look_up(&construct->directive);
  else if (kind != NO_CONSTRUCT)
    fpy_acc_enter(&construct->directive, STRUCTURED);
  /* A kernel follows on the same stream, so it need not be waited for. */
  if (kind != NO_CONSTRUCT && kind != COMPUTE)
    fpy_acc_finish(construct->directive.stream);
  fpy_unlock();
  return construct;
}

void __tgt_acc_data_end(const char *position, Construct *construct) {
  if (construct && construct->kind != NO_CONSTRUCT && construct->kind != HOST_DATA) {
    Directive *directive = &construct->directive;
    fpy_lock(position);
    fpy_activate(directive->accelerator->device);
    for (size_t at = 0; construct->kind == DECLARE && at < directive->count; at++) {
      Clause *clause = &directive->clauses[at];
      if (clause->pointer && !(clause->flags & MAP_PRESENT))
        fpy_acc_end_allocation(directive->accelerator, clause->pointer, clause->flags & MAP_FROM);
    }
    fpy_acc_leave(directive, STRUCTURED);
    fpy_acc_finish(directive->stream);
    fpy_unlock();
  }
  free(construct);
}

void *__tgt_acc_get_address(Construct *construct, int64_t number) {
  Clause *clause = &construct->clauses[number];
  if (clause->flags & MAP_DESCRIPTOR)
    return (void *)(uintptr_t)clause->device_descriptor;
  return (void *)((uintptr_t)clause->base + clause->offset);
}

Descriptor *__tgt_acc_get_descriptor(Construct *construct, int64_t number) {
  Clause *clause = &construct->clauses[number];
  return clause->has_descriptor ? &clause->descriptor : NULL;
}

void __tgt_acc_kernel(const char *position, Construct *construct, const void *image,
                      const char *name, const int64_t sizes[6], int64_t count, int64_t *arguments) {
  void *addresses[count + 1];
  for (int64_t at = 0; at < count; at++)
    addresses[at] = &arguments[at];
  Stream *stream = construct->directive.stream;
  fpy_lock(position);
  CUfunction kernel = fpy_kernel(fpy_activate(stream->device), image, name);
  fpy_check(fpy_try_launch(stream, kernel, sizes, 0, addresses), "the kernel, or work before it,");
  fpy_unlock();
}

static void run(const char *position, int64_t count, const Map *maps, int64_t queue,
                void action(Directive *)) {
  fpy_lock(position);
  Construct *construct = new_construct(DATA, count, maps, queue);
  action(&construct->directive);
  fpy_acc_finish(construct->directive.stream);
  fpy_unlock();
  free(construct);
}

static void enter_data(Directive *directive) { fpy_acc_enter(directive, DYNAMIC); }

static void exit_data(Directive *directive) { fpy_acc_leave(directive, DYNAMIC); }

void __tgt_acc_data_enter(const char *position, int64_t count, const Map *maps, int64_t queue) {
  run(position, count, maps, queue, enter_data);
}

void __tgt_acc_data_exit(const char *position, int64_t count, const Map *maps, int64_t queue) {
  run(position, count, maps, queue, exit_data);
}

void __tgt_acc_data_update(const char *position, int64_t count, const Map *maps, int64_t queue) {
  run(position, count, maps, queue, fpy_acc_update);
}
