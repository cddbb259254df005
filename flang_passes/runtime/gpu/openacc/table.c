/* The present table: which of the host's data has a copy on a device. No two entries share a byte. */
#include "openacc.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local char this_thread;

/* How many entries start below an address. */
static size_t count_below(const Entries *entries, uintptr_t address) {
  size_t low = 0, high = entries->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (entries->items[middle]->layout.start < address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static Entry *find(Accelerator *accelerator, const Layout *layout,
                   bool matches(const Layout *, const Layout *)) {
  Entries *contiguous = &accelerator->contiguous, *strided = &accelerator->strided;
  size_t below = count_below(contiguous, layout->start);
  size_t end = count_below(contiguous, fpy_end(layout));
  for (size_t at = below ? below - 1 : 0; at < end; at++)
    if (matches(&contiguous->items[at]->layout, layout))
      return contiguous->items[at];
  for (size_t at = 0; at < strided->count; at++)
    if (matches(&strided->items[at]->layout, layout))
      return strided->items[at];
  return NULL;
}

Entry *fpy_acc_covering(Accelerator *accelerator, const Layout *layout) {
  return find(accelerator, layout, fpy_covers);
}

Entry *fpy_acc_overlapping(Accelerator *accelerator, const Layout *layout) {
  return find(accelerator, layout, fpy_overlap);
}

Entry *fpy_acc_at_device_address(Accelerator *accelerator, CUdeviceptr address) {
  Entries *lists[] = {&accelerator->contiguous, &accelerator->strided};
  for (int list = 0; list < 2; list++)
    for (size_t at = 0; at < lists[list]->count; at++) {
      Entry *entry = lists[list]->items[at];
      if (address - (entry->layout.start + entry->offset) < fpy_span(&entry->layout))
        return entry;
    }
  return NULL;
}

static Entries *list_for(Accelerator *accelerator, const Layout *layout) {
  return layout->rank ? &accelerator->strided : &accelerator->contiguous;
}

Entry *fpy_acc_add(Accelerator *accelerator, Stream *stream, const Layout *layout,
                   CUdeviceptr storage, const char *name) {
  Entry *entry = fpy_calloc(sizeof *entry);
  entry->layout = *layout;
  entry->owns_memory = !storage;
  entry->offset = (storage ? storage : fpy_allocate(stream, fpy_span(layout), name)) - layout->start;

  Entries *entries = list_for(accelerator, layout);
  size_t at = count_below(entries, layout->start);
  entries->items = fpy_grow(entries->items, entries->count, sizeof entry);
  memmove(&entries->items[at + 1], &entries->items[at], (entries->count++ - at) * sizeof entry);
  return entries->items[at] = entry;
}

void fpy_acc_note_use(Entry *entry, Stream *stream) {
  size_t at = 0;
  while (at < entry->use_count && entry->uses[at].stream != stream)
    at++;
  if (at == entry->use_count)
    entry->uses = fpy_grow(entry->uses, entry->use_count++, sizeof(Fence));
  entry->uses[at] = fpy_fence(stream);
  if (!entry->creator)
    entry->creator = &this_thread, entry->creation = fpy_fence(stream);
}

static void follow(Fence fence, Stream *stream) {
  if (!fpy_has_passed(fence))
    fpy_join(stream, fence.stream);
}

void fpy_acc_follow_uses(Entry *entry, Stream *stream) {
  while (entry->use_count)
    follow(entry->uses[--entry->use_count], stream);
}

void fpy_acc_follow_creation(Entry *entry, Stream *stream) {
  if (entry->creator && entry->creator != &this_thread)
    follow(entry->creation, stream);
}

void fpy_acc_remove(Accelerator *accelerator, Stream *stream, Entry *entry) {
  Entries *entries = list_for(accelerator, &entry->layout);
  size_t at = count_below(entries, entry->layout.start);
  memmove(&entries->items[at], &entries->items[at + 1], (--entries->count - at) * sizeof entry);

  if (entry->owns_memory) {
    /* A kernel on another queue may still use the memory, which must not be reused before. */
    fpy_acc_follow_uses(entry, stream);
    fpy_release(stream, entry->layout.start + entry->offset, fpy_span(&entry->layout));
  }
  while (entry->attachment_count)
    free(entry->attachments[--entry->attachment_count].value);
  free(entry->attachments);
  free(entry->uses);
  entry->is_removed = true;
  if (!entry->structured)
    free(entry);
}

void fpy_acc_let_go(Entry *entry) {
  if (!--entry->structured)
    free(entry);
}
