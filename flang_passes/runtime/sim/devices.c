/* What a device says about itself. The limits are those of compute capability 9.0. */
#include "driver.h"

#define ATTRIBUTE(name) [CU_DEVICE_ATTRIBUTE_##name]
static const int attributes[CU_DEVICE_ATTRIBUTE_MAX] = {
    ATTRIBUTE(MAX_THREADS_PER_BLOCK) = MAX_THREADS,
    ATTRIBUTE(MAX_BLOCK_DIM_X) = 1024,
    ATTRIBUTE(MAX_BLOCK_DIM_Y) = 1024,
    ATTRIBUTE(MAX_BLOCK_DIM_Z) = 64,
    ATTRIBUTE(MAX_GRID_DIM_X) = INT32_MAX,
    ATTRIBUTE(MAX_GRID_DIM_Y) = 65535,
    ATTRIBUTE(MAX_GRID_DIM_Z) = 65535,
    ATTRIBUTE(WARP_SIZE) = WARP_SIZE,
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK) = 48 << 10,
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) = MAX_DYNAMIC_SHARED,
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) = 228 << 10,
    ATTRIBUTE(RESERVED_SHARED_MEMORY_PER_BLOCK) = 1 << 10,
    ATTRIBUTE(TOTAL_CONSTANT_MEMORY) = 64 << 10,
    ATTRIBUTE(MAX_REGISTERS_PER_BLOCK) = 65536,
    ATTRIBUTE(MAX_REGISTERS_PER_MULTIPROCESSOR) = 65536,
    ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR) = 2048,
    ATTRIBUTE(MAX_BLOCKS_PER_MULTIPROCESSOR) = 32,
    ATTRIBUTE(MAX_PITCH) = INT32_MAX,
    ATTRIBUTE(TEXTURE_ALIGNMENT) = 512,
    ATTRIBUTE(MULTIPROCESSOR_COUNT) = 4, /* Few, so that a grid that is sized by it is quick. */
    ATTRIBUTE(CLOCK_RATE) = 1000000,
    ATTRIBUTE(MEMORY_CLOCK_RATE) = 1000000,
    ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH) = 1024,
    ATTRIBUTE(L2_CACHE_SIZE) = 4 << 20,
    ATTRIBUTE(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO) = 2,
    ATTRIBUTE(ASYNC_ENGINE_COUNT) = 2,
    ATTRIBUTE(GPU_OVERLAP) = 1,
    ATTRIBUTE(CONCURRENT_KERNELS) = 1,
    ATTRIBUTE(CAN_MAP_HOST_MEMORY) = 1,
    ATTRIBUTE(HOST_REGISTER_SUPPORTED) = 1,
    ATTRIBUTE(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM) = 1,
    ATTRIBUTE(UNIFIED_ADDRESSING) = 1,
    ATTRIBUTE(MANAGED_MEMORY) = 1,
    ATTRIBUTE(CONCURRENT_MANAGED_ACCESS) = 1,
    ATTRIBUTE(GLOBAL_L1_CACHE_SUPPORTED) = 1,
    ATTRIBUTE(LOCAL_L1_CACHE_SUPPORTED) = 1,
};

int device_attribute(CUdevice_attribute attribute) {
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) return settings.arch / 10;
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) return settings.arch % 10;
  return attributes[attribute];
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  ENTER(NEEDS_INIT);
  TRY(check_device(device));
  REQUIRE(value && attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX, INVALID_VALUE);
  *value = attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID ? device + 1 : device_attribute(attribute);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  ENTER(NEEDS_INIT);
  REQUIRE(count, INVALID_VALUE);
  *count = settings.devices;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  ENTER(NEEDS_INIT);
  REQUIRE(device, INVALID_VALUE);
  TRY(check_device(ordinal));
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  ENTER(NEEDS_INIT);
  TRY(check_device(device));
  REQUIRE(name && size > 0, INVALID_VALUE);
  snprintf(name, size, "Simulated GPU (sm_%d)", settings.arch);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  ENTER(NEEDS_INIT);
  TRY(check_device(device));
  REQUIRE(uuid, INVALID_VALUE);
  *uuid = (CUuuid){"flang-py-sim"};
  uuid->bytes[15] = (char)device;
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *size, CUdevice device) {
  ENTER(NEEDS_INIT);
  TRY(check_device(device));
  REQUIRE(size, INVALID_VALUE);
  *size = DEVICE_MEMORY_SIZE;
  return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int *can_access, CUdevice device, CUdevice peer) {
  ENTER(NEEDS_INIT);
  TRY(check_device(device));
  TRY(check_device(peer));
  REQUIRE(can_access, INVALID_VALUE);
  *can_access = device != peer;
  return CUDA_SUCCESS;
}
