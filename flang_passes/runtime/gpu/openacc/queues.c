/* OpenACC's numbered queues. Each is a stream, and work without a queue is on the null stream. */
#include "openacc.h"

/* Programs have no queues below zero, so other streams get numbers from the second one down. */
enum { FIRST_DEFAULT_QUEUE = 0, FIRST_FOREIGN_QUEUE = -16 };

static _Thread_local int64_t default_queue = FIRST_DEFAULT_QUEUE;

int64_t fpy_acc_default_queue(void) { return default_queue; }

void __tgt_acc_set_default_async(const char *position, int64_t queue) {
  (void)position;
  if (queue != ASYNC_NOVAL)
    default_queue = queue == ASYNC_DEFAULT ? FIRST_DEFAULT_QUEUE : queue;
}

static int64_t resolve(int64_t queue) {
  return queue == ASYNC_NOVAL || queue == ASYNC_DEFAULT ? default_queue : queue;
}

static Stream *existing_stream(Accelerator *accelerator, int64_t queue) {
  for (size_t at = 0; at < accelerator->queue_count; at++)
    if (accelerator->queues[at].number == queue)
      return accelerator->queues[at].stream;
  return NULL;
}

static void add_queue(Accelerator *accelerator, int64_t queue, Stream *stream) {
  accelerator->queues = fpy_grow(accelerator->queues, accelerator->queue_count, sizeof(Queue));
  accelerator->queues[accelerator->queue_count++] = (Queue){queue, stream};
}

int64_t fpy_acc_queue_for(Stream *stream) {
  Accelerator *accelerator = fpy_acc_accelerator(stream->device->number);
  for (size_t at = 0; at < accelerator->queue_count; at++)
    if (accelerator->queues[at].stream == stream)
      return accelerator->queues[at].number;
  int64_t queue = FIRST_FOREIGN_QUEUE - (int64_t)accelerator->queue_count;
  add_queue(accelerator, queue, stream);
  return queue;
}

Stream *fpy_acc_stream(Accelerator *accelerator, int64_t queue) {
  if ((queue = resolve(queue)) == ASYNC_SYNC)
    return &accelerator->device->null_stream;
  Stream *stream = existing_stream(accelerator, queue);
  if (!stream)
    add_queue(accelerator, queue, stream = fpy_new_stream(accelerator->device));
  return stream;
}

void fpy_acc_finish(Stream *stream) {
  if (stream == &stream->device->null_stream && !fpy_has_passed(fpy_fence(stream)))
    fpy_wait(stream);
}

static bool is_listed(int64_t queue, const int64_t *queues, int64_t count) {
  for (int64_t at = 0; queues && at < count; at++)
    if (resolve(queues[at]) == queue)
      return true;
  return !queues && queue > FIRST_FOREIGN_QUEUE;
}

/* Null if the host is the device. Since it has no queues, there is nothing to wait for. */
static Accelerator *owner_of_queues(int64_t device_number) {
  return fpy_acc_is_gpu(DEVICE_CURRENT) ? fpy_acc_accelerator(device_number) : NULL;
}

bool fpy_acc_are_idle(int64_t device_number, const int64_t *queues, int64_t count) {
  Accelerator *owner = owner_of_queues(device_number);
  bool are_idle = true;
  for (size_t at = 0; owner && at < owner->queue_count; at++)
    if (is_listed(owner->queues[at].number, queues, count)) {
      fpy_activate(owner->device);
      are_idle &= fpy_is_idle(owner->queues[at].stream);
    }
  return are_idle;
}

void __tgt_acc_wait(const char *position, int64_t device_number, int64_t count,
                    const int64_t *queues, int64_t queue) {
  fpy_lock(position);
  Accelerator *owner = owner_of_queues(device_number);
  for (size_t at = 0; owner && at < owner->queue_count; at++) {
    if (!is_listed(owner->queues[at].number, queues, count))
      continue;
    Stream *awaited = owner->queues[at].stream;
    if (resolve(queue) == ASYNC_SYNC) {
      fpy_activate(owner->device);
      fpy_wait(awaited);
    } else {
      fpy_join(fpy_acc_stream(fpy_acc_activate(CURRENT_DEVICE), queue), awaited);
    }
  }
  fpy_unlock();
}
