/* NVIDIA GPUs through the CUDA driver API. This layer knows nothing of OpenACC or CUDA Fortran.

   An entry point of the runtime calls `fpy_lock` first and `fpy_unlock` last. All other functions
   here expect that lock. A function that cannot do its job ends the program. */
#pragma once

#include <cuda.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "layout.h"

typedef struct Device Device;

typedef struct Stream {
  Device *device;
  CUstream handle;
  uint64_t submitted, completed; /* Pieces of work: all so far, and those known to be done. */
  struct Staged *staged, *last_staged;
  struct Stream *next;
} Stream;

/* The end of the work that a stream had at some time. */
typedef struct {
  Stream *stream;
  uint64_t work;
} Fence;

struct Device {
  int number;
  CUdevice id;
  CUcontext context;  /* The primary one. Null until the device is first used. */
  Stream null_stream; /* CUDA's default stream, and the start of the list of all. */
  struct Block *unused_blocks;
  struct Module *modules;
};

/* errors.c */

/* `position` is the source line or the routine that messages name, and may be null. */
void fpy_lock(const char *position);
void fpy_unlock(void);
bool fpy_holds_lock(void);
const char *fpy_position(void);
_Noreturn void fpy_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *fpy_calloc(size_t bytes);
/* Gives an array of `count` items room for one more. It grows by doubling. */
void *fpy_grow(void *items, size_t count, size_t item_size);

/* driver.c */

/* Loads the driver if need be. Gives null if there is a GPU, and else why there is none. */
const char *fpy_load_driver(void);
bool fpy_has_driver(void);
void *fpy_driver_function(const char *name);
void *fpy_optional_driver_function(const char *name);
void fpy_check(CUresult result, const char *what);

/* Calls a function of the driver, with the prototype and the versioned name that cuda.h gives it:
   `cuMemAlloc` is a macro for `cuMemAlloc_v2`. CU_TRY gives the result, and CU fails on an error. */
#define CU_NAME(function) #function
#define CU_TRY(function, ...)                                                                      \
  ({                                                                                               \
    static __typeof__(function) *_Atomic loaded_;                                                  \
    if (!loaded_)                                                                                  \
      loaded_ = (__typeof__(function) *)fpy_driver_function(CU_NAME(function));                    \
    loaded_(__VA_ARGS__);                                                                          \
  })
#define CU(function, ...) fpy_check(CU_TRY(function, __VA_ARGS__), #function)

/* devices.c */

/* Zero without a driver. */
int fpy_device_count(void);
/* Makes no context. */
Device *fpy_device(int number);
/* Makes the device's context, if it has none, and binds it to this thread. */
Device *fpy_activate(Device *device);
/* A thread that has chosen no device follows the program's first thread. */
int fpy_current_device_number(void);
void fpy_choose_device(int number);
/* Which one that is before the program chooses. It is checked when it is used. */
void fpy_choose_first_device(int number);

/* streams.c. The stream's device must be active. */

Stream *fpy_new_stream(Device *device);
/* The handle to give the driver with one more piece of work. */
CUstream fpy_submit(Stream *stream);
Fence fpy_fence(Stream *stream);
bool fpy_has_passed(Fence fence);
/* Other threads may take the lock meanwhile. Both give the driver's error, such as a kernel's. */
CUresult fpy_try_wait(Stream *stream);
CUresult fpy_try_query(Stream *stream);
void fpy_wait(Stream *stream);
bool fpy_is_idle(Stream *stream);
/* Later work of `waiter` starts after the present work of `other`, which may be on any device. */
void fpy_join(Stream *waiter, Stream *other);
/* A copy of host memory that lives until the next piece of work of the stream is done. */
const void *fpy_stage(Stream *stream, const void *source, size_t bytes);

/* memory.c. The stream's device must be active. */

/* Memory that the stream's later work may use. `name` is for messages. */
CUdeviceptr fpy_allocate(Stream *stream, size_t bytes, const char *name);
/* Keeps it for reuse once the stream's present work is done. */
void fpy_release(Stream *stream, CUdeviceptr address, size_t bytes);
/* Returns the kept memory to the driver. */
void fpy_free_unused(Device *device);
/* Memory that is never reused, for `cuMemFree`. Frees the kept memory if it must. */
CUresult fpy_try_allocate(Device *device, CUdeviceptr *address, size_t bytes);
bool fpy_is_device_memory(const void *address);

/* transfers.c. The stream's device must be active. */

typedef enum { TO_DEVICE, TO_HOST } Direction;

void fpy_copy(Stream *stream, Direction direction, CUdeviceptr device, void *host, size_t bytes);
/* The device's copy of each byte lies `offset` after the host's. Gaps are left alone. */
void fpy_copy_layout(Stream *stream, Direction direction, const Layout *layout, uintptr_t offset);
/* The source may change or die at once. */
void fpy_upload_snapshot(Stream *stream, CUdeviceptr device, const void *host, size_t bytes);
/* Whether an address is in a constant of the program or of a library. */
bool fpy_is_read_only(const void *host);

/* modules.c. The device must be active. An image is a fatbin, and is loaded on first use. */

CUfunction fpy_kernel(Device *device, const void *image, const char *name);
/* Zero if the image has no such variable. */
CUdeviceptr fpy_global(Device *device, const void *image, const char *name);
/* `sizes` has the grid's x, y and z, and then the block's. Gives the driver's result. */
CUresult fpy_try_launch(Stream *stream, CUfunction kernel, const int64_t sizes[6],
                        size_t shared_bytes, void **arguments);
/* Writes what kernels have printed, and ends the program if one has stopped it. */
void fpy_show_kernel_output(Device *device);
