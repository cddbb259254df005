/* The kernel that is running. There is one at a time, and one block of it. */
#pragma once
#include "driver.h"

enum { GENERIC_SPACE, GLOBAL_SPACE, SHARED_SPACE = 3, CONSTANT_SPACE, LOCAL_SPACE };

/* An instruction that calls the simulator. It passes its number, as the last argument. */
typedef unsigned SiteNumber;
#define NO_SITE UINT32_MAX
typedef struct Site {
  Allocation *last; /* What it accessed last, and will probably access next */
  unsigned alignment_mask;
  unsigned
      executions; /* For the report: how often it ran in the turn of a thread, and which turn */
  uint64_t turn;
} Site;
Site *new_sites(const ModuleTables *tables);

typedef struct {
  Work work;
  CUfunction function;
  unsigned grid[3], block[3], dynamic_shared;
  _Alignas(16) char parameters[];
} Launch;

typedef struct Thread Thread;
/* Gives what a warp-wide operation returns to `self`. `lanes` are those of `warp` that take part.
 */
typedef uint64_t WarpOperation(const Thread *self, const Thread *warp, unsigned lanes);

typedef enum { READY, AT_BARRIER, AT_WARP_OPERATION, EXITED } ThreadState;
struct Thread {
  ThreadState state;
  unsigned number, id[3];
  char *stack; /* Its lowest address. NULL until the thread starts. */
  void *stack_pointer;
  uint64_t stamp;       /* See races.h. */
  SiteNumber call_site; /* Its last call of code that has no source lines */
  /* What it waits for */
  SiteNumber site;
  unsigned barrier, barrier_count, mask, source_lane;
  bool is_aligned;
  WarpOperation *operation;
  uint64_t operand, result;
};

/* An odd number of pages, or the tops of all stacks would compete for one set of the TLB. */
enum { STACK_SIZE = (1 << 20) + PAGE };

/* threads.c */
typedef struct {
  const Launch *launch; /* NULL if no kernel is running */
  CUcontext context;
  Site *sites;
  unsigned block_id[3];
  unsigned thread_count, live_count;
  Thread *thread;
  uint64_t turn; /* Counts the switches between threads. */
  Thread threads[MAX_THREADS];
} Running;
extern INTERNAL Running running;
void run_launch(Work *work);
/* Lets other threads run, until this one is ready again. Gives its `result`. */
uint64_t suspend(ThreadState state);
bool is_on_a_thread_stack(const void *address);
bool is_in_kernel(void);

/* barriers.c, warps.c: each lets threads go on whose wait is over, and says if there were any. */
bool release_barriers(void);
bool release_lanes(Thread *warp, unsigned lane_count);
_Noreturn void report_deadlock(void);

/* accesses.c */
void reset_shared_memory(void);
EXPORT const void *sim_load(const void *address, size_t size, SiteNumber site);
EXPORT void sim_store(void *address, const void *value, size_t size, SiteNumber site);

/* faults.c. A fault is one error, any notes, and then stop_program(). */
void error_at(SiteNumber site, const char *format, ...) PRINTF(2);
void note_at(SiteNumber site, const char *format, ...) PRINTF(2);
#define FAULT(site, ...) (error_at(site, __VA_ARGS__), stop_program())
/* For a message: "thread (3, 1, 1)", counted from 1 as in Fortran. The next call overwrites it. */
const char *describe_thread(unsigned number);

/* report.c, sectors.c */
typedef struct {
  uint64_t touched, least;
} Sectors;
void count_launch(const Launch *launch, Sectors sectors);
void log_access(const void *address, size_t size, SiteNumber site);
void count_logged_accesses(void);
Sectors take_sectors(void);
