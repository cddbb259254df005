/* Device code: loading an image, launching its kernels, and showing what they print. */
#include "gpu.h"

#include "../device/messages.h"

#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The driver's default of 8 MB is soon used up when each thread has an array temporary. */
enum { HEAP_BYTES = 256 << 20, MESSAGES_HEADER_BYTES = 64 };

typedef struct {
  const char *name;
  CUfunction function;
} Kernel;

typedef struct Module {
  struct Module *next;
  const void *image;
  CUmodule handle;
  void *kernels;  /* A tree of `tsearch`. */
  void *messages; /* Null if no kernel prints or stops. */
  bool uses_heap;
} Module;

static CUdeviceptr global_in(Module *module, const char *name) {
  CUdeviceptr address;
  size_t bytes;
  CUresult result = CU_TRY(cuModuleGetGlobal, &address, &bytes, module->handle, name);
  if (result == CUDA_ERROR_NOT_FOUND)
    return 0;
  fpy_check(result, "cuModuleGetGlobal");
  return address;
}

static void show_output(Device *device, bool always_wait) {
  for (Module *module = device->modules; module; module = module->next) {
    if (!module->messages || !(always_wait || flang_py_has_messages(module->messages)))
      continue;
    /* No kernel may write while we read. If one has failed, our caller reports that. */
    (void)CU_TRY(cuCtxSetCurrent, device->context);
    (void)CU_TRY(cuCtxSynchronize);
    if (flang_py_has_messages(module->messages))
      flang_py_show_messages(module->messages);
  }
}

void fpy_show_kernel_output(Device *device) { show_output(device, false); }

static void show_last_output(void) {
  if (fpy_holds_lock()) /* The runtime itself ends the program. */
    return;
  fpy_lock(NULL);
  for (int number = 0; number < fpy_device_count(); number++)
    show_output(fpy_device(number), true);
  fpy_unlock();
}

static void prepare_messages(Device *device, Module *module) {
  CUdeviceptr variable = global_in(module, "__flang_py_messages"), buffer;
  if (!variable)
    return;
  CU(cuMemHostAlloc, &module->messages, FLANG_PY_MESSAGES_SIZE,
     CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
  memset(module->messages, 0, MESSAGES_HEADER_BYTES);
  CU(cuMemHostGetDevicePointer, &buffer, module->messages, 0);
  fpy_upload_snapshot(&device->null_stream, variable, &buffer, sizeof buffer);
  CU(cuStreamSynchronize, device->null_stream.handle);
  /* Later than the driver's own handler, so that it runs before that one. */
  if (atexit(show_last_output))
    fpy_fail("the host is out of memory");
}

static void prepare_heap(Device *device, Module *module) {
  module->uses_heap = global_in(module, "__flang_py_uses_heap");
  /* The limit cannot change once a kernel has used the heap. */
  for (Module *other = device->modules; other; other = other->next)
    if (other->uses_heap)
      return;
  if (module->uses_heap)
    CU(cuCtxSetLimit, CU_LIMIT_MALLOC_HEAP_SIZE, HEAP_BYTES);
}

static Module *module_of(Device *device, const void *image) {
  for (Module *module = device->modules; module; module = module->next)
    if (module->image == image)
      return module;
  Module *module = fpy_calloc(sizeof *module);
  module->image = image;
  CUresult result = CU_TRY(cuModuleLoadData, &module->handle, image);
  if (result == CUDA_ERROR_NO_BINARY_FOR_GPU)
    fpy_fail("this program has no code for GPU %d; build it with that GPU's --offload-arch",
             device->number);
  fpy_check(result, "cuModuleLoadData");
  prepare_heap(device, module);
  prepare_messages(device, module);
  module->next = device->modules;
  return device->modules = module;
}

CUdeviceptr fpy_global(Device *device, const void *image, const char *name) {
  return global_in(module_of(device, image), name);
}

static int compare_kernels(const void *one, const void *other) {
  return strcmp(((const Kernel *)one)->name, ((const Kernel *)other)->name);
}

CUfunction fpy_kernel(Device *device, const void *image, const char *name) {
  Module *module = module_of(device, image);
  Kernel **known = tfind(&(Kernel){.name = name}, &module->kernels, compare_kernels);
  if (known)
    return (*known)->function;
  Kernel *kernel = fpy_calloc(sizeof *kernel);
  kernel->name = name;
  CUresult result = CU_TRY(cuModuleGetFunction, &kernel->function, module->handle, name);
  if (result == CUDA_ERROR_NOT_FOUND)
    fpy_fail("this program has no GPU code for '%s'; link it with --offload-arch", name);
  fpy_check(result, "cuModuleGetFunction");
  if (!tsearch(kernel, &module->kernels, compare_kernels))
    fpy_fail("the host is out of memory");
  return kernel->function;
}

CUresult fpy_try_launch(Stream *stream, CUfunction kernel, const int64_t sizes[6],
                        size_t shared_bytes, void **arguments) {
  unsigned size[6];
  for (int at = 0; at < 6; at++) {
    if (sizes[at] < 1 || sizes[at] > INT_MAX || shared_bytes > INT_MAX)
      return CUDA_ERROR_INVALID_VALUE;
    size[at] = (unsigned)sizes[at];
  }
  CUresult result = CU_TRY(cuLaunchKernel, kernel, size[0], size[1], size[2], size[3], size[4],
                           size[5], (unsigned)shared_bytes, fpy_submit(stream), arguments, NULL);
  if (result != CUDA_SUCCESS)
    fpy_show_kernel_output(stream->device);
  return result;
}
