/* Kernels and module variables, which the host's code names by its own addresses; and launches. */
#include "cuda_fortran.h"

#include "../gpu/openacc/openacc.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  CUdeviceptr address;
  bool is_looked_up;
  void *sent; /* What was last copied there, of a descriptor or a pointer. */
} DeviceCopy;

typedef struct Symbol {
  void *host;
  const void *image;
  const char *name;
  size_t bytes;
  bool is_managed;
  void *managed;      /* The one copy of a managed variable. A device has a pointer to it. */
  DeviceCopy *copies; /* One for each device. */
  struct Symbol *next_followed;
} Symbol;

static void *symbols; /* A tree of `tsearch`. */
/* The variables whose device copies follow the host's: descriptors, and pointers to managed data. */
static Symbol *followed;

static int compare_symbols(const void *one, const void *other) {
  uintptr_t left = (uintptr_t)((const Symbol *)one)->host;
  uintptr_t right = (uintptr_t)((const Symbol *)other)->host;
  return (left > right) - (left < right);
}

static Symbol *find(const void *host) {
  Symbol **found = tfind(&(Symbol){.host = (void *)host}, &symbols, compare_symbols);
  return found ? *found : NULL;
}

static void follow(Symbol *variable) {
  for (Symbol *other = followed; other; other = other->next_followed)
    if (other == variable)
      return;
  variable->next_followed = followed;
  followed = variable;
}

/* Constructors call this. It does not load the driver. */
static void add(Symbol symbol) {
  fpy_lock(NULL);
  if (!find(symbol.host)) {
    Symbol *added = memcpy(fpy_calloc(sizeof symbol), &symbol, sizeof symbol);
    if (!tsearch(added, &symbols, compare_symbols))
      fpy_fail("the host is out of memory");
    if (added->is_managed)
      follow(added);
  }
  fpy_unlock();
}

void flang_py_cuf_register_kernel(const void *image, void *stub, const char *name) {
  add((Symbol){.host = stub, .image = image, .name = name});
}

void _FortranACUFRegisterVariable(const void *image, void *host, const char *name, int64_t bytes) {
  add((Symbol){host, image, name, .bytes = (size_t)bytes});
}

void _FortranACUFRegisterManagedVariable(const void *image, void *host, const char *name,
                                         int64_t bytes) {
  add((Symbol){host, image, name, .bytes = (size_t)bytes, .is_managed = true});
}

void flang_py_cuf_register_descriptor(void *host) {
  fpy_lock(NULL);
  follow(find(host));
  fpy_unlock();
}

static DeviceCopy *copy_on(Device *device, Symbol *variable) {
  if (!variable->copies)
    variable->copies = fpy_calloc((size_t)fpy_device_count() * sizeof *variable->copies);
  DeviceCopy *copy = &variable->copies[device->number];
  if (!copy->is_looked_up)
    copy->address = fpy_global(device, variable->image, variable->name);
  copy->is_looked_up = true;
  return copy;
}

static void *managed_copy(Symbol *variable) {
  if (!variable->managed) {
    /* The registered size of a derived type lacks the padding at its end. */
    variable->managed = fpy_cuf_allocate(MANAGED, (variable->bytes + 15) & ~(size_t)15);
    if (!variable->managed)
      fpy_fail("there is no room for the managed variable '%s'", variable->name);
    memcpy(variable->managed, variable->host, variable->bytes);
  }
  return variable->managed;
}

/* Gives whether the device's copy was out of date. */
static bool refresh(Stream *stream, Symbol *variable) {
  DeviceCopy *copy = copy_on(stream->device, variable);
  if (!copy->address)
    return false;
  const void *value = variable->host;
  size_t bytes = variable->bytes;
  if (variable->is_managed) {
    managed_copy(variable);
    value = &variable->managed, bytes = sizeof variable->managed;
  }
  if (copy->sent && !memcmp(copy->sent, value, bytes))
    return false;
  copy->sent = memcpy(copy->sent ? copy->sent : fpy_calloc(bytes), value, bytes);
  fpy_upload_snapshot(stream, copy->address, value, bytes);
  return true;
}

/* Flang asks for this only where it sees a module variable change, and not in a procedure
   that has the variable as a dummy argument. So each launch compares them all. */
void fpy_cuf_refresh_variables(Stream *stream) {
  bool has_copied = false;
  for (Symbol *variable = followed; variable; variable = variable->next_followed)
    has_copied |= refresh(stream, variable);
  if (has_copied) /* The next launch may be on another stream. */
    (void)fpy_try_wait(stream);
}

/* For OpenACC's kernels, which may call a device procedure. */
void _FortranACUFSyncGlobalDescriptor(void *host, const char *file, int line) {
  fpy_cuf_lock(file, line);
  Symbol *variable = find(host);
  Stream *stream = variable ? fpy_cuf_assignment_stream() : NULL;
  if (variable && refresh(stream, variable))
    fpy_wait(stream);
  fpy_unlock();
}

void *_FortranACUFGetDeviceAddress(void *host, const char *file, int line) {
  fpy_lock(NULL);
  Symbol *variable = find(host);
  void *address = variable ? variable->managed : NULL;
  fpy_unlock();
  if (address) /* The host may ask for each element of a managed array. */
    return address;
  fpy_cuf_lock(file, line);
  Device *device = fpy_cuf_activate();
  if (variable)
    address = variable->is_managed ? managed_copy(variable)
                                   : (void *)copy_on(device, variable)->address;
  if (!address)
    fpy_fail("a module variable has no copy on the GPU; build its module with --offload-arch");
  fpy_unlock();
  return address;
}

CUfunction fpy_cuf_kernel(Device *device, const void *stub) {
  Symbol *kernel = find(stub);
  return kernel ? fpy_kernel(device, kernel->image, kernel->name) : NULL;
}

/* The `*` of a grid stands for as many blocks as the device can run at once. */
static void fill_in_grid(Device *device, CUfunction kernel, int64_t sizes[6], size_t shared_bytes) {
  enum { STAR = -1 };
  for (int at = 0; at < 3; at++) {
    int64_t others = sizes[(at + 1) % 3] * sizes[(at + 2) % 3];
    int blocks, processors, threads = (int)(sizes[3] * sizes[4] * sizes[5]);
    if (sizes[at] != STAR || others < 1 ||
        CU_TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel, threads, shared_bytes))
      continue;
    CU(cuDeviceGetAttribute, &processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device->id);
    sizes[at] = (int64_t)blocks * processors / others;
  }
}

/* Each parameter of the kernel is at the start of a word. As in CUDA, sizes that no kernel may have
   only leave an error for cudaGetLastError. */
void flang_py_cuf_launch(const char *position, const void *stub, int64_t sizes[6],
                         const int64_t *handle, int shared_bytes, int count, int64_t *words) {
  void *parameters[count + 1];
  for (int at = 0; at < count; at++)
    parameters[at] = &words[at];
  fpy_lock(position);
  Device *device = fpy_cuf_activate();
  CUfunction kernel = fpy_cuf_kernel(device, stub);
  if (!kernel)
    fpy_fail("a kernel has no code for the GPU; build its file with --offload-arch");
  Stream *stream = fpy_cuf_stream(handle);
  fpy_cuf_refresh_variables(stream);
  fill_in_grid(device, kernel, sizes, (size_t)shared_bytes);
  CUresult result = fpy_try_launch(stream, kernel, sizes, (size_t)shared_bytes, parameters);
  /* That depends on the compiler, so a program that is right with another may not ask. */
  if (result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
    fpy_fail("the kernel needs too many registers for a block of %ld threads;"
             " give it 'launch_bounds', or launch smaller blocks",
             (long)(sizes[3] * sizes[4] * sizes[5]));
  fpy_cuf_note_error(result == CUDA_ERROR_INVALID_VALUE ? ERROR_INVALID_CONFIGURATION : (int)result);
  fpy_unlock();
}

/* The `async` number with which the construct of a `!$cuf kernel do` runs on a stream. */
int flang_py_cuf_queue(const int64_t *handle) {
  fpy_lock(NULL);
  fpy_cuf_activate();
  Stream *stream = fpy_cuf_stream(handle);
  fpy_cuf_refresh_variables(stream);
  int queue = (int)fpy_acc_queue_for(stream);
  fpy_unlock();
  return queue;
}
