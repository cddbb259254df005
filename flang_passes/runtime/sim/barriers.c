/* The barriers of a block. As on a GPU, a thread that has exited holds none up. */
#include "races.h"

enum { BARRIERS = 16, WHOLE_BLOCK = 0 };

/* Gives how many of the threads that met there had a true predicate, and how many met. */
typedef struct {
  unsigned true_count, count;
} Tally;

INLINE Tally wait_at(unsigned barrier, unsigned count, bool is_aligned, bool predicate,
                     SiteNumber site) {
  if (barrier >= BARRIERS)
    FAULT(site, "invalid barrier: its number is %u, and there are %d", barrier, BARRIERS);
  if (count % WARP_SIZE)
    FAULT(site, "invalid barrier: it is for %u threads, which are not whole warps", count);
  Thread *self = running.thread;
  self->site = site, self->barrier = barrier, self->barrier_count = count;
  self->is_aligned = is_aligned, self->operand = predicate;
  uint64_t result = suspend(AT_BARRIER);
  return (Tally){result >> 32, (unsigned)result};
}

static bool waits_at(const Thread *thread, unsigned barrier) {
  return thread->state == AT_BARRIER && thread->barrier == barrier;
}

static unsigned count_waiting(SiteNumber site) {
  unsigned count = 0;
  for (unsigned i = 0; i < running.thread_count; i++)
    count += running.threads[i].state != EXITED && running.threads[i].site == site;
  return count;
}

/* The place that comes first in the code is most likely the one that was skipped. */
static _Noreturn void report_skipped(Thread *one, Thread *other) {
  Thread *waiting = one->site < other->site ? one : other, *skipping = waiting == one ? other : one;
  running.thread = waiting;
  error_at(waiting->site, "skipped barrier: only %u of the block's %u threads reach this %s",
           count_waiting(waiting->site), running.thread_count,
           waiting->state == AT_BARRIER ? "barrier" : "warp operation");
  note_at(skipping->site, "%s waits here instead", describe_thread(skipping->number));
  stop_program();
}

_Noreturn void report_deadlock(void) {
  Thread *first = NULL;
  for (Thread *thread = running.threads; thread < running.threads + running.thread_count;
       thread++) {
    if (thread->state == EXITED) continue;
    if (!first) first = thread;
    if (thread->site != first->site) report_skipped(first, thread);
  }
  running.thread = first;
  if (first->state == AT_WARP_OPERATION)
    FAULT(first->site, "skipped barrier: the lanes of the mask 0x%x do not all come with that mask",
          first->mask);
  FAULT(first->site, "skipped barrier: it is for %u threads, and %u reach it",
        first->barrier_count ?: running.live_count, count_waiting(first->site));
}

/* An aligned barrier must be the same instruction for a whole block, or with a count, for a warp.
 */
static void check_same_instruction(unsigned barrier) {
  Thread *previous = NULL;
  for (Thread *thread = running.threads; thread < running.threads + running.thread_count;
       thread++) {
    if (!waits_at(thread, barrier)) continue;
    if (previous && previous->site != thread->site &&
        (previous->is_aligned || thread->is_aligned)) {
      bool is_same_warp = previous->number / WARP_SIZE == thread->number / WARP_SIZE;
      if (is_same_warp || thread->barrier_count == WHOLE_BLOCK) report_skipped(previous, thread);
    }
    previous = thread;
  }
}

static bool release_barrier(unsigned barrier) {
  unsigned arrived = 0, true_count = 0, warps_with_waiters = 0, warps_with_others = 0;
  Thread *any = NULL;
  for (unsigned i = 0; i < running.thread_count; i++) {
    Thread *thread = &running.threads[i];
    if (waits_at(thread, barrier))
      any = thread, arrived++, true_count += thread->operand,
      warps_with_waiters |= 1u << i / WARP_SIZE;
    else if (thread->state != EXITED) warps_with_others |= 1u << i / WARP_SIZE;
  }
  unsigned warps = warps_with_waiters & ~warps_with_others,
           counted = __builtin_popcount(warps) * WARP_SIZE;
  if (any->barrier_count == WHOLE_BLOCK ? arrived < running.live_count
                                        : counted < any->barrier_count)
    return false;
  if (any->barrier_count != WHOLE_BLOCK && counted > any->barrier_count) {
    running.thread = any;
    FAULT(any->site, "invalid barrier: it is for %u threads, and %u reach it", any->barrier_count,
          counted);
  }
  if (settings.checks) check_same_instruction(barrier);

  for (unsigned i = 0; i < running.thread_count; i++) {
    Thread *thread = &running.threads[i];
    if (warps >> i / WARP_SIZE & 1 && thread->state == AT_BARRIER)
      thread->state = READY, thread->result = (uint64_t)true_count << 32 | arrived;
  }
  if (any->barrier_count == WHOLE_BLOCK) order_block();
  else order_warps(warps);
  return true;
}

bool release_barriers(void) {
  unsigned in_use = 0;
  for (unsigned i = 0; i < running.thread_count; i++)
    if (running.threads[i].state == AT_BARRIER) in_use |= 1u << running.threads[i].barrier;
  bool has_released = false;
  for (; in_use; in_use &= in_use - 1) has_released |= release_barrier(__builtin_ctz(in_use));
  return has_released;
}

/* Only the lowest bit of an LLVM i1 is defined. */
#define REDUCTION(name, aligned, is_aligned, value) \
  EXPORT unsigned sim_nvvm_barrier_cta_red_##name##aligned##_all(unsigned barrier, unsigned bit, \
                                                                 SiteNumber site) { \
    Tally tally = wait_at(barrier, WHOLE_BLOCK, is_aligned, bit & 1, site); \
    return value; \
  } \
  EXPORT unsigned sim_nvvm_barrier_cta_red_##name##aligned##_count( \
      unsigned barrier, unsigned count, unsigned bit, SiteNumber site) { \
    Tally tally = wait_at(barrier, count, is_aligned, bit & 1, site); \
    return value; \
  }

#define BARRIER_FUNCTIONS(aligned, is_aligned) \
  EXPORT void sim_nvvm_barrier_cta_sync##aligned##_all(unsigned barrier, SiteNumber site) { \
    wait_at(barrier, WHOLE_BLOCK, is_aligned, false, site); \
  } \
  EXPORT void sim_nvvm_barrier_cta_sync##aligned##_count(unsigned barrier, unsigned count, \
                                                         SiteNumber site) { \
    wait_at(barrier, count, is_aligned, false, site); \
  } \
  REDUCTION(popc, aligned, is_aligned, tally.true_count) \
  REDUCTION(and, aligned, is_aligned, tally.true_count == tally.count) \
  REDUCTION(or, aligned, is_aligned, tally.true_count > 0)

BARRIER_FUNCTIONS(_aligned, true)
BARRIER_FUNCTIONS(, false)
