/* Events. Their times are the simulator's, and say nothing about a GPU. */
#include "driver.h"

#include <time.h>

struct CUevent_st {
  Tag tag;
  CUcontext context;
  unsigned flags;
  CUstream stream; /* NULL until it is recorded */
  uint64_t count;  /* It has happened when the stream has done so much. */
  double milliseconds;
};

typedef struct {
  Work work;
  CUevent event;
} Record;

static void run_record(Work *work) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  ((Record *)work)->event->milliseconds = now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(event && !(flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)), INVALID_VALUE);
  *event = allocate_zeroed(sizeof **event);
  **event = (struct CUevent_st){.tag = AN_EVENT, .context = current_context, .flags = flags};
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  ENTER(NEEDS_INIT);
  REQUIRE_HANDLE(event, AN_EVENT);
  event->tag = DESTROYED;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  ENTER(NEEDS_INIT);
  REQUIRE_HANDLE(event, AN_EVENT);
  TRY(resolve_stream(&stream));
  REQUIRE(event->context == stream->context, INVALID_HANDLE);
  Record *record = allocate_zeroed(sizeof *record);
  *record = (Record){{.run = run_record}, event};
  enqueue(stream, &record->work);
  event->stream = stream, event->count = stream->queued;
  return CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  ENTER(NEEDS_INIT);
  REQUIRE_HANDLE(event, AN_EVENT);
  TRY(resolve_stream(&stream));
  REQUIRE(flags == CU_EVENT_WAIT_DEFAULT, INVALID_VALUE);
  if (event->stream) enqueue_wait(stream, event->stream, event->count);
  return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  ENTER(NEEDS_INIT);
  REQUIRE_HANDLE(event, AN_EVENT);
  if (event->stream) run_until(event->stream, event->count);
  return event->context->error;
}

CUresult cuEventQuery(CUevent event) {
  ENTER(NEEDS_INIT);
  REQUIRE_HANDLE(event, AN_EVENT);
  return event->stream ? poll_until(event->stream, event->count) : event->context->error;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  ENTER(NEEDS_INIT);
  REQUIRE(milliseconds, INVALID_VALUE);
  REQUIRE_HANDLE(start, AN_EVENT);
  REQUIRE_HANDLE(end, AN_EVENT);
  REQUIRE(start->stream && end->stream && start->context == end->context, INVALID_HANDLE);
  REQUIRE(!((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING), INVALID_HANDLE);
  REQUIRE(end->stream->done >= end->count, NOT_READY);
  run_until(start->stream, start->count);
  *milliseconds = (float)(end->milliseconds - start->milliseconds);
  return end->context->error;
}
