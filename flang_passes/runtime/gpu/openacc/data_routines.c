/* The routines of the module `openacc` for data. */
#include "fortran.h"

/* An integer of any kind. It comes with a descriptor, which is null if it is absent. */
typedef const Descriptor *AnyInteger;

static int64_t value_of(AnyInteger number) {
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

static int64_t queue_of(AnyInteger queue) { return queue ? value_of(queue) : ASYNC_SYNC; }

static size_t size_of(AnyInteger bytes) {
  return value_of(bytes) < 0 ? 0 : (size_t)value_of(bytes);
}

/* `acc-to-gpu-runtime` gives a pointer or an allocatable its own descriptor, to be attached. */
static Map map_of(Descriptor *data, AnyInteger bytes, int64_t flags) {
  Map map = {.flags = flags, .name = "data_arg"};
  if (data && bytes)
    map.address = data->base, map.size = (int64_t)size_of(bytes);
  else
    map.descriptor = data;
  if (data && data->attribute != ATTRIBUTE_OTHER)
    map.pointer = data;
  return map;
}

/* A routine and its `_async` form, whose last argument is the queue even if `bytes` is left out. */
#define DATA_ROUTINE(name, directive, flags)                                                       \
  ROUTINE(void, acc_f_##name, Descriptor *data, AnyInteger bytes, AnyInteger queue) {              \
    Map map = map_of(data, bytes, flags);                                                          \
    directive("acc_" #name, 1, &map, queue_of(queue));                                             \
  }                                                                                                \
  ROUTINE(void, acc_f_##name##_async, Descriptor *data, AnyInteger bytes, AnyInteger queue) {      \
    acc_f_##name##_(data, queue ? bytes : NULL, queue ? queue : bytes);                            \
  }

DATA_ROUTINE(copyin, __tgt_acc_data_enter, MAP_TO)
DATA_ROUTINE(create, __tgt_acc_data_enter, 0)
DATA_ROUTINE(copyout, __tgt_acc_data_exit, MAP_FROM)
DATA_ROUTINE(copyout_finalize, __tgt_acc_data_exit, MAP_FROM | MAP_DELETE)
DATA_ROUTINE(delete, __tgt_acc_data_exit, 0)
DATA_ROUTINE(delete_finalize, __tgt_acc_data_exit, MAP_DELETE)
DATA_ROUTINE(update_device, __tgt_acc_data_update, MAP_TO)
DATA_ROUTINE(update_self, __tgt_acc_data_update, MAP_FROM)

static Map map_of_pointer(const char *routine, Descriptor *pointer, int64_t flags) {
  Map map = map_of(pointer, NULL, flags);
  if (!map.pointer) {
    fpy_lock(routine);
    fpy_fail("its argument is not a pointer or an allocatable");
  }
  return map;
}

#define POINTER_ROUTINE(name, directive, flags)                                                    \
  ROUTINE(void, acc_f_##name, Descriptor *pointer, AnyInteger queue) {                             \
    Map map = map_of_pointer("acc_" #name, pointer, flags);                                        \
    directive("acc_" #name, 1, &map, queue_of(queue));                                             \
  }

POINTER_ROUTINE(attach, __tgt_acc_data_enter, MAP_ATTACH)
POINTER_ROUTINE(detach, __tgt_acc_data_exit, MAP_DETACH)
POINTER_ROUTINE(detach_finalize, __tgt_acc_data_exit, MAP_DETACH | MAP_DELETE)

static Layout layout_of(Descriptor *data, AnyInteger bytes) {
  Map map = map_of(data, bytes, 0);
  Clause clause;
  fpy_acc_read_map(&clause, &map);
  return clause.layout;
}

/* Zero if the bytes are not all present. No bytes at all stand for the address. */
static CUdeviceptr device_address(Accelerator *accelerator, Layout layout) {
  if (!layout.run_bytes)
    layout.run_bytes = 1;
  Entry *entry = fpy_acc_covering(accelerator, &layout);
  return entry ? layout.start + entry->offset : 0;
}

static Accelerator *lock_device(const char *routine) {
  fpy_lock(routine);
  return fpy_acc_activate(CURRENT_DEVICE);
}

ROUTINE(Logical, acc_is_present, Descriptor *data, AnyInteger bytes) {
  Accelerator *accelerator = lock_device("acc_is_present");
  Layout layout = layout_of(data, bytes);
  bool is_empty_array = layout.start && !layout.run_bytes && !bytes;
  bool is_present = is_empty_array || device_address(accelerator, layout);
  fpy_unlock();
  return is_present;
}

ROUTINE(CUdeviceptr, acc_deviceptr, Descriptor *data) {
  Accelerator *accelerator = lock_device("acc_deviceptr");
  CUdeviceptr address = device_address(accelerator, fpy_contiguous(data->base, 1));
  fpy_unlock();
  return address;
}

ROUTINE(uintptr_t, acc_hostptr, CUdeviceptr address) {
  Entry *entry = fpy_acc_at_device_address(lock_device("acc_hostptr"), address);
  uintptr_t host = entry ? address - entry->offset : 0;
  fpy_unlock();
  return host;
}

ROUTINE(CUdeviceptr, acc_malloc, size_t bytes) {
  Device *device = lock_device("acc_malloc")->device;
  CUdeviceptr address = 0;
  CUresult result = bytes ? fpy_try_allocate(device, &address, bytes) : CUDA_SUCCESS;
  if (result != CUDA_ERROR_OUT_OF_MEMORY)
    fpy_check(result, "cuMemAlloc");
  fpy_unlock();
  return result == CUDA_SUCCESS ? address : 0;
}

ROUTINE(void, acc_free, CUdeviceptr address) {
  lock_device("acc_free");
  if (address)
    CU(cuMemFree, address);
  fpy_unlock();
}

ROUTINE(void, acc_map_data, Descriptor *data, CUdeviceptr address, AnyInteger bytes) {
  Accelerator *accelerator = lock_device("acc_map_data");
  Layout layout = layout_of(data, bytes);
  if (!address || !layout.run_bytes)
    fpy_fail("an address is null, or there are no bytes");
  if (fpy_acc_overlapping(accelerator, &layout))
    fpy_fail("the data is present already");
  Entry *entry = fpy_acc_add(accelerator, &accelerator->device->null_stream, &layout, address, "");
  entry->is_mapped_by_user = true;
  entry->structured = 1; /* No directive may end it. */
  fpy_unlock();
}

ROUTINE(void, acc_unmap_data, Descriptor *data) {
  Accelerator *accelerator = lock_device("acc_unmap_data");
  Layout layout = fpy_contiguous(data->base, 1);
  Entry *entry = fpy_acc_covering(accelerator, &layout);
  if (!entry || !entry->is_mapped_by_user || entry->layout.start != layout.start)
    fpy_fail("the data was not mapped by acc_map_data");
  if (--entry->structured)
    fpy_fail("a construct still uses the data");
  fpy_acc_remove(accelerator, &accelerator->device->null_stream, entry);
  fpy_unlock();
}

static Stream *lock_stream(const char *routine, AnyInteger queue) {
  return fpy_acc_stream(lock_device(routine), queue_of(queue));
}

static void finish_and_unlock(Stream *stream) {
  fpy_acc_finish(stream);
  fpy_unlock();
}

ROUTINE(void, acc_f_memcpy_to_device, CUdeviceptr to, Descriptor *from, size_t bytes,
        AnyInteger queue) {
  Stream *stream = lock_stream("acc_memcpy_to_device", queue);
  fpy_copy(stream, TO_DEVICE, to, from->base, bytes);
  finish_and_unlock(stream);
}

ROUTINE(void, acc_f_memcpy_from_device, Descriptor *to, CUdeviceptr from, size_t bytes,
        AnyInteger queue) {
  Stream *stream = lock_stream("acc_memcpy_from_device", queue);
  fpy_copy(stream, TO_HOST, from, to->base, bytes);
  finish_and_unlock(stream);
}

ROUTINE(void, acc_f_memcpy_device, CUdeviceptr to, CUdeviceptr from, size_t bytes,
        AnyInteger queue) {
  Stream *stream = lock_stream("acc_memcpy_device", queue);
  if (bytes)
    CU(cuMemcpyDtoDAsync, to, from, bytes, fpy_submit(stream));
  finish_and_unlock(stream);
}

static CUdeviceptr present_address(Accelerator *accelerator, Descriptor *data, size_t bytes) {
  CUdeviceptr address = device_address(accelerator, fpy_contiguous(data->base, bytes));
  if (!address)
    fpy_fail("the data is not present on GPU %d", accelerator->device->number);
  return address;
}

/* The queue is one of the source's device. */
ROUTINE(void, acc_f_memcpy_d2d, Descriptor *to, Descriptor *from, Integer bytes, Integer to_device,
        Integer from_device, AnyInteger queue) {
  if (*bytes <= 0)
    return;
  size_t size = (size_t)*bytes;
  fpy_lock("acc_memcpy_d2d");
  Accelerator *target = fpy_acc_activate(*to_device), *source = fpy_acc_activate(*from_device);
  Stream *stream = fpy_acc_stream(source, queue_of(queue));
  CU(cuMemcpyPeerAsync, present_address(target, to, size), target->device->context,
     present_address(source, from, size), source->device->context, size, fpy_submit(stream));
  finish_and_unlock(stream);
}
