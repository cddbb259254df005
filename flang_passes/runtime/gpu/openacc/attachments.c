/* Pointers and allocatables inside present data, which point to the device's copy of their target. */
#include "openacc.h"

#include <stdlib.h>
#include <string.h>

void fpy_acc_translate(Accelerator *accelerator, Descriptor *descriptor, uintptr_t offset) {
  descriptor->base = (char *)((uintptr_t)descriptor->base + offset);
  if (!has_addendum(descriptor))
    return;
  /* Device code tells a dynamic type by the address of its own copy of the type's description. */
  char *addendum = (char *)descriptor + addendum_offset(descriptor);
  void *type;
  memcpy(&type, addendum, sizeof type);
  Layout first_byte = fpy_contiguous(type, 1);
  CUdeviceptr on_device = fpy_acc_global_storage(accelerator, &first_byte);
  if (on_device)
    memcpy(addendum, &on_device, sizeof on_device);
}

/* How many attachments end at or below an address. */
static size_t count_below(const Entry *entry, uintptr_t address) {
  size_t low = 0, high = entry->attachment_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    const Attachment *attachment = &entry->attachments[middle];
    if (attachment->pointer + descriptor_size(attachment->value) <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static Attachment *attachment_at(Entry *parent, const Descriptor *pointer) {
  size_t at = count_below(parent, (uintptr_t)pointer);
  bool exists =
      at < parent->attachment_count && parent->attachments[at].pointer == (uintptr_t)pointer;
  return exists ? &parent->attachments[at] : NULL;
}

static Attachment *new_attachment(Entry *parent, const Descriptor *pointer) {
  size_t at = count_below(parent, (uintptr_t)pointer);
  parent->attachments = fpy_grow(parent->attachments, parent->attachment_count, sizeof(Attachment));
  Attachment *attachment = &parent->attachments[at];
  memmove(attachment + 1, attachment, (parent->attachment_count++ - at) * sizeof *attachment);
  *attachment = (Attachment){(uintptr_t)pointer, 0, fpy_calloc(sizeof(Descriptor))};
  return attachment;
}

/* It does not read the descriptor, which may be gone when a construct ends. */
static Entry *parent_of(Accelerator *accelerator, const Descriptor *pointer) {
  Layout layout = fpy_contiguous(pointer, offsetof(Descriptor, dimensions));
  return fpy_acc_covering(accelerator, &layout);
}

bool fpy_acc_attach(Accelerator *accelerator, Stream *stream, Descriptor *pointer,
                    uintptr_t offset) {
  Entry *parent = parent_of(accelerator, pointer);
  if (!parent)
    return false;
  Descriptor value;
  size_t bytes = descriptor_size(pointer);
  fpy_acc_translate(accelerator, memcpy(&value, pointer, bytes), offset);

  Attachment *attachment = attachment_at(parent, pointer);
  if (!attachment)
    attachment = new_attachment(parent, pointer);
  /* A pointer that has a new target starts a new count. New bounds alone do not. */
  attachment->count = attachment->value->base == value.base ? attachment->count + 1 : 1;
  if (memcmp(attachment->value, &value, bytes)) {
    memcpy(attachment->value, &value, bytes);
    fpy_acc_follow_creation(parent, stream);
    fpy_upload_snapshot(stream, (uintptr_t)pointer + parent->offset, &value, bytes);
    fpy_acc_note_use(parent, stream);
  }
  return true;
}

void fpy_acc_detach(Accelerator *accelerator, Stream *stream, Descriptor *pointer, bool finalize) {
  Entry *parent = parent_of(accelerator, pointer);
  Attachment *attachment = parent ? attachment_at(parent, pointer) : NULL;
  if (!attachment || (--attachment->count && !finalize))
    return;
  size_t bytes = descriptor_size(attachment->value);
  fpy_upload_snapshot(stream, (uintptr_t)pointer + parent->offset, pointer, bytes);
  fpy_acc_note_use(parent, stream);
  free(attachment->value);
  Attachment *last = &parent->attachments[--parent->attachment_count];
  memmove(attachment, attachment + 1, (size_t)(last - attachment) * sizeof *attachment);
}

static void transfer_run(Stream *stream, Direction direction, Entry *entry, uintptr_t start,
                         uintptr_t end) {
  for (size_t at = count_below(entry, start); start < end; at++) {
    const Attachment *next = at < entry->attachment_count ? &entry->attachments[at] : NULL;
    uintptr_t stop = next && next->pointer < end ? next->pointer : end;
    if (start < stop)
      fpy_copy(stream, direction, start + entry->offset, (void *)start, stop - start);
    start = stop < end ? stop + descriptor_size(next->value) : end;
  }
}

void fpy_acc_transfer(Stream *stream, Direction direction, Entry *entry, const Layout *part) {
  /* A dummy argument may stand for a constant. No right program has changed its copy. */
  if (direction == TO_HOST && fpy_is_read_only((void *)part->start))
    return;
  if (!entry->attachment_count) {
    fpy_copy_layout(stream, direction, part, entry->offset);
    return;
  }
  for (size_t number = 0, count = fpy_run_count(part); number < count; number++) {
    uintptr_t start = fpy_run_start(part, number);
    transfer_run(stream, direction, entry, start, start + part->run_bytes);
  }
}
