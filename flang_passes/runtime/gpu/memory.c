/* Device memory. The driver is slow to allocate and waits for the whole device to free, so released
   blocks are kept for the next request of the same size. */
#include "gpu.h"

#include <stdlib.h>

enum { MOST_UNUSED_BLOCKS = 128 };
static const size_t MOST_UNUSED_BYTES = (size_t)4 << 30;

typedef struct Block {
  struct Block *next; /* The one that was released before it. */
  CUdeviceptr address;
  size_t bytes;
  Fence last_use;
} Block;

/* The simulator's driver wants to know what a block holds. Null says that it holds nothing. */
static void tell_simulator(Stream *stream, CUdeviceptr address, const char *name) {
  static bool has_looked;
  static CUresult (*mark)(CUdeviceptr, const char *, CUstream);
  if (!has_looked)
    mark = (__typeof__(mark))fpy_optional_driver_function("flang_py_sim_mark");
  has_looked = true;
  if (mark)
    fpy_check(mark(address, name, fpy_submit(stream)), "flang_py_sim_mark");
}

static void free_from(Block **link) {
  while (*link) {
    Block *block = *link;
    *link = block->next;
    if (!fpy_has_passed(block->last_use))
      CU(cuStreamSynchronize, block->last_use.stream->handle);
    CU(cuMemFree, block->address);
    free(block);
  }
}

void fpy_free_unused(Device *device) { free_from(&device->unused_blocks); }

CUresult fpy_try_allocate(Device *device, CUdeviceptr *address, size_t bytes) {
  CUresult result = CU_TRY(cuMemAlloc, address, bytes);
  if (result != CUDA_ERROR_OUT_OF_MEMORY)
    return result;
  fpy_free_unused(device);
  return CU_TRY(cuMemAlloc, address, bytes);
}

static CUdeviceptr reuse(Stream *stream, size_t bytes) {
  for (Block **link = &stream->device->unused_blocks; *link; link = &(*link)->next) {
    Block *block = *link;
    bool is_free = block->last_use.stream == stream || fpy_has_passed(block->last_use);
    if (block->bytes == bytes && is_free) {
      CUdeviceptr address = block->address;
      *link = block->next;
      free(block);
      return address;
    }
  }
  return 0;
}

CUdeviceptr fpy_allocate(Stream *stream, size_t bytes, const char *name) {
  CUdeviceptr address = reuse(stream, bytes);
  if (!address) {
    CUresult result = fpy_try_allocate(stream->device, &address, bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
      fpy_fail("GPU %d has no room for the %zu bytes of '%s'", stream->device->number, bytes, name);
    fpy_check(result, "cuMemAlloc");
  }
  tell_simulator(stream, address, name);
  return address;
}

void fpy_release(Stream *stream, CUdeviceptr address, size_t bytes) {
  tell_simulator(stream, address, NULL);
  Block *block = fpy_calloc(sizeof *block);
  *block = (Block){stream->device->unused_blocks, address, bytes, fpy_fence(stream)};
  stream->device->unused_blocks = block;

  Block **link = &block->next;
  for (int count = 1; *link && count < MOST_UNUSED_BLOCKS; count++, link = &(*link)->next)
    if ((bytes += (*link)->bytes) > MOST_UNUSED_BYTES)
      break;
  free_from(link);
}

bool fpy_is_device_memory(const void *address) {
  unsigned type;
  CUresult result =
      CU_TRY(cuPointerGetAttribute, &type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (uintptr_t)address);
  if (result == CUDA_ERROR_INVALID_VALUE)
    return false;
  fpy_check(result, "cuPointerGetAttribute");
  return type == CU_MEMORYTYPE_DEVICE;
}
