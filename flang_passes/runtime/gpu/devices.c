/* The GPUs, their contexts, and which one each host thread uses. */
#define _GNU_SOURCE
#include "gpu.h"

#include <unistd.h>

static Device *devices;
static int device_count;
static int first_thread_choice;
static _Thread_local int own_choice = -1;

int fpy_device_count(void) {
  if (devices || fpy_load_driver())
    return device_count;
  CU(cuDeviceGetCount, &device_count);
  devices = fpy_calloc((size_t)(device_count + 1) * sizeof *devices);
  for (int number = 0; number < device_count; number++) {
    Device *device = &devices[number];
    device->number = number;
    device->null_stream.device = device;
    CU(cuDeviceGet, &device->id, number);
  }
  return device_count;
}

Device *fpy_device(int number) {
  if (!fpy_device_count()) {
    const char *problem = fpy_load_driver();
    fpy_fail("this program needs an NVIDIA GPU, but %s; flang-py-sim runs it without one",
             problem ? problem : "the CUDA driver finds none");
  }
  if (number < 0 || number >= device_count)
    fpy_fail("there is no GPU %d: the last is %d", number, device_count - 1);
  return &devices[number];
}

Device *fpy_activate(Device *device) {
  if (!device->context)
    CU(cuDevicePrimaryCtxRetain, &device->context, device->id);
  /* Each time, since a library may have bound another context to this thread. */
  CU(cuCtxSetCurrent, device->context);
  return device;
}

int fpy_current_device_number(void) { return own_choice < 0 ? first_thread_choice : own_choice; }

void fpy_choose_device(int number) {
  own_choice = fpy_device(number)->number;
  if (gettid() == getpid())
    first_thread_choice = number;
}

void fpy_choose_first_device(int number) { first_thread_choice = number; }
