/* Running a kernel. A thread is a fiber, which runs until it must wait for another. A thread that
   exits hands its stack to the next, so a kernel without barriers needs no switch at all. */
#include "races.h"

#include <fenv.h>
#include <sys/mman.h>
#include <time.h>

#ifndef __x86_64__
#error "The simulator runs only on x86-64."
#endif

Running running;

/* Saves the callee-saved registers on this stack, and returns `result` on the other one. It returns
   by a jump, since a processor would predict `ret` to go where this thread called from. */
uint64_t switch_stack(void **save, void *stack_pointer, uint64_t result);
__asm__(
    ".pushsection .text\n"
    ".globl switch_stack\n.hidden switch_stack\n.type switch_stack, @function\n"
    "switch_stack:\n"
    "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
    "  mov %rsp, (%rdi); mov %rsi, %rsp\n"
    "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
    "  mov %rdx, %rax; pop %rcx; jmp *%rcx\n"
    ".popsection");
enum { SAVED_REGISTERS = 6 };

static void *host_stack_pointer;
static char *stacks, *free_stacks[MAX_THREADS];
static unsigned free_count, stacks_made;
static _Thread_local bool runs_kernel;

bool is_in_kernel(void) { return runs_kernel; }

bool is_on_a_thread_stack(const void *address) {
  return stacks && (uintptr_t)address - (uintptr_t)stacks < (size_t)MAX_THREADS * STACK_SIZE;
}

/* The lowest page of each stack stays closed. */
OUT_OF_LINE char *take_stack(void) {
  if (free_count) return free_stacks[--free_count];
  if (!stacks)
    stacks = mmap(NULL, (size_t)MAX_THREADS * STACK_SIZE, PROT_NONE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  char *stack = stacks + (size_t)stacks_made++ * STACK_SIZE;
  if (stacks == MAP_FAILED || mprotect(stack + PAGE, STACK_SIZE - PAGE, PROT_READ | PROT_WRITE))
    fail("out of memory for the stacks of threads");
  return stack;
}

/* The order of blocks, warps and lanes depends on the seed alone. */
static uint64_t random_number(void) {
  static uint64_t state;
  uint64_t bits = (state += 0x9e3779b97f4a7c15) + settings.seed;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/* The numbers below `count`, from a random one on, upwards or downwards. */
typedef struct {
  uint64_t count, left, next;
  bool descends;
} Order;

static Order new_order(uint64_t count) {
  uint64_t bits = random_number();
  return (Order){count, count, (bits >> 1) % count, bits & 1};
}

static inline uint64_t take_next(Order *order) {
  uint64_t taken = order->next;
  if (order->descends) order->next = (taken ? taken : order->count) - 1;
  else order->next = taken + 1 < order->count ? taken + 1 : 0;
  order->left--;
  return taken;
}

static Order blocks, warps, lanes;
static Thread *warp;
static bool warp_has_waiters, has_yielded;

static void start_round(void) {
  warps = new_order(round_up(running.thread_count, WARP_SIZE) / WARP_SIZE);
}

static void start_warp(void) {
  unsigned first = take_next(&warps) * WARP_SIZE, rest = running.thread_count - first;
  warp = &running.threads[first];
  lanes = new_order(rest < WARP_SIZE ? rest : WARP_SIZE);
}

static void start_block(void) {
  uint64_t number = take_next(&blocks);
  for (int axis = 0; axis < 3; axis++) {
    running.block_id[axis] = number % running.launch->grid[axis];
    number /= running.launch->grid[axis];
  }
  reset_shared_memory();
  for (unsigned i = 0; i < running.thread_count; i++) running.threads[i].state = READY;
  running.live_count = running.thread_count;
  order_new_block();
}

/* Each lane of the warp has had its turn. Returns false at the end of the kernel. */
OUT_OF_LINE bool choose_next_warp(void) {
  if (settings.report) count_logged_accesses();
  if (warp_has_waiters && release_lanes(warp, lanes.count)) {
    lanes.left = lanes.count;
    return true;
  }
  if (!warps.left) {
    if (running.live_count) {
      if (!release_barriers() && !has_yielded) report_deadlock();
    } else {
      if (!blocks.left) return false;
      start_block();
    }
    has_yielded = false;
    start_round();
  }
  start_warp();
  return true;
}

INLINE Thread *next_thread(void) {
  running.turn++;
  do {
    while (lanes.left) {
      Thread *thread = &warp[take_next(&lanes)];
      if (thread->state == READY) return running.thread = thread;
    }
  } while (choose_next_warp());
  return NULL;
}

static _Noreturn void leave_for(void *stack_pointer, uint64_t result) {
  void *unused;
  switch_stack(&unused, stack_pointer, result);
  __builtin_unreachable();
}

/* Returns if the next thread is new. It then has this stack. */
static inline void exit_thread(void) {
  Thread *self = running.thread;
  char *stack = self->stack;
  self->state = EXITED, self->stack = NULL;
  running.live_count--;
  Thread *next = next_thread();
  if (!next) leave_for(host_stack_pointer, 0);
  if (!next->stack) {
    next->stack = stack;
    return;
  }
  free_stacks[free_count++] = stack;
  leave_for(next->stack_pointer, next->result);
}

static _Noreturn void run_threads(void) {
  void (*kernel)(const char *) = running.launch->function->entry->run;
  for (;;) {
    kernel(running.launch->parameters);
    exit_thread();
  }
}

/* Stacks start at different offsets in their pages, or they would all share a few cache lines. */
static void *first_frame(const Thread *thread) {
  void **top = (void **)(thread->stack + STACK_SIZE - thread->number % 61 * 192);
  top[-1] = NULL;
  top[-2] = run_threads;
  return top - 2 - SAVED_REGISTERS;
}

static inline uint64_t switch_to(Thread *next, void **save) {
  if (RARELY(!next->stack)) next->stack = take_stack(), next->stack_pointer = first_frame(next);
  return switch_stack(save, next->stack_pointer, next->result);
}

uint64_t suspend(ThreadState state) {
  Thread *self = running.thread;
  self->state = state;
  warp_has_waiters |= state == AT_WARP_OPERATION;
  has_yielded |= state == READY;
  Thread *next = next_thread();
  return next == self ? self->result : switch_to(next, &self->stack_pointer);
}

static void prepare_threads(const Launch *launch) {
  unsigned number = 0;
  for (unsigned z = 0; z < launch->block[2]; z++)
    for (unsigned y = 0; y < launch->block[1]; y++)
      for (unsigned x = 0; x < launch->block[0]; x++, number++) {
        Thread *thread = &running.threads[number];
        thread->number = number, thread->stack = NULL, thread->call_site = NO_SITE;
        thread->id[0] = x, thread->id[1] = y, thread->id[2] = z;
      }
  running.thread_count = number;
  for (free_count = 0; free_count < stacks_made; free_count++)
    free_stacks[free_count] = stacks + (size_t)(stacks_made - 1 - free_count) * STACK_SIZE;
  warp_has_waiters = has_yielded = false;
}

void run_launch(Work *work) {
  const Launch *launch = running.launch = (Launch *)work;
  CUmodule module = launch->function->module;
  running.context = module->context, running.sites = module->sites;
  reset_shared_memory();
  module->dynamic_shared->size = launch->dynamic_shared;
  fill_with_garbage(module->dynamic_shared->storage, launch->dynamic_shared);
  prepare_threads(launch);
  order_new_launch();
  blocks = new_order((uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2]);
  start_block(), start_round(), start_warp();

  fenv_t host_environment; /* A kernel sets no flag of the host's, and traps on none. */
  fegetenv(&host_environment);
  fesetenv(FE_DFL_ENV);
  use_signal_stack();
  runs_kernel = true;
  switch_to(next_thread(), &host_stack_pointer);
  runs_kernel = false;
  fesetenv(&host_environment);

  if (settings.report) count_launch(launch, take_sectors());
  running.launch = NULL;
}

EXPORT void sim_trap(void) {
  running.context->error = CUDA_ERROR_LAUNCH_FAILED;
  leave_for(host_stack_pointer, 0);
}

EXPORT void sim_nvvm_exit(void) {
  exit_thread();
  __asm__ volatile("mov %0, %%rsp; call *%1"
                   :
                   : "r"(running.thread->stack + STACK_SIZE), "r"(run_threads)
                   : "memory");
}

EXPORT void sim_nvvm_nanosleep(void) { suspend(READY); }

/* Comes before each atomic or volatile read. A thread that makes many may be waiting for another.
 */
EXPORT void sim_poll(void) {
  static uint64_t turn;
  static unsigned polls;
  if (turn != running.turn) turn = running.turn, polls = 0;
  if (++polls > 1000) suspend(READY);
}

#define REGISTER(name, value) \
  EXPORT unsigned sim_nvvm_read_ptx_sreg_##name(void) { return value; }
#define REGISTERS(axis, i) \
  REGISTER(tid_##axis, running.thread->id[i]) \
  REGISTER(ntid_##axis, running.launch->block[i]) \
  REGISTER(ctaid_##axis, running.block_id[i]) \
  REGISTER(nctaid_##axis, running.launch->grid[i])
REGISTERS(x, 0)
REGISTERS(y, 1)
REGISTERS(z, 2)
#define LANE (running.thread->number % WARP_SIZE)
REGISTER(warpsize, WARP_SIZE)
REGISTER(warpid, running.thread->number / WARP_SIZE)
REGISTER(laneid, LANE)
REGISTER(lanemask_eq, 1u << LANE)
REGISTER(lanemask_lt, (1u << LANE) - 1)
REGISTER(lanemask_le, (2u << LANE) - 1)
REGISTER(lanemask_ge, -(1u << LANE))
REGISTER(lanemask_gt, -(2u << LANE))
REGISTER(dynamic_smem_size, running.launch->dynamic_shared)

EXPORT uint64_t sim_nvvm_read_ptx_sreg_globaltimer(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ull + now.tv_nsec;
}
EXPORT uint64_t sim_nvvm_read_ptx_sreg_clock64(void) {
  return sim_nvvm_read_ptx_sreg_globaltimer();
}
REGISTER(clock, (unsigned)sim_nvvm_read_ptx_sreg_globaltimer())
