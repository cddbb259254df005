/* What data clauses do: section 2.7 of OpenACC 3.3.

   The clauses of a directive act together, since two of them may name the same data. Data that the
   directive makes present gets what any of them copies in, and likewise on the way out. */
#include "openacc.h"

#include <string.h>

#define FOR_EACH(clause, directive)                                                                \
  for (Clause *clause = (directive)->clauses; clause < (directive)->clauses + (directive)->count;  \
       clause++)

void fpy_acc_read_map(Clause *clause, const Map *map) {
  *clause = (Clause){.flags = map->flags, .name = map->name, .pointer = map->pointer};
  const Descriptor *descriptor = map->descriptor;
  if (descriptor) {
    memcpy(&clause->descriptor, descriptor, descriptor_size(descriptor));
    clause->has_descriptor = true;
    clause->is_section = map->bounds;
    clause->base = descriptor->base;
    clause->has_unknown_size = descriptor->rank && !map->bounds &&
                               descriptor->dimensions[descriptor->rank - 1].extent == ASSUMED_SIZE;
  } else {
    clause->base = map->address;
    clause->has_unknown_size = map->size < 0;
  }
  bool is_scratch = (map->flags & (MAP_PRIVATE | MAP_TO)) == MAP_PRIVATE && !descriptor;
  if (!clause->base && !is_scratch)
    clause->layout = fpy_contiguous(NULL, 0);
  else if (clause->has_unknown_size)
    clause->layout = fpy_contiguous(clause->base, 1);
  else if (descriptor)
    clause->layout = fpy_layout_of(descriptor, map->bounds);
  else
    clause->layout = fpy_contiguous(clause->base, (size_t)map->size);
}

/* Whether the clause is about data in the table. An empty array is never there, nor missing. */
static bool names_data(const Clause *clause) {
  int64_t others = MAP_PRIVATE | MAP_DEVPTR | MAP_MANAGED_DEVPTR | MAP_ATTACH | MAP_DETACH;
  return clause->layout.run_bytes && !(clause->flags & others);
}

static bool may_create(const Clause *clause) {
  return names_data(clause) && !(clause->flags & (MAP_PRESENT | MAP_NO_CREATE)) &&
         !clause->has_unknown_size;
}

/* Where the author gave no bounds of their own, the section that is present is the one meant. */
static Entry *entry_of(Accelerator *accelerator, const Clause *clause) {
  Entry *entry = fpy_acc_covering(accelerator, &clause->layout);
  bool takes_section = clause->flags & (MAP_IMPLICIT | MAP_NO_CREATE | MAP_ATTACH);
  return entry || !takes_section ? entry : fpy_acc_overlapping(accelerator, &clause->layout);
}

static _Noreturn void fail_as_absent(Accelerator *accelerator, const Clause *clause) {
  int device = accelerator->device->number;
  if (fpy_acc_overlapping(accelerator, &clause->layout))
    fpy_fail("'%s' is only partly present on GPU %d", clause->name, device);
  if (clause->has_unknown_size && !(clause->flags & MAP_PRESENT))
    fpy_fail("'%s' is not present on GPU %d, and its size is unknown; give its bounds in a data "
             "clause",
             clause->name, device);
  fpy_fail("'%s' is not present on GPU %d", clause->name, device);
}

/* Inside `host_data`, or from CUDA Fortran, a variable may be on the device without a copy. */
static bool is_on_device_itself(const Clause *clause) {
  return fpy_is_device_memory((void *)clause->layout.start);
}

/* The clause's data, with that of the others that must be in one piece of memory with it. */
static Layout new_data(const Directive *directive, const Clause *clause, Counter counter) {
  Layout all = clause->layout;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH(other, directive) {
      const Layout *more = &other->layout;
      if (!may_create(other) || fpy_covers(&all, more))
        continue;
      /* A kernel reaches all sections of an array from one address. */
      bool is_same_array =
          counter == STRUCTURED && clause->is_section && other->is_section &&
          clause->base == other->base;
      if (!is_same_array && !fpy_overlap(&all, more))
        continue;
      uintptr_t start = all.start < more->start ? all.start : more->start;
      uintptr_t end = fpy_end(&all) > fpy_end(more) ? fpy_end(&all) : fpy_end(more);
      Layout both = fpy_covers(more, &all) ? *more : fpy_contiguous((void *)start, end - start);
      if (!fpy_acc_overlapping(directive->accelerator, &both))
        all = both, has_grown = true;
    }
  }
  return all;
}

static void create_if_absent(Directive *directive, const Clause *clause, Counter counter) {
  Accelerator *accelerator = directive->accelerator;
  if (fpy_acc_overlapping(accelerator, &clause->layout) || is_on_device_itself(clause))
    return;
  Layout layout = new_data(directive, clause, counter);
  CUdeviceptr storage = fpy_acc_global_storage(accelerator, &layout);
  fpy_acc_add(accelerator, directive->stream, &layout, storage, clause->name)->is_new = true;
}

/* Sets the clause's entry and offset. It gets none if its data need not be present, and is not. */
static void find_data(Directive *directive, Clause *clause) {
  Accelerator *accelerator = directive->accelerator;
  if ((clause->entry = entry_of(accelerator, clause))) {
    clause->offset = clause->entry->offset;
    fpy_acc_follow_creation(clause->entry, directive->stream);
  } else if (!(clause->flags & (MAP_NO_CREATE | MAP_IF_PRESENT)) && !is_on_device_itself(clause)) {
    fail_as_absent(accelerator, clause);
  }
}

/* Whether the clause moves data, which no clause before it has moved. */
static bool is_first_to_move(const Directive *directive, const Clause *clause, int64_t direction) {
  if (!(clause->flags & direction) || clause->has_unknown_size)
    return false;
  for (const Clause *other = directive->clauses; other < clause; other++)
    if (other->entry == clause->entry && other->flags & direction && !other->has_unknown_size &&
        fpy_covers(&other->layout, &clause->layout))
      return false;
  return true;
}

static void move(Directive *directive, Clause *clause, Direction direction) {
  Entry *entry = clause->entry;
  bool is_all_present = fpy_covers(&entry->layout, &clause->layout);
  if (is_all_present || fpy_covers(&clause->layout, &entry->layout))
    fpy_acc_transfer(directive->stream, direction, entry,
                     is_all_present ? &clause->layout : &entry->layout);
}

static void make_private_copy(Directive *directive, Clause *clause) {
  const Layout *layout = &clause->layout;
  if (clause->has_unknown_size)
    fpy_fail("'%s' cannot be private, since its size is unknown", clause->name);
  clause->private_copy = fpy_allocate(directive->stream, fpy_span(layout), clause->name);
  clause->offset = clause->private_copy - layout->start;
  if (!(clause->flags & MAP_TO))
    return;
  if (directive->stream->handle) /* The host goes on, and may change the original. */
    fpy_upload_snapshot(directive->stream, clause->private_copy, (void *)layout->start,
                        fpy_span(layout));
  else
    fpy_copy_layout(directive->stream, TO_DEVICE, layout, clause->offset);
}

static void attach(Directive *directive, Clause *clause) {
  Accelerator *accelerator = directive->accelerator;
  bool is_null_or_empty = !clause->layout.run_bytes;
  if (clause->flags & MAP_ATTACH && !is_null_or_empty) {
    Entry *target = entry_of(accelerator, clause);
    if (!target && !is_on_device_itself(clause))
      return;
    clause->offset = target ? target->offset : 0;
  } else if (clause->flags & (MAP_PRIVATE | MAP_DEVPTR) || !(clause->entry || is_null_or_empty)) {
    return;
  } else if (!clause->base && !(clause->flags & (MAP_ATTACH | MAP_DESCRIPTOR))) {
    return;
  }
  clause->is_attached =
      fpy_acc_attach(accelerator, directive->stream, clause->pointer, clause->offset);
}

/* For a kernel that takes a pointer or an allocatable itself, and not only its data. */
static void provide_descriptor(Directive *directive, Clause *clause) {
  size_t bytes = descriptor_size(&clause->descriptor);
  if (clause->is_attached) {
    Layout layout = fpy_contiguous(clause->pointer, bytes);
    Entry *parent = fpy_acc_overlapping(directive->accelerator, &layout);
    clause->device_descriptor = layout.start + parent->offset;
    return;
  }
  clause->owns_device_descriptor = true;
  clause->device_descriptor = fpy_allocate(directive->stream, bytes, clause->name);
  fpy_upload_snapshot(directive->stream, clause->device_descriptor, &clause->descriptor, bytes);
}

void fpy_acc_enter(Directive *directive, Counter counter) {
  Stream *stream = directive->stream;
  FOR_EACH(clause, directive)
    if (may_create(clause))
      create_if_absent(directive, clause, counter);
  FOR_EACH(clause, directive) {
    if (names_data(clause))
      find_data(directive, clause);
    else if (clause->flags & MAP_PRIVATE && clause->layout.run_bytes)
      make_private_copy(directive, clause);
    Entry *entry = clause->entry;
    if (entry)
      ++*(counter == STRUCTURED ? &entry->structured : &entry->dynamic);
    if (entry && entry->is_new && clause->flags & MAP_INIT_ZERO)
      CU(cuMemsetD8Async, clause->layout.start + entry->offset, 0, fpy_span(&clause->layout),
         fpy_submit(stream));
  }
  FOR_EACH(clause, directive)
    if (clause->entry && clause->entry->is_new && is_first_to_move(directive, clause, MAP_TO))
      move(directive, clause, TO_DEVICE);
  FOR_EACH(clause, directive) {
    if (clause->entry) {
      clause->entry->is_new = false;
      fpy_acc_note_use(clause->entry, stream);
    }
  }
  FOR_EACH(clause, directive) {
    if (clause->pointer)
      attach(directive, clause);
    if (clause->has_descriptor)
      fpy_acc_translate(directive->accelerator, &clause->descriptor, clause->offset);
    if (clause->has_descriptor && clause->flags & MAP_DESCRIPTOR)
      provide_descriptor(directive, clause);
  }
}

static void count_down(Directive *directive, Clause *clause, Counter counter) {
  if (counter == DYNAMIC && names_data(clause)) {
    /* `delete(a)` after `create(a(1:n))` is common, and cannot mean anything else. */
    clause->entry = fpy_acc_overlapping(directive->accelerator, &clause->layout);
    bool is_whole = !clause->entry || fpy_covers(&clause->entry->layout, &clause->layout);
    if (!is_whole && !fpy_covers(&clause->layout, &clause->entry->layout))
      fail_as_absent(directive->accelerator, clause);
  }
  Entry *entry = clause->entry;
  if (!entry)
    return;
  if (counter == DYNAMIC) {
    clause->had_dynamic_count = entry->dynamic;
    entry->dynamic = clause->flags & MAP_DELETE || !entry->dynamic ? 0 : entry->dynamic - 1;
  } else if (!entry->is_removed) {
    entry->structured--;
  } else {
    fpy_acc_let_go(entry);
    clause->entry = NULL;
  }
}

static bool is_unused(const Entry *entry) { return entry && !entry->structured && !entry->dynamic; }

static void remove_data(Directive *directive, Entry *entry) {
  FOR_EACH(clause, directive)
    if (clause->entry == entry)
      clause->entry = NULL;
  fpy_acc_remove(directive->accelerator, directive->stream, entry);
}

static void detach(Directive *directive, Clause *clause, Counter counter) {
  /* `exit data` must not undo the attachment of a `declare` or a construct that holds the data. */
  bool is_held = counter == DYNAMIC && clause->entry && clause->entry->structured &&
                 !clause->had_dynamic_count;
  bool finalize = clause->flags & MAP_DELETE && !(clause->entry && clause->entry->structured);
  if (!is_held)
    fpy_acc_detach(directive->accelerator, directive->stream, clause->pointer, finalize);
}

void fpy_acc_leave(Directive *directive, Counter counter) {
  Stream *stream = directive->stream;
  FOR_EACH(clause, directive)
    count_down(directive, clause, counter);
  FOR_EACH(clause, directive) {
    if (is_unused(clause->entry) && is_first_to_move(directive, clause, MAP_FROM)) {
      fpy_acc_follow_uses(clause->entry, stream);
      move(directive, clause, TO_HOST);
    }
  }
  FOR_EACH(clause, directive) {
    if (is_unused(clause->entry))
      remove_data(directive, clause->entry);
    else if (clause->entry)
      fpy_acc_note_use(clause->entry, stream);
  }
  FOR_EACH(clause, directive) {
    if (counter == DYNAMIC ? clause->pointer != NULL : clause->is_attached)
      detach(directive, clause, counter);
    if (clause->private_copy)
      fpy_release(stream, clause->private_copy, fpy_span(&clause->layout));
    if (clause->owns_device_descriptor)
      fpy_release(stream, clause->device_descriptor, descriptor_size(&clause->descriptor));
  }
}

void fpy_acc_update(Directive *directive) {
  FOR_EACH(clause, directive) {
    if (!names_data(clause))
      continue;
    if (clause->has_unknown_size)
      fpy_fail("the size of '%s' is unknown; give its bounds", clause->name);
    find_data(directive, clause);
    if (clause->entry) {
      move(directive, clause, clause->flags & MAP_TO ? TO_DEVICE : TO_HOST);
      fpy_acc_note_use(clause->entry, directive->stream);
    }
  }
}

void fpy_acc_look_up(Directive *directive) {
  FOR_EACH(clause, directive) {
    if (names_data(clause))
      find_data(directive, clause);
    clause->descriptor.base = (char *)((uintptr_t)clause->base + clause->offset);
  }
}
