/* Assignments between the host's and the device's memory, of any shape and strides. */
#include "cuda_fortran.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The codes of ISO_Fortran_binding.h. */
enum { TYPE_CHAR = 40, TYPE_CHAR16 = 43, TYPE_CHAR32 = 44 };
/* A fill starts from this much of its pattern, which the device then doubles. */
enum { PATTERN_BYTES = 64 << 10 };

CUresult fpy_cuf_copy(Stream *stream, void *to, const void *from, size_t bytes) {
  if (!bytes)
    return CUDA_SUCCESS;
  return CU_TRY(cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, bytes, fpy_submit(stream));
}

CUresult fpy_cuf_copy_rows(Stream *stream, void *to, size_t to_pitch, const void *from,
                           size_t from_pitch, size_t bytes, size_t rows) {
  if (!bytes || !rows)
    return CUDA_SUCCESS;
  CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .srcDevice = (CUdeviceptr)from,
                        .srcPitch = from_pitch,
                        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .dstDevice = (CUdeviceptr)to,
                        .dstPitch = to_pitch,
                        .WidthInBytes = bytes,
                        .Height = rows};
  return CU_TRY(cuMemcpy2DAsync, &copy, fpy_submit(stream));
}

static void check(Stream *stream, CUresult result) {
  if (result != CUDA_SUCCESS)
    fpy_show_kernel_output(stream->device);
  fpy_check(result, "a copy to or from the GPU, or work before it,");
}

static void finish(Stream *stream) { check(stream, fpy_try_wait(stream)); }

/* The same shape, with the elements one after the other. */
static Descriptor packed(const Descriptor *like, void *base) {
  Descriptor result = {base, like->element_size, .rank = like->rank, .type = like->type};
  int64_t stride = (int64_t)like->element_size;
  for (int at = 0; at < like->rank; at++) {
    result.dimensions[at] = (Dimension){1, like->dimensions[at].extent, stride};
    stride *= like->dimensions[at].extent;
  }
  return result;
}

typedef struct {
  int64_t count, to_stride, from_stride;
} Step;

static bool is_pitch(int64_t stride, size_t bytes) {
  return stride >= (int64_t)bytes && stride <= INT_MAX;
}

static void copy_steps(Stream *stream, char *to, const char *from, size_t bytes, const Step *steps,
                       int count) {
  const Step *last = count ? &steps[count - 1] : NULL;
  if (!last)
    check(stream, fpy_cuf_copy(stream, to, from, bytes));
  else if (count == 1 && is_pitch(last->to_stride, bytes) && is_pitch(last->from_stride, bytes))
    check(stream, fpy_cuf_copy_rows(stream, to, (size_t)last->to_stride, from,
                                    (size_t)last->from_stride, bytes, (size_t)last->count));
  else
    for (int64_t at = 0; at < last->count; at++)
      copy_steps(stream, to + at * last->to_stride, from + at * last->from_stride, bytes, steps,
                 count - 1);
}

/* Arrays of one shape that do not overlap, in as few calls of the driver as their strides allow. */
static void copy_elements(Stream *stream, const Descriptor *to, const Descriptor *from) {
  Step steps[MOST_DIMENSIONS];
  int count = 0;
  size_t bytes = to->element_size;
  for (int at = 0; at < to->rank; at++) {
    Step step = {to->dimensions[at].extent, to->dimensions[at].stride, from->dimensions[at].stride};
    Step *last = count ? &steps[count - 1] : NULL;
    if (step.count == 1)
      continue;
    if (!last && step.to_stride == (int64_t)bytes && step.from_stride == (int64_t)bytes)
      bytes *= (size_t)step.count;
    else if (last && step.to_stride == last->count * last->to_stride &&
             step.from_stride == last->count * last->from_stride)
      last->count *= step.count;
    else
      steps[count++] = step;
  }
  copy_steps(stream, to->base, from->base, bytes, steps, count);
}

static void pad(char *string, size_t length, size_t wanted, uint8_t type) {
  const union {
    char narrow;
    uint16_t wide;
    uint32_t widest;
  } blanks[] = {{.narrow = ' '}, {.wide = ' '}, {.widest = ' '}};
  int kind = type == TYPE_CHAR32 ? 2 : type == TYPE_CHAR16;
  for (size_t width = (size_t)1 << kind; length < wanted; length += width)
    memcpy(string + length, &blanks[kind], width);
}

/* `count` elements of the target's size on the host, for `free`. A scalar source is repeated. */
static char *fetch(Stream *stream, const Descriptor *from, size_t size, size_t count) {
  size_t given = from->element_size;
  char *values = fpy_calloc(element_count(from) * given + 1);
  Descriptor on_host = packed(from, values);
  copy_elements(stream, &on_host, from);
  finish(stream);
  if (given == size && from->rank)
    return values;
  char *result = fpy_calloc(count * size + 1);
  for (size_t at = 0; at < count; at++) {
    memcpy(result + at * size, values + (from->rank ? at * given : 0), given < size ? given : size);
    pad(result + at * size, given, size, from->type);
  }
  free(values);
  return result;
}

static bool is_packed(const Descriptor *array) {
  Descriptor ideal = packed(array, NULL);
  for (int at = 0; at < array->rank; at++)
    if (array->dimensions[at].extent > 1 &&
        array->dimensions[at].stride != ideal.dimensions[at].stride)
      return false;
  return true;
}

static void fill(Stream *stream, const Descriptor *to, const Descriptor *scalar) {
  size_t size = to->element_size, count = element_count(to), most = PATTERN_BYTES / size + 1;
  size_t done = count < most ? count : most;
  char *pattern = fetch(stream, scalar, size, done);
  check(stream, fpy_cuf_copy(stream, to->base, pattern, done * size));
  for (size_t more; done < count; done += more) {
    more = count - done < done ? count - done : done;
    check(stream, fpy_cuf_copy(stream, to->base + done * size, to->base, more * size));
  }
  finish(stream);
  free(pattern);
}

static bool may_overlap(const Descriptor *one, const Descriptor *other) {
  Layout first = fpy_layout_of(one, NULL), second = fpy_layout_of(other, NULL);
  return first.start < fpy_end(&second) && second.start < fpy_end(&first);
}

static void check_conformance(const Descriptor *to, const Descriptor *from) {
  if (!to->base || !from->base)
    fpy_fail("the %s side of the assignment is not allocated", to->base ? "right" : "left");
  bool is_text = to->type == TYPE_CHAR || to->type == TYPE_CHAR16 || to->type == TYPE_CHAR32;
  if (to->type != from->type || (!is_text && to->element_size != from->element_size))
    fpy_fail("an assignment to or from the GPU cannot convert between these types");
  for (int at = 0; at < from->rank; at++)
    if (to->dimensions[at].extent != from->dimensions[at].extent)
      fpy_fail("the sides of the assignment have %ld and %ld elements in dimension %d",
               (long)to->dimensions[at].extent, (long)from->dimensions[at].extent, at + 1);
}

void fpy_cuf_assign(const Descriptor *to, const Descriptor *from) {
  bool is_empty = !element_count(to) && (!from->rank || !element_count(from));
  if (is_empty && (to->base || to->attribute == ATTRIBUTE_OTHER))
    return;
  check_conformance(to, from);
  if (!to->element_size)
    return;
  Stream *stream = fpy_cuf_assignment_stream();
  bool is_same_size = to->element_size == from->element_size;
  if (to->rank == from->rank && is_same_size && !may_overlap(to, from)) {
    copy_elements(stream, to, from);
    finish(stream);
  } else if (!from->rank && is_packed(to)) {
    fill(stream, to, from);
  } else {
    Descriptor values = packed(to, fetch(stream, from, to->element_size, element_count(to)));
    copy_elements(stream, to, &values);
    finish(stream);
    free(values.base);
  }
}

/* A section with gaps, as the argument for a contiguous dummy. Flang's runtime would pack it into
   the host's memory, and by the host's loads. */

void _FortranACopyInAssign(Descriptor *copy, const Descriptor *section, const char *file, int line);
void _FortranACopyOutAssign(Descriptor *section, Descriptor *copy, const char *file, int line);

/* DEVICE, MANAGED, or PAGEABLE for any memory of the host. It starts no driver. */
static Memory memory_at(const void *address) {
  unsigned is_managed = 0;
  if (!fpy_has_driver() || CU_TRY(cuPointerGetAttribute, &is_managed,
                                  CU_POINTER_ATTRIBUTE_IS_MANAGED, (uintptr_t)address))
    return PAGEABLE;
  return is_managed ? MANAGED : fpy_is_device_memory(address) ? DEVICE : PAGEABLE;
}

void flang_py_cuf_copy_in(Descriptor *copy, const Descriptor *section, const char *file, int line) {
  fpy_cuf_lock(file, line);
  Memory memory = memory_at(section->base);
  if (memory != PAGEABLE) {
    size_t bytes = element_count(section) * section->element_size;
    Descriptor layout = packed(section, fpy_cuf_allocate_or_fail(memory, bytes));
    memcpy(copy, section, descriptor_size(section));
    memcpy(copy->dimensions, layout.dimensions, section->rank * sizeof(Dimension));
    copy->base = layout.base;
    fpy_cuf_assign(copy, section);
  }
  fpy_unlock();
  if (memory == PAGEABLE)
    _FortranACopyInAssign(copy, section, file, line);
}

/* `section` is null if the dummy is `intent(in)`. */
void flang_py_cuf_copy_out(Descriptor *section, Descriptor *copy, const char *file, int line) {
  fpy_cuf_lock(file, line);
  Memory memory = memory_at(copy->base);
  if (memory != PAGEABLE) {
    fpy_cuf_activate();
    fpy_cuf_synchronize(); /* A kernel on any stream may use the copy. The next call shows a fault. */
    if (section)
      fpy_cuf_assign(section, copy);
    fpy_cuf_free(memory, copy->base);
  }
  fpy_unlock();
  if (memory == PAGEABLE)
    _FortranACopyOutAssign(section, copy, file, line);
}

void _FortranACUFDataTransferPtrPtr(void *to, void *from, size_t bytes, unsigned direction,
                                    const char *file, int line) {
  (void)direction;
  if (!bytes)
    return;
  fpy_cuf_lock(file, line);
  fpy_cuf_assign(&(Descriptor){.base = to, bytes}, &(Descriptor){.base = from, bytes});
  fpy_unlock();
}
