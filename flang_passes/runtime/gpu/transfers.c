/* Copies between the host and a device. All go on a stream, and are done once that is waited for. */
#define _GNU_SOURCE
#include "gpu.h"

#include <limits.h>
#include <link.h>

/* CU_DEVICE_ATTRIBUTE_MAX_PITCH */
enum { LONGEST_PITCH = INT_MAX };

/* A kernel that has stopped the program makes each later call fail, so its words come first. */
static void check_copy(Stream *stream, CUresult result) {
  if (result != CUDA_SUCCESS)
    fpy_show_kernel_output(stream->device);
  fpy_check(result, "a copy to or from the GPU, or work before it,");
}

void fpy_copy(Stream *stream, Direction direction, CUdeviceptr device, void *host, size_t bytes) {
  if (!bytes)
    return;
  CUstream handle = fpy_submit(stream);
  check_copy(stream, direction == TO_DEVICE
                         ? CU_TRY(cuMemcpyHtoDAsync, device, host, bytes, handle)
                         : CU_TRY(cuMemcpyDtoHAsync, host, device, bytes, handle));
}

/* The runs of the layout's first step, from one of them on. */
static void copy_rows(Stream *stream, Direction direction, const Layout *layout, uintptr_t start,
                      uintptr_t offset) {
  size_t pitch = layout->steps[0].stride;
  CUDA_MEMCPY2D copy = {.srcPitch = pitch,
                        .dstPitch = pitch,
                        .WidthInBytes = layout->run_bytes,
                        .Height = layout->steps[0].count};
  if (direction == TO_DEVICE) {
    copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = (void *)start;
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE, copy.dstDevice = start + offset;
  } else {
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE, copy.srcDevice = start + offset;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST, copy.dstHost = (void *)start;
  }
  check_copy(stream, CU_TRY(cuMemcpy2DAsync, &copy, fpy_submit(stream)));
}

void fpy_copy_layout(Stream *stream, Direction direction, const Layout *layout, uintptr_t offset) {
  bool has_rows = layout->rank && layout->steps[0].stride <= LONGEST_PITCH;
  size_t count = fpy_run_count(layout), at_once = has_rows ? layout->steps[0].count : 1;
  for (size_t number = 0; number < count; number += at_once) {
    uintptr_t start = fpy_run_start(layout, number);
    if (has_rows)
      copy_rows(stream, direction, layout, start, offset);
    else
      fpy_copy(stream, direction, start + offset, (void *)start, layout->run_bytes);
  }
}

void fpy_upload_snapshot(Stream *stream, CUdeviceptr device, const void *host, size_t bytes) {
  if (bytes)
    fpy_copy(stream, TO_DEVICE, device, (void *)fpy_stage(stream, host, bytes), bytes);
}

static int is_in_read_only_segment(struct dl_phdr_info *object, size_t size, void *address) {
  (void)size;
  for (int number = 0; number < object->dlpi_phnum; number++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[number];
    bool is_read_only = segment->p_type == PT_GNU_RELRO ||
                        (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W));
    uintptr_t distance = (uintptr_t)address - (object->dlpi_addr + segment->p_vaddr);
    if (is_read_only && distance < segment->p_memsz)
      return true;
  }
  return false;
}

bool fpy_is_read_only(const void *host) {
  return dl_iterate_phdr(is_in_read_only_segment, (void *)host);
}
