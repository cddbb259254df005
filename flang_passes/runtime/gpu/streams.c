/* Streams, waiting for them, and the host buffers that their work still reads. */
#include "gpu.h"

#include <stdlib.h>
#include <string.h>

/* A program that never waits must not pile up buffers, so the stream is asked now and then. */
enum { BUFFERS_BETWEEN_QUERIES = 1024 };

typedef struct Staged {
  struct Staged *next;
  uint64_t work;
  char bytes[];
} Staged;

Stream *fpy_new_stream(Device *device) {
  Stream *stream = fpy_calloc(sizeof *stream);
  stream->device = device;
  CU(cuStreamCreate, &stream->handle, CU_STREAM_NON_BLOCKING);
  stream->next = device->null_stream.next;
  return device->null_stream.next = stream;
}

CUstream fpy_submit(Stream *stream) {
  stream->submitted++;
  return stream->handle;
}

Fence fpy_fence(Stream *stream) { return (Fence){stream, stream->submitted}; }

bool fpy_has_passed(Fence fence) { return fence.stream->completed >= fence.work; }

static void complete(Fence fence) {
  Stream *stream = fence.stream;
  if (!fpy_has_passed(fence))
    stream->completed = fence.work;
  while (stream->staged && stream->staged->work <= stream->completed) {
    Staged *done = stream->staged;
    stream->staged = done->next;
    free(done);
  }
}

CUresult fpy_try_wait(Stream *stream) {
  Fence fence = fpy_fence(stream);
  const char *position = fpy_position();
  fpy_unlock();
  CUresult result = CU_TRY(cuStreamSynchronize, stream->handle);
  fpy_lock(position);
  fpy_show_kernel_output(stream->device);
  if (result == CUDA_SUCCESS)
    complete(fence);
  return result;
}

CUresult fpy_try_query(Stream *stream) {
  CUresult result = CU_TRY(cuStreamQuery, stream->handle);
  if (result != CUDA_ERROR_NOT_READY)
    fpy_show_kernel_output(stream->device);
  if (result == CUDA_SUCCESS)
    complete(fpy_fence(stream));
  return result;
}

void fpy_wait(Stream *stream) { fpy_check(fpy_try_wait(stream), "work on the GPU"); }

bool fpy_is_idle(Stream *stream) {
  CUresult result = fpy_try_query(stream);
  if (result == CUDA_ERROR_NOT_READY)
    return false;
  fpy_check(result, "work on the GPU");
  return true;
}

void fpy_join(Stream *waiter, Stream *other) {
  if (waiter == other)
    return;
  /* An event belongs to the context of the stream that records it. */
  CUevent event;
  fpy_activate(other->device);
  CU(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
  CU(cuEventRecord, event, other->handle);
  fpy_activate(waiter->device);
  CU(cuStreamWaitEvent, fpy_submit(waiter), event, 0);
  CU(cuEventDestroy, event);
}

const void *fpy_stage(Stream *stream, const void *source, size_t bytes) {
  static unsigned count;
  if (++count % BUFFERS_BETWEEN_QUERIES == 0)
    fpy_is_idle(stream);
  Staged *staged = fpy_calloc(sizeof *staged + bytes);
  staged->work = stream->submitted + 1;
  *(stream->staged ? &stream->last_staged->next : &stream->staged) = staged;
  stream->last_staged = staged;
  return memcpy(staged->bytes, source, bytes);
}
