/* The streams that a program names by their handles, and its default streams. */
#include "cuda_fortran.h"

#include <stdio.h>

typedef struct {
  Stream stream;
  bool is_destroyed;
} Known;

typedef struct {
  const void *variable;
  CUstream handle;
} Association;

/* They are never freed, since blocks of OpenACC's may name them. Destroyed ones are used again. */
static Known **known;
static size_t known_count;
static Association *associations;
static size_t association_count;
static _Thread_local CUstream thread_default;

void fpy_cuf_lock(const char *file, int line) {
  static _Thread_local char position[512];
  if (file)
    snprintf(position, sizeof position, "%s:%d", file, line);
  fpy_lock(file ? position : NULL);
}

Device *fpy_cuf_activate(void) { return fpy_activate(fpy_device(fpy_current_device_number())); }

Stream *fpy_cuf_stream(const int64_t *given) {
  CUstream handle = given ? (CUstream)*given : thread_default;
  Device *device = fpy_device(fpy_current_device_number());
  Known *spare = NULL;
  for (size_t at = 0; at < known_count; at++) {
    if (known[at]->stream.device != device)
      continue;
    if (known[at]->is_destroyed)
      spare = known[at];
    else if (known[at]->stream.handle == handle)
      return &known[at]->stream;
  }
  if (!spare) {
    known = fpy_grow(known, known_count, sizeof *known);
    spare = known[known_count++] = fpy_calloc(sizeof *spare);
    spare->stream.device = device;
  }
  spare->is_destroyed = false;
  spare->stream.handle = handle;
  return &spare->stream;
}

static void drop_associations(const void *variable, CUstream handle) {
  for (size_t at = association_count; at--;)
    if (associations[at].variable == variable || associations[at].handle == handle)
      associations[at] = associations[--association_count];
}

void fpy_cuf_forget_stream(CUstream handle) {
  for (size_t at = 0; at < known_count; at++) {
    Stream *stream = &known[at]->stream;
    if (known[at]->is_destroyed || stream->handle != handle)
      continue;
    (void)fpy_try_wait(stream); /* A kernel's error stays, so the next call reports it. */
    stream->handle = NULL;
    known[at]->is_destroyed = true;
  }
  drop_associations(NULL, handle);
  if (thread_default == handle)
    thread_default = NULL;
}

void fpy_cuf_forget_variable(const void *variable) { drop_associations(variable, NULL); }

void fpy_cuf_set_default_stream(const void *variable, CUstream handle) {
  if (!variable) {
    thread_default = handle;
    return;
  }
  fpy_cuf_forget_variable(variable);
  if (handle) {
    associations = fpy_grow(associations, association_count, sizeof *associations);
    associations[association_count++] = (Association){variable, handle};
  }
}

CUstream fpy_cuf_default_stream(const void *variable) {
  for (size_t at = 0; at < association_count; at++)
    if (associations[at].variable == variable)
      return associations[at].handle;
  return thread_default;
}

/* The null stream itself waits for all streams but the non-blocking ones. */
Stream *fpy_cuf_assignment_stream(void) {
  Device *device = fpy_cuf_activate();
  for (size_t at = 0; at < association_count; at++)
    (void)CU_TRY(cuStreamSynchronize, associations[at].handle);
  if (thread_default)
    (void)CU_TRY(cuStreamSynchronize, thread_default);
  return &device->null_stream;
}

CUresult fpy_cuf_synchronize(void) {
  const char *position = fpy_position();
  fpy_unlock();
  CUresult result = CU_TRY(cuCtxSynchronize);
  fpy_lock(position);
  fpy_show_kernel_output(fpy_device(fpy_current_device_number()));
  return result;
}
