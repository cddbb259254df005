/* The attributes of kernels, and their occupancy. */
#include "driver.h"

#define LIMIT(name) ((unsigned)device_attribute(CU_DEVICE_ATTRIBUTE_##name))

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

/* A warp's registers come in units of 256, from one of a multiprocessor's four partitions. */
static unsigned warps_by_registers(CUfunction function) {
  unsigned per_warp = round_up((function->resources.registers ?: 1) * WARP_SIZE, 256);
  return LIMIT(MAX_REGISTERS_PER_MULTIPROCESSOR) / 4 / per_warp * 4;
}

unsigned threads_that_fit(CUfunction function) {
  return least(MAX_THREADS, warps_by_registers(function) * WARP_SIZE);
}

static unsigned max_threads(CUfunction function) {
  return least(function->entry->max_threads, threads_that_fit(function));
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE_HANDLE(function, A_FUNCTION);
  REQUIRE(value && attribute < CU_FUNC_ATTRIBUTE_MAX, INVALID_VALUE);
  switch (attribute) {
  case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = max_threads(function); break;
  case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = function->resources.shared_size; break;
  case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: *value = function->resources.local_size; break;
  case CU_FUNC_ATTRIBUTE_NUM_REGS: *value = function->resources.registers; break;
  case CU_FUNC_ATTRIBUTE_PTX_VERSION:
  case CU_FUNC_ATTRIBUTE_BINARY_VERSION: *value = settings.arch; break;
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    *value = function->max_dynamic_shared;
    break;
  case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: *value = function->carveout; break;
  default: *value = 0;
  }
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE_HANDLE(function, A_FUNCTION);
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
    REQUIRE(value >= 0 && value + function->resources.shared_size <= MAX_DYNAMIC_SHARED,
            INVALID_VALUE);
    function->max_dynamic_shared = value;
  } else {
    REQUIRE(attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, INVALID_VALUE);
    REQUIRE(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED,
            INVALID_VALUE);
    function->carveout = value;
  }
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  ENTER(NEEDS_CONTEXT);
  return config <= CU_FUNC_CACHE_PREFER_EQUAL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  REQUIRE_HANDLE(function, A_FUNCTION);
  return cuCtxSetCacheConfig(config);
}

static unsigned resident_blocks(CUfunction function, unsigned threads, size_t dynamic_shared) {
  if (threads > max_threads(function) || dynamic_shared > (size_t)function->max_dynamic_shared)
    return 0;
  unsigned warps =
      least(LIMIT(MAX_THREADS_PER_MULTIPROCESSOR) / WARP_SIZE, warps_by_registers(function));
  size_t shared =
      function->resources.shared_size + dynamic_shared + LIMIT(RESERVED_SHARED_MEMORY_PER_BLOCK);
  unsigned by_warps = warps * WARP_SIZE / round_up(threads, WARP_SIZE);
  unsigned by_shared = LIMIT(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) / round_up(shared, 128);
  return least(LIMIT(MAX_BLOCKS_PER_MULTIPROCESSOR), least(by_warps, by_shared));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                     size_t dynamic_shared) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE_HANDLE(function, A_FUNCTION);
  REQUIRE(blocks && threads > 0, INVALID_VALUE);
  *blocks = resident_blocks(function, threads, dynamic_shared);
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_for, size_t dynamic_shared,
                                          int limit) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE_HANDLE(function, A_FUNCTION);
  REQUIRE(grid_size && block_size && limit >= 0, INVALID_VALUE);
  unsigned most_resident = 0;
  *grid_size = *block_size = 0;
  for (unsigned threads = least(limit ?: MAX_THREADS, max_threads(function)); threads > 0;
       threads = (threads - 1) / WARP_SIZE * WARP_SIZE) {
    unsigned blocks =
        resident_blocks(function, threads, shared_for ? shared_for(threads) : dynamic_shared);
    if (blocks * threads <= most_resident) continue;
    most_resident = blocks * threads;
    *block_size = threads, *grid_size = blocks * LIMIT(MULTIPROCESSOR_COUNT);
  }
  return CUDA_SUCCESS;
}
