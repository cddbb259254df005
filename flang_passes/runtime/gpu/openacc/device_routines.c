/* The routines of the module `openacc` for devices and queues. */
#include "fortran.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>

/* As in openacc_lib.h. */
enum {
  PROPERTY_MEMORY = 1,
  PROPERTY_FREE_MEMORY = 2,
  PROPERTY_SHARED_MEMORY_SUPPORT = 3,
  PROPERTY_NAME = 65537,
  PROPERTY_VENDOR = 65538,
  PROPERTY_DRIVER = 65539,
};

static bool is_host(int32_t type) {
  return (type == DEVICE_CURRENT ? fpy_acc_device_type() : type) == DEVICE_HOST;
}

ROUTINE(int32_t, acc_get_num_devices, Integer type) {
  fpy_lock("acc_get_num_devices");
  int count = fpy_acc_is_gpu(*type) ? fpy_device_count() : is_host(*type);
  fpy_unlock();
  return count;
}

ROUTINE(int32_t, acc_get_device_type, void) {
  fpy_lock("acc_get_device_type");
  int type = fpy_acc_device_type();
  fpy_unlock();
  return type;
}

ROUTINE(int32_t, acc_get_device_num, Integer type) {
  fpy_lock("acc_get_device_num");
  int number = fpy_acc_is_gpu(*type) ? fpy_acc_device_number() : is_host(*type) ? 0 : -1;
  fpy_unlock();
  return number;
}

ROUTINE(Logical, acc_on_device, Integer type) { return *type == DEVICE_HOST; }

ROUTINE(size_t, acc_get_property, Integer number, Integer type, Integer property) {
  size_t value = 0, total;
  fpy_lock("acc_get_property");
  if (!fpy_acc_is_gpu(*type)) {
    value = is_host(*type) && *property == PROPERTY_SHARED_MEMORY_SUPPORT;
  } else if (*property == PROPERTY_MEMORY) {
    Device *device = fpy_device(*number);
    CU(cuDeviceTotalMem, &value, device->id);
  } else if (*property == PROPERTY_FREE_MEMORY) {
    fpy_free_unused(fpy_activate(fpy_device(*number)));
    CU(cuMemGetInfo, &value, &total);
  }
  fpy_unlock();
  return value;
}

ROUTINE(void, acc_get_property_string, Integer number, Integer type, Integer property, char *string,
        size_t length) {
  char text[256] = "";
  fpy_lock("acc_get_property_string");
  Device *device = fpy_acc_is_gpu(*type) ? fpy_device(*number) : NULL;
  if (device && *property == PROPERTY_NAME) {
    CU(cuDeviceGetName, text, sizeof text, device->id);
  } else if (device && *property == PROPERTY_VENDOR) {
    strcpy(text, "NVIDIA");
  } else if (device && *property == PROPERTY_DRIVER) {
    int version;
    CU(cuDriverGetVersion, &version);
    snprintf(text, sizeof text, "CUDA %d.%d", version / 1000, version % 1000 / 10);
  } else if (is_host(*type) && *property == PROPERTY_NAME) {
    strcpy(text, "host");
  }
  fpy_unlock();
  memcpy(memset(string, ' ', length), text, strlen(text) < length ? strlen(text) : length);
}

ROUTINE(void, acc_set_device_type, Integer type) {
  __tgt_acc_set_device_type("acc_set_device_type", *type);
}

ROUTINE(void, acc_set_device_num, Integer number, Integer type) {
  __tgt_acc_set_device_num("acc_set_device_num", *type, *number);
}

ROUTINE(void, acc_init, Integer type) { __tgt_acc_init("acc_init", *type, CURRENT_DEVICE); }

ROUTINE(void, acc_init_device, Integer number, Integer type) {
  __tgt_acc_init("acc_init_device", *type, *number);
}

ROUTINE(void, acc_shutdown, Integer type) {
  __tgt_acc_shutdown("acc_shutdown", *type, CURRENT_DEVICE);
}

ROUTINE(void, acc_shutdown_device, Integer number, Integer type) {
  __tgt_acc_shutdown("acc_shutdown_device", *type, *number);
}

ROUTINE(int32_t, acc_get_default_async, void) { return (int32_t)fpy_acc_default_queue(); }

ROUTINE(void, acc_set_default_async, Integer queue) {
  __tgt_acc_set_default_async("acc_set_default_async", *queue);
}

/* Here and below, a null `awaited` stands for all queues. */
static bool is_idle(Integer awaited, int64_t device) {
  fpy_lock("acc_async_test");
  bool result = fpy_acc_are_idle(device, awaited ? &(int64_t){*awaited} : NULL, 1);
  fpy_unlock();
  return result;
}

ROUTINE(Logical, acc_async_test, Integer awaited) { return is_idle(awaited, CURRENT_DEVICE); }

ROUTINE(Logical, acc_async_test_device, Integer awaited, Integer device) {
  return is_idle(awaited, *device);
}

ROUTINE(Logical, acc_async_test_all, void) { return is_idle(NULL, CURRENT_DEVICE); }

ROUTINE(Logical, acc_async_test_all_device, Integer device) { return is_idle(NULL, *device); }

static void wait_for(Integer awaited, int64_t queue, int64_t device) {
  __tgt_acc_wait("acc_wait", device, 1, awaited ? &(int64_t){*awaited} : NULL, queue);
}

ROUTINE(void, acc_wait, Integer awaited) { wait_for(awaited, ASYNC_SYNC, CURRENT_DEVICE); }

ROUTINE(void, acc_async_wait, Integer awaited) { acc_wait_(awaited); }

ROUTINE(void, acc_wait_device, Integer awaited, Integer device) {
  wait_for(awaited, ASYNC_SYNC, *device);
}

ROUTINE(void, acc_wait_async, Integer awaited, Integer queue) {
  wait_for(awaited, *queue, CURRENT_DEVICE);
}

ROUTINE(void, acc_wait_device_async, Integer awaited, Integer queue, Integer device) {
  wait_for(awaited, *queue, *device);
}

ROUTINE(void, acc_wait_all, void) { acc_wait_(NULL); }

ROUTINE(void, acc_async_wait_all, void) { acc_wait_(NULL); }

ROUTINE(void, acc_wait_all_device, Integer device) { acc_wait_device_(NULL, device); }

ROUTINE(void, acc_wait_all_async, Integer queue) { acc_wait_async_(NULL, queue); }

ROUTINE(void, acc_wait_all_device_async, Integer queue, Integer device) {
  acc_wait_device_async_(NULL, queue, device);
}

/* The position of a queue that is done, from 1. It is -1 if all are `acc_async_sync`. */
static int32_t wait_for_any(int32_t count, Integer queues, int64_t device) {
  for (bool has_queue = true; has_queue; sched_yield()) {
    has_queue = false;
    for (int32_t at = 0; at < count; at++) {
      has_queue |= queues[at] != ASYNC_SYNC;
      if (queues[at] != ASYNC_SYNC && is_idle(&queues[at], device))
        return at + 1;
    }
  }
  return -1;
}

ROUTINE(int32_t, acc_wait_any, Integer count, Integer queues) {
  return wait_for_any(*count, queues, CURRENT_DEVICE);
}

ROUTINE(int32_t, acc_wait_any_device, Integer count, Integer queues, Integer device) {
  return wait_for_any(*count, queues, *device);
}
