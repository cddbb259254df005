/* What orders the accesses of different threads. races.h explains the epochs. */
#include "races.h"

Starts starts;
static uint32_t epoch;

/* Accesses of the second before this epoch are ordered before what the first does now. Old values
   need no clearing, as they are less than every epoch of the block. */
static uint32_t warp_met_warp[MAX_WARPS][MAX_WARPS], thread_met_lane[MAX_THREADS][WARP_SIZE];

/* A fence publishes what came before it in its thread, and in its block before a barrier. */
typedef struct {
  uint32_t epoch, block, phase, own_warp;
  unsigned thread;
} Fence;
static Fence *fences; /* Of this launch, in order */
static size_t fence_count, fence_capacity;
static uint32_t last_atomic_read; /* In this block */

static uint32_t epoch_of(Access access) { return access >> 32; }

static Access next_epoch(void) {
  if (++epoch == 0) fail("too many barriers to check for races; use --no-checks");
  return (Access)epoch << 32;
}

static void stamp(Thread *thread) {
  thread->stamp = (Access)epoch << 32 | (Access)thread->number << THREAD_SHIFT;
}

void order_new_launch(void) {
  fence_count = 0;
  if (settings.checks) starts.launch = next_epoch();
}

void order_block(void) {
  if (!settings.checks) return;
  starts.phase = next_epoch();
  for (unsigned i = 0; i < running.thread_count; i++) stamp(&running.threads[i]);
}

void order_new_block(void) {
  order_block();
  starts.block = starts.phase;
  last_atomic_read = 0;
}

/* Each of the members learns all that any of them knew, and has now met them all. */
static void join(uint32_t rows[32][32], unsigned members) {
  uint32_t joined[32] = {0};
  for (int row = 0; row < 32; row++) {
    if (!(members >> row & 1)) continue;
    for (int i = 0; i < 32; i++) joined[i] = rows[row][i] > joined[i] ? rows[row][i] : joined[i];
    joined[row] = epoch;
  }
  for (int row = 0; row < 32; row++)
    if (members >> row & 1) memcpy(rows[row], joined, sizeof joined);
}

void order_warps(unsigned warps) {
  if (!settings.checks) return;
  next_epoch();
  join(warp_met_warp, warps);
  for (unsigned i = 0; i < running.thread_count; i++)
    if (warps >> i / WARP_SIZE & 1) stamp(&running.threads[i]);
}

void order_lanes(Thread *warp, unsigned lanes, bool is_whole_warp) {
  if (!settings.checks) return;
  next_epoch();
  if (is_whole_warp) warp_met_warp[warp->number / WARP_SIZE][warp->number / WARP_SIZE] = epoch;
  else join(&thread_met_lane[warp->number], lanes);
  for (; lanes; lanes &= lanes - 1) stamp(&warp[__builtin_ctz(lanes)]);
}

EXPORT void sim_fence(void) {
  if (!settings.checks) return;
  Thread *self = running.thread;
  next_epoch();
  stamp(self);
  if (fence_count == fence_capacity)
    fences = reallocate(fences, (fence_capacity = 2 * fence_capacity + 64) * sizeof *fences);
  unsigned warp = self->number / WARP_SIZE;
  fences[fence_count++] = (Fence){epoch, epoch_of(starts.block), epoch_of(starts.phase),
                                  warp_met_warp[warp][warp], self->number};
}
EXPORT void sim_nvvm_membar_cta(void) { sim_fence(); }
EXPORT void sim_nvvm_membar_gl(void) { sim_fence(); }
EXPORT void sim_nvvm_membar_sys(void) { sim_fence(); }

void note_atomic_read(void) { last_atomic_read = epoch; }

/* Whether a fence published the access, and this block has read something atomically since. Which
   address it read is not checked, so any lock or flag will do. */
static bool is_published(Access access) {
  uint32_t then = epoch_of(access);
  if (fence_count == 0 || last_atomic_read < then) return false;
  if (access & ATOMIC) return true; /* It may be the very flag, which the last block resets. */
  size_t low = 0, high = fence_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (fences[middle].epoch <= then) low = middle + 1;
    else high = middle;
  }
  for (Fence *fence = fences + low; fence < fences + fence_count; fence++) {
    if (fence->block > then || fence->epoch > last_atomic_read) break;
    bool is_same_warp = fence->thread / WARP_SIZE == thread_of(access) / WARP_SIZE;
    if (fence->thread == thread_of(access) || then < fence->phase ||
        (is_same_warp && then < fence->own_warp))
      return true;
  }
  return false;
}

bool is_ordered_in_detail(Access earlier) {
  if (earlier >= starts.block) {
    unsigned self = running.thread->number, other = thread_of(earlier);
    if (epoch_of(earlier) < warp_met_warp[self / WARP_SIZE][other / WARP_SIZE]) return true;
    if (self / WARP_SIZE == other / WARP_SIZE &&
        epoch_of(earlier) < thread_met_lane[self][other % WARP_SIZE])
      return true;
  }
  return is_published(earlier);
}
