/* Choosing, starting and shutting down devices. */
#include "openacc.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>

static Accelerator *accelerators;
static int default_number;
static int default_type = DEVICE_NVIDIA;
static _Thread_local int chosen_type;

static void read_environment(void) {
  static bool has_read;
  if (has_read)
    return;
  has_read = true;
  const char *type = getenv("ACC_DEVICE_TYPE"), *number = getenv("ACC_DEVICE_NUM");
  if (type && !strcasecmp(type, "host"))
    default_type = DEVICE_HOST;
  else if (type && *type && strcasecmp(type, "nvidia") && strcasecmp(type, "not_host"))
    fpy_fail("ACC_DEVICE_TYPE is '%s', but this program was built for 'nvidia'", type);
  if (number && *number) {
    char *end;
    long value = strtol(number, &end, 10);
    if (*end || value < 0 || value > INT_MAX)
      fpy_fail("ACC_DEVICE_NUM is '%s', which is not the number of a device", number);
    fpy_choose_first_device(default_number = (int)value);
  }
}

int fpy_acc_device_type(void) {
  read_environment();
  return chosen_type ? chosen_type : default_type;
}

int fpy_acc_device_number(void) {
  read_environment();
  return fpy_current_device_number();
}

bool fpy_acc_is_gpu(int64_t device_type) {
  if (device_type == DEVICE_CURRENT)
    device_type = fpy_acc_device_type();
  return device_type == DEVICE_DEFAULT || device_type == DEVICE_NOT_HOST ||
         device_type == DEVICE_NVIDIA;
}

Accelerator *fpy_acc_accelerator(int64_t number) {
  Device *device = fpy_device(number == CURRENT_DEVICE ? fpy_acc_device_number() : (int)number);
  if (!accelerators)
    accelerators = fpy_calloc((size_t)fpy_device_count() * sizeof *accelerators);
  accelerators[device->number].device = device;
  return &accelerators[device->number];
}

Accelerator *fpy_acc_activate(int64_t number) {
  if (number == CURRENT_DEVICE && !fpy_acc_is_gpu(DEVICE_CURRENT))
    fpy_fail("the host was chosen as the device, but this program was built for a GPU");
  Accelerator *accelerator = fpy_acc_accelerator(number);
  fpy_activate(accelerator->device);
  fpy_acc_refresh_globals(accelerator);
  return accelerator;
}

static void choose_type(int64_t device_type) {
  if (device_type == DEVICE_CURRENT)
    return;
  if (!fpy_acc_is_gpu(device_type) && device_type != DEVICE_HOST)
    fpy_fail("there is no device of type %d; this program was built for 'nvidia'", (int)device_type);
  chosen_type = device_type == DEVICE_HOST ? DEVICE_HOST : DEVICE_NVIDIA;
}

void __tgt_acc_set_device_type(const char *position, int64_t device_type) {
  fpy_lock(position);
  choose_type(device_type);
  fpy_unlock();
}

void __tgt_acc_set_device_num(const char *position, int64_t device_type, int64_t device_number) {
  fpy_lock(position);
  read_environment();
  bool is_for_all_types = device_type == 0;
  if (!is_for_all_types)
    choose_type(device_type);
  if (is_for_all_types || fpy_acc_is_gpu(device_type))
    fpy_choose_device(device_number < 0 ? default_number : (int)device_number);
  fpy_unlock();
}

void __tgt_acc_init(const char *position, int64_t device_type, int64_t device_number) {
  fpy_lock(position);
  if (fpy_acc_is_gpu(device_type))
    fpy_acc_activate(fpy_acc_accelerator(device_number)->device->number);
  fpy_unlock();
}

static void remove_all(Accelerator *accelerator, Entries *entries) {
  while (entries->count)
    fpy_acc_remove(accelerator, &accelerator->device->null_stream,
                   entries->items[entries->count - 1]);
}

/* The context stays, since CUDA Fortran and libraries share it. */
static void shut_down(Accelerator *accelerator) {
  Device *device = accelerator->device;
  if (!device->context)
    return;
  fpy_activate(device);
  for (Stream *stream = &device->null_stream; stream; stream = stream->next)
    fpy_wait(stream);
  fpy_acc_forget_globals(accelerator);
  remove_all(accelerator, &accelerator->contiguous);
  remove_all(accelerator, &accelerator->strided);
  fpy_free_unused(device);
}

void __tgt_acc_shutdown(const char *position, int64_t device_type, int64_t device_number) {
  fpy_lock(position);
  if (fpy_acc_is_gpu(device_type)) {
    if (device_number != CURRENT_DEVICE)
      shut_down(fpy_acc_accelerator(device_number));
    else
      for (int number = 0; number < fpy_device_count(); number++)
        shut_down(fpy_acc_accelerator(number));
  }
  fpy_unlock();
}
