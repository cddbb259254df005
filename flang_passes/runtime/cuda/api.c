/* The functions of the module cudafor. Each gives CUDA's error code, and none ends the program for
   want of a GPU. */
#include "cuda_fortran.h"

#include <string.h>

static _Thread_local int last_error;

int fpy_cuf_note_error(int error) {
  if (error && error != CUDA_ERROR_NOT_READY)
    last_error = error;
  return error;
}

static int driver_error(void) {
  if (fpy_device_count())
    return CUDA_SUCCESS;
  return fpy_has_driver() ? CUDA_ERROR_NO_DEVICE : ERROR_NO_DRIVER;
}

static int device_error(int number) {
  int error = driver_error();
  return error ? error : number < 0 || number >= fpy_device_count() ? CUDA_ERROR_INVALID_DEVICE : 0;
}

static int activate(void) {
  int error = device_error(fpy_current_device_number());
  if (!error)
    fpy_cuf_activate();
  return error;
}

/* With the lock: the error of the first step, or else that of the second. */
#define STEPS(first, second)                                                                       \
  ({                                                                                               \
    fpy_lock(NULL);                                                                                \
    int error_ = (first);                                                                          \
    error_ = fpy_cuf_note_error(error_ ? error_ : (int)(second));                                  \
    fpy_unlock();                                                                                  \
    error_;                                                                                        \
  })
#define IN_CONTEXT(step) STEPS(activate(), step)

/* An integer of any kind. */
typedef const Descriptor *Integer;

static int64_t value_of(Integer number) {
  switch (number->element_size) {
  case 1:
    return *(int8_t *)number->base;
  case 2:
    return *(int16_t *)number->base;
  case 4:
    return *(int32_t *)number->base;
  default:
    return *(int64_t *)number->base;
  }
}

static CUstream handle_of(Integer stream) { return stream ? (CUstream)value_of(stream) : NULL; }

static Stream *stream_of(Integer stream) { return fpy_cuf_stream(&(int64_t){value_of(stream)}); }

/* Errors and versions. */

int flang_py_cuda_peek_at_error(void) { return last_error; }

int flang_py_cuda_last_error(void) {
  int error = last_error;
  last_error = CUDA_SUCCESS;
  return error;
}

int flang_py_cuda_driver_version(int *version) {
  *version = 0; /* As CUDA has it without a driver. */
  return STEPS(0, driver_error() == ERROR_NO_DRIVER ? 0 : CU_TRY(cuDriverGetVersion, version));
}

int flang_py_cuda_runtime_version(int *version) {
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

/* Devices. */

static CUdevice id_of(int number) { return fpy_device(number)->id; }

int flang_py_cuda_device_count(int *count) {
  *count = 0;
  return STEPS(driver_error(), (*count = fpy_device_count(), 0));
}

int flang_py_cuda_get_device(int *number) {
  return STEPS(driver_error(), (*number = fpy_current_device_number(), 0));
}

int flang_py_cuda_set_device(int number) {
  return STEPS(device_error(number), (fpy_choose_device(number), fpy_cuf_activate(), 0));
}

int flang_py_cuda_synchronize(void) { return IN_CONTEXT(fpy_cuf_synchronize()); }

int flang_py_cuda_device_name(char *name, int length, int number) {
  return STEPS(device_error(number), CU_TRY(cuDeviceGetName, name, length, id_of(number)));
}

int flang_py_cuda_device_memory(size_t *bytes, int number) {
  return STEPS(device_error(number), CU_TRY(cuDeviceTotalMem, bytes, id_of(number)));
}

int flang_py_cuda_device_attribute(int *value, int attribute, int number) {
  return STEPS(device_error(number), CU_TRY(cuDeviceGetAttribute, value, attribute, id_of(number)));
}

int flang_py_cuda_memory_info(size_t *free, size_t *total) {
  return IN_CONTEXT(CU_TRY(cuMemGetInfo, free, total));
}

static int pair_error(int one, int other) {
  return device_error(one) ? device_error(one) : device_error(other);
}

int flang_py_cuda_can_access_peer(int *can, int number, int peer) {
  return STEPS(pair_error(number, peer),
               CU_TRY(cuDeviceCanAccessPeer, can, id_of(number), id_of(peer)));
}

/* It leaves the thread's own context bound. */
static CUcontext context_of(int number) {
  CUcontext context = fpy_activate(fpy_device(number))->context;
  fpy_cuf_activate();
  return context;
}

int flang_py_cuda_enable_peer(int peer, int flags) {
  return STEPS(pair_error(fpy_current_device_number(), peer),
               CU_TRY(cuCtxEnablePeerAccess, context_of(peer), (unsigned)flags));
}

int flang_py_cuda_disable_peer(int peer) {
  return STEPS(pair_error(fpy_current_device_number(), peer),
               CU_TRY(cuCtxDisablePeerAccess, context_of(peer)));
}

/* Kernels. */

static int find_kernel(const void *stub, CUfunction *kernel) {
  int error = activate();
  if (error)
    return error;
  *kernel = fpy_cuf_kernel(fpy_cuf_activate(), stub);
  return *kernel ? CUDA_SUCCESS : ERROR_INVALID_KERNEL;
}

int flang_py_cuda_kernel_attribute(int *value, int attribute, const void *stub) {
  CUfunction kernel = NULL;
  return STEPS(find_kernel(stub, &kernel), CU_TRY(cuFuncGetAttribute, value, attribute, kernel));
}

int flang_py_cuda_set_kernel_attribute(const void *stub, int attribute, int value) {
  CUfunction kernel = NULL;
  return STEPS(find_kernel(stub, &kernel), CU_TRY(cuFuncSetAttribute, kernel, attribute, value));
}

int flang_py_cuda_occupancy(int *blocks, const void *stub, int threads, Integer bytes) {
  CUfunction kernel = NULL;
  return STEPS(find_kernel(stub, &kernel), CU_TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor,
                                                  blocks, kernel, threads, (size_t)value_of(bytes)));
}

/* Streams and events. */

int flang_py_cuda_stream_create_with_flags(CUstream *stream, int flags) {
  return IN_CONTEXT(CU_TRY(cuStreamCreate, stream, (unsigned)flags));
}

int flang_py_cuda_stream_create(CUstream *stream) {
  return flang_py_cuda_stream_create_with_flags(stream, CU_STREAM_DEFAULT);
}

static CUresult destroy(CUstream handle) {
  if (!handle)
    return CUDA_ERROR_INVALID_HANDLE;
  fpy_cuf_forget_stream(handle);
  return CU_TRY(cuStreamDestroy, handle);
}

int flang_py_cuda_stream_destroy(Integer stream) { return IN_CONTEXT(destroy(handle_of(stream))); }

int flang_py_cuda_stream_query(Integer stream) {
  return IN_CONTEXT(fpy_try_query(stream_of(stream)));
}

int flang_py_cuda_stream_synchronize(Integer stream) {
  return IN_CONTEXT(fpy_try_wait(stream_of(stream)));
}

int flang_py_cuda_stream_wait_event(Integer stream, const CUevent *event, int flags) {
  return IN_CONTEXT(CU_TRY(cuStreamWaitEvent, handle_of(stream), *event, (unsigned)flags));
}

int flang_py_cuda_set_variable_stream(const Descriptor *variable, Integer stream) {
  const void *address = variable ? variable->base : NULL;
  return STEPS(variable && !address ? CUDA_ERROR_INVALID_VALUE : 0,
               (fpy_cuf_set_default_stream(address, handle_of(stream)), 0));
}

int flang_py_cuda_set_thread_stream(Integer stream) {
  return flang_py_cuda_set_variable_stream(NULL, stream);
}

CUstream flang_py_cuda_default_stream(const Descriptor *variable) {
  fpy_lock(NULL);
  CUstream handle = fpy_cuf_default_stream(variable ? variable->base : NULL);
  fpy_unlock();
  return handle;
}

int flang_py_cuda_event_create_with_flags(CUevent *event, int flags) {
  return IN_CONTEXT(CU_TRY(cuEventCreate, event, (unsigned)flags));
}

int flang_py_cuda_event_create(CUevent *event) {
  return flang_py_cuda_event_create_with_flags(event, CU_EVENT_DEFAULT);
}

int flang_py_cuda_event_destroy(const CUevent *event) {
  return IN_CONTEXT(CU_TRY(cuEventDestroy, *event));
}

int flang_py_cuda_event_record(const CUevent *event, Integer stream) {
  return IN_CONTEXT(CU_TRY(cuEventRecord, *event, handle_of(stream)));
}

int flang_py_cuda_event_query(const CUevent *event) {
  return IN_CONTEXT(CU_TRY(cuEventQuery, *event));
}

static CUresult wait_for(CUevent event) {
  fpy_unlock();
  CUresult result = CU_TRY(cuEventSynchronize, event);
  fpy_lock(NULL);
  fpy_show_kernel_output(fpy_cuf_activate());
  return result;
}

int flang_py_cuda_event_synchronize(const CUevent *event) { return IN_CONTEXT(wait_for(*event)); }

int flang_py_cuda_event_elapsed_time(float *time, const CUevent *start, const CUevent *end) {
  return IN_CONTEXT(CU_TRY(cuEventElapsedTime, time, *start, *end));
}

/* Memory. */

int flang_py_cuda_malloc(void **address, Integer bytes) {
  return IN_CONTEXT((*address = fpy_cuf_allocate(DEVICE, (size_t)value_of(bytes)))
                        ? CUDA_SUCCESS
                        : CUDA_ERROR_OUT_OF_MEMORY);
}

int flang_py_cuda_free(void *const *address) {
  return IN_CONTEXT(*address ? CU_TRY(cuMemFree, (CUdeviceptr)*address) : CUDA_SUCCESS);
}

/* Whether an argument is a c_devptr or a c_ptr, which stands for the data that it points to. */
static bool is_c_pointer(const Descriptor *argument) {
  /* A type's description starts with the descriptors of its bindings and of its name. */
  enum { BINDINGS_BYTES = 64 };
  if (argument->rank || !has_addendum(argument))
    return false;
  const char *type = *(const char *const *)((const char *)argument + addendum_offset(argument));
  const Descriptor *name = type ? (const Descriptor *)(type + BINDINGS_BYTES) : NULL;
  static const char *const NAMES[] = {"__builtin_c_devptr", "__builtin_c_ptr"};
  for (int at = 0; name && at < 2; at++)
    if (name->element_size == strlen(NAMES[at]) && !memcmp(name->base, NAMES[at], strlen(NAMES[at])))
      return true;
  return false;
}

typedef struct {
  void *to, *from;
  size_t unit; /* The bytes of what is counted. */
} Sides;

static Sides sides_of(const Descriptor *to, const Descriptor *from) {
  bool to_pointer = is_c_pointer(to), from_pointer = is_c_pointer(from);
  return (Sides){to_pointer ? *(void **)to->base : to->base,
                 from_pointer ? *(void **)from->base : from->base,
                 !to_pointer ? to->element_size : !from_pointer ? from->element_size : 1};
}

static int copy(Stream *stream, const Descriptor *to, const Descriptor *from, Integer count) {
  Sides sides = sides_of(to, from);
  if (value_of(count) < 0)
    return CUDA_ERROR_INVALID_VALUE;
  return fpy_cuf_copy(stream, sides.to, sides.from, (size_t)value_of(count) * sides.unit);
}

static int copy_2d(Stream *stream, const Descriptor *to, Integer to_pitch, const Descriptor *from,
                   Integer from_pitch, Integer width, Integer height) {
  Sides sides = sides_of(to, from);
  if (value_of(width) < 0 || value_of(height) < 0)
    return CUDA_ERROR_INVALID_VALUE;
  if (value_of(to_pitch) < value_of(width) || value_of(from_pitch) < value_of(width))
    return ERROR_INVALID_PITCH;
  return fpy_cuf_copy_rows(stream, sides.to, (size_t)value_of(to_pitch) * sides.unit, sides.from,
                           (size_t)value_of(from_pitch) * sides.unit,
                           (size_t)value_of(width) * sides.unit, (size_t)value_of(height));
}

static Stream *null_stream(void) { return fpy_cuf_stream(&(int64_t){0}); }

static int finish(int error) { return error ? error : (int)fpy_try_wait(null_stream()); }

/* What stands in the place of a direction is a stream if it has a stream's kind. */
static Stream *stream_among(Integer direction, Integer stream) {
  if (!stream && direction && direction->element_size == sizeof(CUstream))
    stream = direction;
  return stream ? stream_of(stream) : null_stream();
}

int flang_py_cuda_memcpy(const Descriptor *to, const Descriptor *from, Integer count) {
  return IN_CONTEXT(finish(copy(null_stream(), to, from, count)));
}

int flang_py_cuda_memcpy_async(const Descriptor *to, const Descriptor *from, Integer count,
                               Integer direction, Integer stream) {
  return IN_CONTEXT(copy(stream_among(direction, stream), to, from, count));
}

int flang_py_cuda_memcpy_2d(const Descriptor *to, Integer to_pitch, const Descriptor *from,
                            Integer from_pitch, Integer width, Integer height) {
  return IN_CONTEXT(finish(copy_2d(null_stream(), to, to_pitch, from, from_pitch, width, height)));
}

int flang_py_cuda_memcpy_2d_async(const Descriptor *to, Integer to_pitch, const Descriptor *from,
                                  Integer from_pitch, Integer width, Integer height,
                                  Integer direction, Integer stream) {
  return IN_CONTEXT(
      copy_2d(stream_among(direction, stream), to, to_pitch, from, from_pitch, width, height));
}

/* A copy between devices comes after the work of both. */
static int wait_for_devices(int one, int other) {
  int error = pair_error(one, other), numbers[] = {one, other};
  for (int at = 0; !error && at < 2; at++) {
    fpy_activate(fpy_device(numbers[at]));
    error = CU_TRY(cuCtxSynchronize);
  }
  return error ? error : activate();
}

int flang_py_cuda_memcpy_peer(const Descriptor *to, int to_device, const Descriptor *from,
                              int from_device, Integer count) {
  return STEPS(wait_for_devices(to_device, from_device),
               finish(copy(null_stream(), to, from, count)));
}

int flang_py_cuda_memcpy_peer_async(const Descriptor *to, int to_device, const Descriptor *from,
                                    int from_device, Integer count, Integer stream) {
  return STEPS(pair_error(to_device, from_device) ? pair_error(to_device, from_device) : activate(),
               copy(stream_of(stream), to, from, count));
}
