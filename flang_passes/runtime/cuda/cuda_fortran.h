/* CUDA Fortran on the layer of gpu.h, whose rule about the lock holds here too.

   The driver tells from an address which memory it is in, so no copy here has a direction. */
#pragma once

#include "../gpu/gpu.h"

/* Those of CUDA's runtime that the driver does not have. The others have the driver's numbers. */
enum {
  ERROR_INVALID_CONFIGURATION = 9,
  ERROR_INVALID_PITCH = 12,
  ERROR_NO_DRIVER = 35,
  ERROR_INVALID_KERNEL = 98,
};

/* The places of Flang's registry of allocators. A descriptor has one in bits 1 to 3 of `extra`. */
typedef enum { PAGEABLE, PINNED, DEVICE, MANAGED, UNIFIED } Memory;

static inline Memory memory_of(const Descriptor *descriptor) { return descriptor->extra >> 1 & 7; }

static inline void set_memory(Descriptor *descriptor, Memory memory) {
  descriptor->extra = (uint8_t)((descriptor->extra & ~(7u << 1)) | memory << 1);
}

static inline size_t element_count(const Descriptor *descriptor) {
  size_t count = 1;
  for (int at = 0; at < descriptor->rank; at++) {
    int64_t extent = descriptor->dimensions[at].extent;
    count *= extent > 0 ? (size_t)extent : 0;
  }
  return count;
}

/* streams.c */

/* Takes the lock for a statement. Messages then name its line. */
void fpy_cuf_lock(const char *file, int line);
/* The thread's device, with its context bound. */
Device *fpy_cuf_activate(void);
/* Of the active device. If `handle` is null, the thread's default stream. */
Stream *fpy_cuf_stream(const int64_t *handle);
void fpy_cuf_forget_stream(CUstream handle);
void fpy_cuf_set_default_stream(const void *variable, CUstream handle);
/* If `variable` is null or has none, the thread's. */
CUstream fpy_cuf_default_stream(const void *variable);
void fpy_cuf_forget_variable(const void *variable);
/* The stream for an assignment. Its work comes after that of the default streams. */
Stream *fpy_cuf_assignment_stream(void);
/* Waits for all work of the active device, and shows what it has printed. */
CUresult fpy_cuf_synchronize(void);

/* api.c */

/* Keeps an error for cudaGetLastError, and gives it back. */
int fpy_cuf_note_error(int error);

/* memory.c */

/* Null if there is no room. */
void *fpy_cuf_allocate(Memory memory, size_t bytes);
void *fpy_cuf_allocate_or_fail(Memory memory, size_t bytes);
void fpy_cuf_free(Memory memory, void *address);

/* symbols.c */

/* Null if the address is not that of a kernel's stub. */
CUfunction fpy_cuf_kernel(Device *device, const void *stub);
/* Brings the device's copies of module descriptors up to date, before a launch on a stream. */
void fpy_cuf_refresh_variables(Stream *stream);

/* transfers.c */

/* `rows` runs of `bytes`, whose starts are a pitch apart. */
CUresult fpy_cuf_copy_rows(Stream *stream, void *to, size_t to_pitch, const void *from,
                           size_t from_pitch, size_t bytes, size_t rows);
CUresult fpy_cuf_copy(Stream *stream, void *to, const void *from, size_t bytes);
/* An intrinsic assignment between any memories. It is done on return. */
void fpy_cuf_assign(const Descriptor *to, const Descriptor *from);
