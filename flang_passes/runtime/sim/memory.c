/* The API for allocating memory and asking about addresses. */
#include "driver.h"

static size_t free_bytes(CUcontext context) {
  return DEVICE_MEMORY_SIZE - bytes_in_use(context, DEVICE);
}

static CUresult allocate_for_program(MemoryKind kind, size_t size, void *result) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(result && size > 0, INVALID_VALUE);
  REQUIRE(size <= (kind == DEVICE ? free_bytes(current_context) : DEVICE_MEMORY_SIZE),
          OUT_OF_MEMORY);
  Allocation *memory = allocate(kind, current_context, size);
  REQUIRE(memory, OUT_OF_MEMORY);
  if (kind != PINNED) count_allocation(size);
  memcpy(result, &memory->start, sizeof memory->start);
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  return allocate_for_program(DEVICE, size, address);
}

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                         unsigned element) {
  REQUIRE(pitch && (element == 4 || element == 8 || element == 16), INVALID_VALUE);
  *pitch = round_up(width, 512);
  return cuMemAlloc(address, *pitch * height);
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags) {
  REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST, INVALID_VALUE);
  return allocate_for_program(MANAGED, size, address);
}

CUresult cuMemHostAlloc(void **address, size_t size, unsigned flags) {
  unsigned known =
      CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
  REQUIRE(!(flags & ~known), INVALID_VALUE);
  return allocate_for_program(PINNED, size, address);
}

CUresult cuMemAllocHost(void **address, size_t size) { return cuMemHostAlloc(address, size, 0); }

/* As on a GPU, freeing waits for the work that may use the memory. */
static CUresult free_for_program(void *address, MemoryKind kind, MemoryKind other_kind,
                                 CUresult if_unknown) {
  ENTER(NEEDS_CONTEXT);
  if (!address) return CUDA_SUCCESS;
  Allocation *memory = live_allocation_at(address);
  if (!memory || memory->start != address || (memory->kind != kind && memory->kind != other_kind))
    return if_unknown;
  finish_context(NULL);
  release(memory);
  return current_context->error;
}

CUresult cuMemFree(CUdeviceptr address) {
  return free_for_program((void *)address, DEVICE, MANAGED, CUDA_ERROR_INVALID_VALUE);
}

CUresult cuMemFreeHost(void *address) {
  return free_for_program(address, PINNED, PINNED, CUDA_ERROR_INVALID_VALUE);
}

CUresult cuMemHostUnregister(void *address) {
  return free_for_program(address, REGISTERED, REGISTERED, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

CUresult cuMemHostRegister(void *address, size_t size, unsigned flags UNUSED) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(address && size > 0 && !is_reserved_address(address), INVALID_VALUE);
  REQUIRE(!allocation_at(address) && !allocation_at((char *)address + size - 1),
          HOST_MEMORY_ALREADY_REGISTERED);
  adopt(REGISTERED, current_context, address, size);
  return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *result, void *address, unsigned flags) {
  ENTER(NEEDS_CONTEXT);
  Allocation *memory = live_allocation_at(address);
  REQUIRE(result && flags == 0 && memory && memory->kind >= PINNED, INVALID_VALUE);
  *result = (CUdeviceptr)address;
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *available, size_t *total) {
  ENTER(NEEDS_CONTEXT);
  if (available) *available = free_bytes(current_context);
  if (total) *total = DEVICE_MEMORY_SIZE;
  return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *size, CUdeviceptr address) {
  ENTER(NEEDS_CONTEXT);
  Allocation *memory = live_allocation_at((void *)address);
  REQUIRE(memory, NOT_FOUND);
  if (start) *start = (CUdeviceptr)memory->start;
  if (size) *size = memory->size;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  ENTER(NEEDS_INIT);
  Allocation *memory = live_allocation_at((void *)address);
  REQUIRE(value && memory, INVALID_VALUE);
  switch (attribute) {
  case CU_POINTER_ATTRIBUTE_CONTEXT: *(CUcontext *)value = memory->context; break;
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *)value = memory->context->device; break;
  case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)value = memory->kind == MANAGED; break;
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(CUdeviceptr *)value = address; break;
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *(void **)value = memory->start; break;
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *)value = memory->size; break;
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    *(unsigned *)value = memory->kind >= PINNED ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    break;
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    REQUIRE(host_can_use(memory), INVALID_VALUE);
    *(void **)value = (void *)address;
    break;
  default: return CUDA_ERROR_NOT_SUPPORTED;
  }
  return CUDA_SUCCESS;
}

/* Hints about managed memory change nothing here. */
static CUresult check_managed(CUdeviceptr address, size_t size) {
  ENTER(NEEDS_CONTEXT);
  Allocation *memory = live_allocation_at((void *)address);
  REQUIRE(memory && memory->kind == MANAGED, INVALID_VALUE);
  REQUIRE(size <= memory->size - ((char *)address - memory->start), INVALID_VALUE);
  return CUDA_SUCCESS;
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUmemLocation location UNUSED,
                            unsigned flags UNUSED, CUstream stream UNUSED) {
  return check_managed(address, size);
}

CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice UNUSED,
                     CUmemLocation location UNUSED) {
  return check_managed(address, size);
}

typedef struct {
  Work work;
  Allocation *memory;
  bool retires;
  char name[];
} Mark;

static void run_mark(Work *work) {
  Mark *mark = (Mark *)work;
  Allocation *memory = mark->memory;
  if (!mark->retires) set_name(memory, mark->name);
  if (!mark->retires && memory->is_retired) fill_with_garbage(memory->storage, memory->size);
  memory->is_retired = mark->retires;
  memory->open_size = 0;
  memory->pending_marks--;
}

/* No real driver has this. A runtime that reuses memory calls it with the name of the variable that
   a block now holds, or with NULL when the block holds none, so that we still see stale uses. */
EXPORT CUresult flang_py_sim_mark(CUdeviceptr block, const char *variable, CUstream stream) {
  ENTER(NEEDS_CONTEXT);
  TRY(resolve_stream(&stream));
  Allocation *memory = live_allocation_at((void *)block);
  REQUIRE(memory, INVALID_VALUE);
  Mark *mark = allocate_zeroed(sizeof *mark + (variable ? strlen(variable) : 0) + 1);
  mark->work.run = run_mark, mark->memory = memory, mark->retires = !variable;
  if (variable) strcpy(mark->name, variable);
  /* A block that nothing uses any more is ready at once, for every stream. */
  if (memory->pending_marks++ == 0 && variable) run_mark(&mark->work), free(mark);
  else enqueue(stream, &mark->work);
  return CUDA_SUCCESS;
}
