/* Starting and ending the driver, and the contexts. */
#include "driver.h"

#include <pthread.h>

Settings settings;
_Thread_local CUcontext current_context;

enum { MAX_PUSHED = 16, MAX_STACK_SIZE = 512 << 10 };
static _Thread_local CUcontext pushed[MAX_PUSHED];
static _Thread_local int pushed_count;

static struct CUctx_st contexts[MAX_DEVICES];
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static bool is_initialized, is_forked;

/* The thread holds the lock already in a host function, and in exit handlers after a fault. */
CUresult lock_driver(void) {
  REQUIRE(!is_forked, NOT_INITIALIZED);
  return pthread_mutex_lock(&lock) ? CUDA_ERROR_NOT_PERMITTED : CUDA_SUCCESS;
}

void unlock_driver(char *unused UNUSED) { pthread_mutex_unlock(&lock); }

CUresult check_state(Needs needs) {
  if (needs >= NEEDS_INIT) REQUIRE(is_initialized, NOT_INITIALIZED);
  if (needs < NEEDS_CONTEXT) return CUDA_SUCCESS;
  TRY(check_context(current_context));
  return current_context->error;
}

CUresult check_device(CUdevice device) {
  return device >= 0 && device < settings.devices ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

static bool is_context(CUcontext context) {
  for (int i = 0; i < settings.devices; i++)
    if (context == &contexts[i]) return true;
  return false;
}

CUresult check_context(CUcontext context) {
  REQUIRE(is_context(context), INVALID_CONTEXT);
  return context->is_active ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

static const char *setting(const char *name) {
  const char *value = getenv(name);
  if (!value) fail("this libcuda.so.1 is a simulator, and works only under flang-py-sim");
  return strdup(value);
}

static void note_fork(void) { is_forked = true; }

CUresult cuInit(unsigned flags) {
  ENTER(NEEDS_NOTHING);
  REQUIRE(flags == 0, INVALID_VALUE);
  if (is_initialized) return CUDA_SUCCESS;
  settings = (Settings){
      .checks = atoi(setting("FLANG_PY_SIM_CHECKS")),
      .report = atoi(setting("FLANG_PY_SIM_REPORT")),
      .devices = atoi(setting("FLANG_PY_SIM_DEVICES")),
      .arch = atoi(setting("FLANG_PY_SIM_ARCH")),
      .seed = strtoull(setting("FLANG_PY_SIM_SEED"), NULL, 10),
      .kernel_cache = setting("FLANG_PY_SIM_KERNELS"),
      .python = setting("FLANG_PY_SIM_PYTHON"),
      .symbolizer = setting("FLANG_PY_SIM_SYMBOLIZER"),
  };
  REQUIRE(settings.devices > 0, NO_DEVICE);
  reserve_addresses();
  catch_signals();
  pthread_atfork(NULL, NULL, note_fork);
  is_initialized = true;
  return CUDA_SUCCESS;
}

__attribute__((destructor)) static void shut_down(void) {
  if (!is_initialized || is_forked || pthread_mutex_trylock(&lock)) return;
  finish_at_exit();
  if (settings.report) print_report();
  pthread_mutex_unlock(&lock);
}

CUresult cuDriverGetVersion(int *version) {
  REQUIRE(version, INVALID_VALUE);
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *result, CUdevice device) {
  ENTER(NEEDS_INIT);
  REQUIRE(result, INVALID_VALUE);
  TRY(check_device(device));
  CUcontext context = &contexts[device];
  if (!context->is_active) {
    *context = (struct CUctx_st){
        .device = device,
        .is_active = true,
        .references = context->references,
        .flags = context->flags,
        .limits = {[CU_LIMIT_STACK_SIZE] = 1024,
                   [CU_LIMIT_PRINTF_FIFO_SIZE] = 1 << 20,
                   [CU_LIMIT_MALLOC_HEAP_SIZE] = 8 << 20},
        .null_stream = new_stream(context, CU_STREAM_DEFAULT),
    };
  }
  context->references++;
  *result = context;
  return CUDA_SUCCESS;
}

static void reset(CUcontext context) {
  finish_context(NULL);
  unload_modules(context);
  release_all_of(context);
  context->is_active = false;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  ENTER(NEEDS_INIT);
  TRY(check_device(device));
  REQUIRE(contexts[device].references > 0, INVALID_CONTEXT);
  if (--contexts[device].references == 0) reset(&contexts[device]);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  ENTER(NEEDS_INIT);
  TRY(check_device(device));
  reset(&contexts[device]);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
  ENTER(NEEDS_INIT);
  TRY(check_device(device));
  REQUIRE(flags && active, INVALID_VALUE);
  *flags = contexts[device].flags, *active = contexts[device].is_active;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  ENTER(NEEDS_INIT);
  TRY(check_device(device));
  REQUIRE(!(flags & ~CU_CTX_FLAGS_MASK), INVALID_VALUE);
  contexts[device].flags = flags;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  ENTER(NEEDS_INIT);
  REQUIRE(!context || is_context(context), INVALID_CONTEXT);
  current_context = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  ENTER(NEEDS_INIT);
  REQUIRE(context, INVALID_VALUE);
  *context = current_context;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  ENTER(NEEDS_INIT);
  TRY(check_context(context));
  REQUIRE(pushed_count < MAX_PUSHED, OUT_OF_MEMORY);
  pushed[pushed_count++] = current_context;
  current_context = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  ENTER(NEEDS_INIT);
  REQUIRE(current_context, INVALID_CONTEXT);
  if (context) *context = current_context;
  current_context = pushed_count ? pushed[--pushed_count] : NULL;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  ENTER(NEEDS_INIT);
  TRY(check_context(current_context));
  REQUIRE(device, INVALID_VALUE);
  *device = current_context->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
  ENTER(NEEDS_CONTEXT);
  finish_context(current_context);
  return current_context->error;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(limit <= CU_LIMIT_MALLOC_HEAP_SIZE, UNSUPPORTED_LIMIT);
  if (limit == CU_LIMIT_STACK_SIZE) REQUIRE(value <= MAX_STACK_SIZE, INVALID_VALUE);
  if (limit == CU_LIMIT_MALLOC_HEAP_SIZE) REQUIRE(!current_context->has_used_heap, INVALID_VALUE);
  REQUIRE(value <= DEVICE_MEMORY_SIZE, OUT_OF_MEMORY);
  current_context->limits[limit] = value;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(value, INVALID_VALUE);
  REQUIRE(limit <= CU_LIMIT_MALLOC_HEAP_SIZE, UNSUPPORTED_LIMIT);
  *value = current_context->limits[limit];
  return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  ENTER(NEEDS_CONTEXT);
  TRY(check_context(peer));
  REQUIRE(flags == 0, INVALID_VALUE);
  REQUIRE(peer != current_context, INVALID_DEVICE);
  REQUIRE(!current_context->can_access[peer->device], PEER_ACCESS_ALREADY_ENABLED);
  current_context->can_access[peer->device] = true;
  return CUDA_SUCCESS;
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  ENTER(NEEDS_CONTEXT);
  TRY(check_context(peer));
  REQUIRE(current_context->can_access[peer->device], PEER_ACCESS_NOT_ENABLED);
  finish_context(current_context);
  current_context->can_access[peer->device] = false;
  return CUDA_SUCCESS;
}
