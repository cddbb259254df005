/* Streams. Work runs only when something waits for it, so that a missing wait shows. */
#include "driver.h"

enum { MAX_QUEUED = 1024 }; /* As on a GPU, the host waits when a queue is full. */

static CUstream busy_streams; /* The one that became busy last comes first. */

CUstream new_stream(CUcontext context, unsigned flags) {
  CUstream stream = allocate_zeroed(sizeof *stream);
  *stream = (struct CUstream_st){.tag = A_STREAM, .context = context, .flags = flags};
  return stream;
}

CUresult resolve_stream(CUstream *stream) {
  static _Thread_local CUstream per_thread[MAX_DEVICES];
  if (*stream == NULL || *stream == CU_STREAM_LEGACY || *stream == CU_STREAM_PER_THREAD) {
    TRY(check_context(current_context));
    CUstream *own = &per_thread[current_context->device];
    if (*stream != CU_STREAM_PER_THREAD) *stream = current_context->null_stream;
    else *stream = *own = *own ? *own : new_stream(current_context, CU_STREAM_DEFAULT);
  }
  REQUIRE_HANDLE(*stream, A_STREAM);
  TRY(check_context((*stream)->context));
  return (*stream)->context->error;
}

void run_until(CUstream stream, uint64_t count) {
  while (stream->done < count) {
    Work *work = stream->first;
    stream->first = work->next;
    if (!stream->context->error) work->run(work);
    free(work);
    stream->done++;
  }
}

static void append(CUstream stream, Work *work) {
  if (stream->first) stream->last->next = work;
  else stream->first = work;
  stream->last = work;
  stream->queued++;
  if (!stream->is_listed_busy) {
    stream->is_listed_busy = true;
    stream->next_busy = busy_streams;
    busy_streams = stream;
  }
}

typedef struct {
  Work work;
  CUstream stream;
  uint64_t count;
} Wait;

static void run_wait(Work *work) { run_until(((Wait *)work)->stream, ((Wait *)work)->count); }

void enqueue_wait(CUstream stream, CUstream other, uint64_t count) {
  if (other == stream || other->done >= count) return;
  Wait *wait = allocate_zeroed(sizeof *wait);
  *wait = (Wait){{.run = run_wait}, other, count};
  append(stream, &wait->work);
}

static void forget_idle_streams(void) {
  for (CUstream *link = &busy_streams; *link;)
    if ((*link)->first) link = &(*link)->next_busy;
    else (*link)->is_listed_busy = false, *link = (*link)->next_busy;
}

/* The null stream and the blocking streams of its context wait for each other. */
static void add_implicit_waits(CUstream stream) {
  CUstream null_stream = stream->context->null_stream;
  forget_idle_streams();
  if (stream->flags & CU_STREAM_NON_BLOCKING) return;
  if (stream != null_stream) return enqueue_wait(stream, null_stream, null_stream->queued);
  for (CUstream other = busy_streams; other; other = other->next_busy)
    if (other->context == stream->context && !(other->flags & CU_STREAM_NON_BLOCKING))
      enqueue_wait(stream, other, other->queued);
}

void enqueue(CUstream stream, Work *work) {
  add_implicit_waits(stream);
  append(stream, work);
  if (stream->queued > MAX_QUEUED) run_until(stream, stream->queued - MAX_QUEUED);
}

CUresult finish_stream(CUstream stream) {
  if (stream == stream->context->null_stream) add_implicit_waits(stream);
  stream->was_polled = false;
  run_until(stream, stream->queued);
  return stream->context->error;
}

/* The first poll finds the work still to be done. A program that polls again is waiting for it. */
CUresult poll_until(CUstream stream, uint64_t count) {
  if (stream->done < count && !stream->was_polled) {
    stream->was_polled = true;
    return CUDA_ERROR_NOT_READY;
  }
  stream->was_polled = false;
  run_until(stream, count);
  return stream->context->error;
}

void finish_context(CUcontext context) {
  for (CUstream stream = busy_streams; stream; stream = stream->next_busy)
    if (!context || stream->context == context) run_until(stream, stream->queued);
}

static void do_nothing(Work *work UNUSED) {}

typedef struct {
  Work work;
  CUhostFn function;
  void *data;
} HostCall;

static void run_host_call(Work *work) { ((HostCall *)work)->function(((HostCall *)work)->data); }

/* Kernels that nothing waited for are still checked. The host's variables may be gone by now. */
void finish_at_exit(void) {
  for (CUstream stream = busy_streams; stream; stream = stream->next_busy)
    for (Work *work = stream->first; work; work = work->next)
      if (work->host_start || work->run == run_host_call) work->run = do_nothing;
  finish_context(NULL);
}

bool is_written_by_queued_work(const char *start, const char *end) {
  for (CUstream stream = busy_streams; stream; stream = stream->next_busy)
    for (Work *work = stream->first; work; work = work->next)
      if (work->host_start < end && start < work->host_end) return true;
  return false;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(stream && !(flags & ~CU_STREAM_NON_BLOCKING), INVALID_VALUE);
  *stream = new_stream(current_context, flags);
  return CUDA_SUCCESS;
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority UNUSED) {
  return cuStreamCreate(stream, flags);
}

CUresult cuStreamDestroy(CUstream stream) {
  ENTER(NEEDS_INIT);
  REQUIRE(stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD, INVALID_HANDLE);
  REQUIRE_HANDLE(stream, A_STREAM);
  stream->tag = DESTROYED; /* Its work still runs. */
  return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  ENTER(NEEDS_INIT);
  REQUIRE(context, INVALID_VALUE);
  TRY(resolve_stream(&stream));
  *context = stream->context;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  ENTER(NEEDS_INIT);
  TRY(resolve_stream(&stream));
  return finish_stream(stream);
}

CUresult cuStreamQuery(CUstream stream) {
  ENTER(NEEDS_INIT);
  TRY(resolve_stream(&stream));
  if (stream == stream->context->null_stream) add_implicit_waits(stream);
  return poll_until(stream, stream->queued);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data) {
  ENTER(NEEDS_INIT);
  TRY(resolve_stream(&stream));
  REQUIRE(function, INVALID_VALUE);
  HostCall *call = allocate_zeroed(sizeof *call);
  *call = (HostCall){{.run = run_host_call}, function, data};
  enqueue(stream, &call->work);
  return CUDA_SUCCESS;
}
