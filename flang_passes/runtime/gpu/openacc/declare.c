/* Globals that device code names, and the allocations of `declare` variables.

   Constructors only register the globals. A device gets them when it is first used. */
#include "openacc.h"

#include <stdlib.h>
#include <string.h>

/* The flags of a global's map say what it is:
   MAP_IMPLICIT     this file has no `declare` for it. With MAP_FROM, device code may change it.
   MAP_NO_CREATE    `declare link`, so only data clauses make it present.
   MAP_LITERAL      the description of a derived type, of which the device has its own.
   MAP_PTR_AND_OBJ  it is a descriptor. */
typedef struct {
  const void *image;
  const char *symbol;
  Map map;
  void *first_value; /* Under `copyin`. */
} Global;

/* The copy that a `declare` variable has from `allocate` to `deallocate`. */
typedef struct Allocation {
  struct Allocation *next;
  Clause clause;
} Allocation;

static Global *globals;
static size_t global_count;

static bool is_always_present(const Global *global) {
  return !(global->map.flags & (MAP_IMPLICIT | MAP_NO_CREATE | MAP_LITERAL));
}

static Layout layout_of(const Global *global) {
  return fpy_contiguous(global->map.address, (size_t)global->map.size);
}

/* `is_used` says that this image's device code would go wrong with a copy that is only its own. */
void __tgt_acc_declare(const void *image, const char *symbol, const Map *map, int64_t is_used) {
  fpy_lock(NULL);
  size_t at = 0;
  while (at < global_count && globals[at].map.address != map->address)
    at++;
  if (at == global_count) {
    globals = fpy_grow(globals, global_count++, sizeof *globals);
    globals[at] = (Global){image, symbol, *map, NULL};
  }
  if (is_used && globals[at].image != image)
    fpy_fail("device code cannot share '%s' with that of a shared library; link them statically",
             map->name);
  /* Each file that uses a global registers it. The one that has the `declare` decides. */
  Global *global = &globals[at];
  if (global->map.flags & MAP_IMPLICIT && map->flags & MAP_IMPLICIT)
    global->map.flags |= map->flags;
  else if (global->map.flags & MAP_IMPLICIT)
    global->map = *map;
  size_t bytes = (size_t)global->map.size;
  if (is_always_present(global) && global->map.flags & MAP_TO && !global->first_value)
    global->first_value = memcpy(fpy_calloc(bytes + 1), map->address, bytes);
  fpy_unlock();
}

CUdeviceptr fpy_acc_global_storage(Accelerator *accelerator, const Layout *layout) {
  for (size_t at = 0; at < accelerator->global_count; at++) {
    uintptr_t start = (uintptr_t)globals[at].map.address;
    bool is_inside =
        layout->start >= start && fpy_end(layout) <= start + (size_t)globals[at].map.size;
    if (is_inside && accelerator->globals[at])
      return accelerator->globals[at] + (layout->start - start);
  }
  return 0;
}

static Map map_of_target(const Map *global, int64_t flags) {
  Descriptor *variable = global->address;
  return (Map){.flags = flags, .name = global->name, .descriptor = variable, .pointer = variable};
}

size_t fpy_acc_undeclared_globals(Accelerator *accelerator, Clause *clauses) {
  size_t count = 0;
  for (size_t at = 0; at < accelerator->global_count; at++) {
    Map whole = globals[at].map;
    if (!(whole.flags & MAP_IMPLICIT) || !accelerator->globals[at])
      continue;
    if (whole.flags & MAP_PTR_AND_OBJ) {
      Map target = map_of_target(&whole, whole.flags);
      if (clauses)
        fpy_acc_read_map(&clauses[count], &target);
      count++;
      whole.flags &= ~MAP_FROM;
    }
    if (clauses)
      fpy_acc_read_map(&clauses[count], &whole);
    count++;
  }
  return count;
}

static Directive directive_for(Accelerator *accelerator, Clause *clause) {
  return (Directive){accelerator, &accelerator->device->null_stream, clause, 1};
}

static Allocation **link_to(Accelerator *accelerator, const Descriptor *variable) {
  Allocation **link = &accelerator->allocations;
  while (*link && (*link)->clause.pointer != variable)
    link = &(*link)->next;
  return link;
}

static void start_allocation(Accelerator *accelerator, const Map *map) {
  Allocation *allocation = fpy_calloc(sizeof *allocation);
  fpy_acc_read_map(&allocation->clause, map);
  allocation->clause.flags &= MAP_TO | MAP_INIT_ZERO;
  Directive directive = directive_for(accelerator, &allocation->clause);
  fpy_acc_enter(&directive, STRUCTURED);
  allocation->next = accelerator->allocations;
  accelerator->allocations = allocation;
}

bool fpy_acc_end_allocation(Accelerator *accelerator, const Descriptor *variable, bool copy_out) {
  Allocation **link = link_to(accelerator, variable), *allocation = *link;
  if (!allocation)
    return false;
  *link = allocation->next;
  allocation->clause.flags = copy_out ? MAP_FROM : 0;
  Directive directive = directive_for(accelerator, &allocation->clause);
  fpy_acc_leave(&directive, STRUCTURED);
  free(allocation);
  return true;
}

void __tgt_acc_declare_allocated(const char *position, int64_t count, const Map *maps) {
  fpy_lock(position);
  Accelerator *accelerator = fpy_acc_activate(CURRENT_DEVICE);
  for (const Map *map = maps; map < maps + count; map++) {
    fpy_acc_end_allocation(accelerator, map->pointer, false);
    if (!(map->flags & (MAP_PRESENT | MAP_DEVPTR)))
      start_allocation(accelerator, map);
  }
  fpy_acc_finish(&accelerator->device->null_stream);
  fpy_unlock();
}

/* Data that is about to be freed must not be copied out to later, whoever holds it. */
static void drop(Accelerator *accelerator, const Map *map) {
  fpy_acc_end_allocation(accelerator, map->pointer, false);
  Clause clause;
  fpy_acc_read_map(&clause, map);
  Entry *entry = fpy_acc_overlapping(accelerator, &clause.layout);
  if (entry)
    fpy_acc_remove(accelerator, &accelerator->device->null_stream, entry);
}

void __tgt_acc_declare_deallocated(const char *position, int64_t count, const Map *maps) {
  fpy_lock(position);
  for (int number = 0; number < fpy_device_count(); number++) {
    Accelerator *accelerator = fpy_acc_accelerator(number);
    if (!accelerator->device->context)
      continue;
    fpy_activate(accelerator->device);
    for (const Map *map = maps; map < maps + count; map++)
      drop(accelerator, map);
    fpy_acc_finish(&accelerator->device->null_stream);
  }
  fpy_unlock();
}

static void add_global(Accelerator *accelerator, const Global *global) {
  Stream *stream = &accelerator->device->null_stream;
  CUdeviceptr storage = fpy_global(accelerator->device, global->image, global->symbol);
  size_t at = accelerator->global_count++;
  accelerator->globals = fpy_grow(accelerator->globals, at, sizeof storage);
  accelerator->globals[at] = storage;
  Layout layout = layout_of(global);
  if (!is_always_present(global) || !layout.run_bytes || fpy_acc_overlapping(accelerator, &layout))
    return;
  Entry *entry = fpy_acc_add(accelerator, stream, &layout, storage, global->map.name);
  entry->structured = 1;
  if (global->first_value)
    fpy_copy(stream, TO_DEVICE, layout.start + entry->offset, global->first_value, layout.run_bytes);
}

/* Whether a global is an allocatable whose copy is not that of its present data. */
static bool is_out_of_date(Accelerator *accelerator, size_t at) {
  const Global *global = &globals[at];
  if (!is_always_present(global) || !(global->map.flags & MAP_PTR_AND_OBJ))
    return false;
  const Descriptor *now = global->map.address;
  if (now->attribute != ATTRIBUTE_ALLOCATABLE)
    return false;
  const Allocation *old = *link_to(accelerator, now);
  if (!old || !now->base)
    return old || now->base;
  const Descriptor *then = &old->clause.descriptor;
  return old->clause.base != now->base || then->element_size != now->element_size ||
         memcmp(then->dimensions, now->dimensions, now->rank * sizeof(Dimension));
}

/* An assignment, `move_alloc` or a procedure with an allocatable dummy argument allocates without
   telling us, and `allocate` tells only the current device. */
static void follow_allocatables(Accelerator *accelerator) {
  size_t changed[global_count + 1], count = 0;
  Entry *moved[global_count + 1];
  for (size_t at = 0; at < global_count; at++)
    if (is_out_of_date(accelerator, at))
      changed[count++] = at;
  /* Data that has only gone from one variable to another keeps its copy. */
  for (size_t at = 0; at < count; at++) {
    const Descriptor *variable = globals[changed[at]].map.address;
    Layout layout = variable->base ? fpy_layout_of(variable, NULL) : fpy_contiguous(NULL, 0);
    Entry *entry = fpy_acc_overlapping(accelerator, &layout);
    moved[at] = entry && fpy_same_layout(&entry->layout, &layout) ? entry : NULL;
    if (moved[at])
      entry->structured++;
  }
  for (size_t at = 0; at < count; at++)
    fpy_acc_end_allocation(accelerator, globals[changed[at]].map.address, false);
  for (size_t at = 0; at < count; at++) {
    const Map *global = &globals[changed[at]].map;
    Map target = map_of_target(global, global->flags);
    if (target.descriptor->base)
      start_allocation(accelerator, &target);
    if (moved[at])
      moved[at]->structured--;
  }
}

void fpy_acc_refresh_globals(Accelerator *accelerator) {
  Stream *stream = &accelerator->device->null_stream;
  uint64_t work_before = stream->submitted;
  while (accelerator->global_count < global_count)
    add_global(accelerator, &globals[accelerator->global_count]);
  follow_allocatables(accelerator);
  /* With the lock held, so that no queue of any thread gets ahead of it. */
  if (stream->submitted != work_before)
    CU(cuStreamSynchronize, stream->handle);
}

void fpy_acc_forget_globals(Accelerator *accelerator) {
  while (accelerator->allocations)
    fpy_acc_end_allocation(accelerator, accelerator->allocations->clause.pointer, false);
  for (size_t at = 0; at < accelerator->global_count; at++) {
    Layout layout = layout_of(&globals[at]);
    Entry *entry = fpy_acc_overlapping(accelerator, &layout);
    if (entry && is_always_present(&globals[at]))
      entry->structured--;
  }
  accelerator->global_count = 0;
}
