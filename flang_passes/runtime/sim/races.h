/* Finding data races. Two accesses to a byte race if one writes, not both are atomic, and nothing
   orders them: no end of a kernel, no barrier of both threads, and no fence followed by an atomic.

   Time is counted in epochs. Each barrier and fence starts one, and a thread's accesses carry the
   epoch of the last one that it took part in. */
#pragma once
#include "kernel.h"

/* From the top: 32 bits of epoch, 10 of thread, 2 of kind, 20 of site. A thread's stamp has the
   first two. So an access is at or after the start of an epoch if it is no less, as a number. */
typedef uint64_t Access;
enum { THREAD_SHIFT = 22, SITE_MASK = (1 << 20) - 1 };
typedef enum { READ = 0, ATOMIC = 1 << 20, WRITE = 1 << 21 } AccessKind;

static inline unsigned thread_of(Access access) {
  return access >> THREAD_SHIFT & (MAX_THREADS - 1);
}

/* Of the reads and atomics since the last write we keep two: the latest, and the one that is least
   likely to be ordered before a later access. So a race can be missed, but none is made up. */
typedef struct Cell {
  Access write, latest, distant;
} Cell;

/* When these began: the launch, the block, and the time since the block's last barrier. */
typedef struct {
  Access launch, block, phase;
} Starts;
extern INTERNAL Starts starts;

void order_new_launch(void);
void order_new_block(void);
void order_block(void);
void order_warps(unsigned warps);
void order_lanes(Thread *warp, unsigned lanes, bool is_whole_warp);
void note_atomic_read(void);
bool is_ordered_in_detail(Access earlier);

/* Whether the access is ordered before what the running thread does now. */
static inline bool is_ordered(Access earlier) {
  if (earlier < starts.launch) return true;
  if (earlier >= starts.block &&
      (earlier < starts.phase || thread_of(earlier) == running.thread->number))
    return true;
  return is_ordered_in_detail(earlier);
}

static inline void remember(Cell *cell, Access access) {
  Access latest = cell->latest, distant = cell->distant;
  cell->latest = access;
  if (latest < starts.launch || (distant >= starts.launch && distant < starts.block)) return;
  if (latest < starts.block) {
    cell->distant = latest;
  } else if (latest >= starts.phase && thread_of(latest) != thread_of(access)) {
    unsigned warp = thread_of(access) / WARP_SIZE;
    if (distant < starts.phase || thread_of(distant) / WARP_SIZE == warp) cell->distant = latest;
  }
}

/* Each of these records an access, and gives an earlier one that it races with, or 0. */

static inline Access record_read(Cell *cell, Access read) {
  if ((cell->write ^ read) >> THREAD_SHIFT == 0)
    return 0; /* The thread's own write stands for it. */
  if (!is_ordered(cell->write)) return cell->write;
  if (RARELY((cell->latest | cell->distant) & ATOMIC)) {
    if (!(~cell->latest & (ATOMIC | WRITE)) && !is_ordered(cell->latest)) return cell->latest;
    if (!(~cell->distant & (ATOMIC | WRITE)) && !is_ordered(cell->distant)) return cell->distant;
  }
  remember(cell, read);
  return 0;
}

static inline Access record_atomic(Cell *cell, Access atomic) {
  if (!is_ordered(cell->write)) return cell->write;
  if (atomic & WRITE) {
    if (!(cell->latest & ATOMIC) && !is_ordered(cell->latest)) return cell->latest;
    if (!(cell->distant & ATOMIC) && !is_ordered(cell->distant)) return cell->distant;
  }
  remember(cell, atomic);
  return 0;
}

/* Threads that all store the same value do no harm. */
static inline Access record_write(Cell *cell, Access write, const char *old, const char *new,
                                  size_t size) {
  if (RARELY(!is_ordered(cell->write))) {
    if (memcmp(old, new, size)) return cell->write;
    remember(cell, cell->write);
  } else if (cell->write < starts.launch || memcmp(old, new, size)) {
    if (!is_ordered(cell->latest)) return cell->latest;
    if (!is_ordered(cell->distant)) return cell->distant;
    cell->latest = cell->distant = 0;
  }
  cell->write = write;
  return 0;
}
