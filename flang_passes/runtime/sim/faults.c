/* Reporting what the program did wrong, and stopping it. */
#include "kernel.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <stdarg.h>
#include <ucontext.h>
#include <unistd.h>

enum { FAULT_STATUS = 70, SECONDS_TO_EXIT = 2, MAX_FRAMES = 32, SIGNAL_STACK_SIZE = 256 << 10 };

static void exit_at_once(int signal UNUSED) { _exit(FAULT_STATUS); }

/* Fortran writes its buffered output in an exit handler, so those run. One may wait for a lock that
   this thread holds, and so they get only a short time. */
_Noreturn void stop_program(void) {
  signal(SIGALRM, exit_at_once);
  alarm(SECONDS_TO_EXIT);
  exit(FAULT_STATUS);
}

static void print_line(const char *severity, const char *format, va_list arguments) {
  fprintf(stderr, "%s: ", severity);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
}
#define PRINT_LINE(severity, format) \
  do { \
    va_list arguments; \
    va_start(arguments, format); \
    print_line(severity, format, arguments); \
    va_end(arguments); \
  } while (0)

_Noreturn void fail(const char *format, ...) {
  PRINT_LINE("flang-py-sim: error", format);
  stop_program();
}

void *allocate_zeroed(size_t size) { return calloc(1, size ?: 1) ?: (fail("out of memory"), NULL); }
void *reallocate(void *old, size_t size) {
  return realloc(old, size) ?: (fail("out of memory"), NULL);
}

const char *describe_thread(unsigned number) {
  static char text[64];
  const unsigned *id = running.threads[number].id;
  snprintf(text, sizeof text, "thread (%u, %u, %u)", id[0] + 1, id[1] + 1, id[2] + 1);
  return text;
}

static void note_running_thread(void) {
  const unsigned *id = running.block_id;
  fprintf(stderr, "flang-py-sim: note: in %s of block (%u, %u, %u) of kernel %s, on device %d\n",
          describe_thread(running.thread->number), id[0] + 1, id[1] + 1, id[2] + 1,
          running.launch->function->entry->name, running.context->device);
}

EXPORT void sim_note_call(SiteNumber site) { running.thread->call_site = site; }

static const SiteEntry *site_entry(SiteNumber site) {
  return &running.launch->function->module->tables->sites[site];
}

static bool print_location(SiteNumber site) {
  const SiteEntry *entry = site_entry(site);
  if (entry->line) fprintf(stderr, "%s:%zu: ", entry->file, entry->line);
  else fputs("flang-py-sim: ", stderr);
  return entry->line;
}

static void suggest_debug_lines(void) {
  fputs("flang-py-sim: note: build with -g to see source lines\n", stderr);
}

void error_at(SiteNumber site, const char *format, ...) {
  SiteNumber call = running.thread->call_site;
  bool has_line = print_location(site_entry(site)->line || call == NO_SITE ? site : call);
  PRINT_LINE("error", format);
  note_running_thread();
  if (!has_line) suggest_debug_lines();
}

void note_at(SiteNumber site, const char *format, ...) {
  print_location(site);
  PRINT_LINE("note", format);
}

EXPORT void sim_unsupported(const char *name, SiteNumber site) {
  FAULT(site, "the simulator cannot run %s", name);
}

/* "file:line" of the host's instruction, in memory that is not freed. NULL if it is not Fortran's.
 */
static char *fortran_line_of(const char *instruction) {
  Dl_info info;
  struct link_map *object;
  if (!dladdr1(instruction, &info, (void **)&object, RTLD_DL_LINKMAP)) return NULL;
  char program[64], address[32];
  snprintf(program, sizeof program, "/proc/%d/exe", getpid());
  snprintf(address, sizeof address, "%#lx", (unsigned long)instruction - object->l_addr);
  const char *command[] = {settings.symbolizer,
                           "--output-style=GNU",
                           "--functions=none",
                           "--no-debuginfod",
                           "--no-inlines",
                           "--obj",
                           *object->l_name ? object->l_name : program,
                           address,
                           NULL};
  char *line = ""; /* The last, as warnings may come first. */
  for (char *rest = run_helper(command, "", 0); rest && *rest;) line = strsep(&rest, "\n");
  char *discriminator = strstr(line, " (discriminator");
  if (discriminator) *discriminator = '\0';
  const char *suffix = strrchr(line, '.'), *number = strrchr(line, ':');
  bool is_fortran = suffix && (!strncasecmp(suffix, ".f", 2) || !strncasecmp(suffix, ".cuf", 4));
  return is_fortran && number && atoi(number + 1) > 0 ? line : NULL;
}

/* The fault may be in memcpy or in Flang's runtime, so this looks at the callers too. */
static const char *host_location(const char *instruction) {
  void *frames[MAX_FRAMES];
  int count = backtrace(frames, MAX_FRAMES), i = 0;
  while (i < count && frames[i] != instruction) i++;
  const char *line = fortran_line_of(instruction);
  while (!line && ++i < count) line = fortran_line_of((char *)frames[i] - 1);
  return line;
}

static _Noreturn void report_host_access(const Allocation *memory, const char *address,
                                         const ucontext_t *context) {
  enum { WRITE_FAULT = 2 };
  const greg_t *registers = context->uc_mcontext.gregs;
  const char *location = host_location((const char *)registers[REG_RIP]);
  const char *problem = !host_can_use(memory) ? "device memory used on the host"
                        : memory->is_freed    ? "use after free"
                                              : "out of bounds";
  fprintf(stderr, "%s: error: %s: the host %s offset %td of %s\n", location ?: "flang-py-sim",
          problem, registers[REG_ERR] & WRITE_FAULT ? "writes" : "reads", address - memory->start,
          describe(memory));
  if (!location) suggest_debug_lines();
  stop_program();
}

static _Noreturn void report_crash(int signal, const char *address) {
  const char *problem = signal == SIGFPE   ? "divides an integer by zero"
                        : signal == SIGILL ? "reaches code that the compiler took to be unreachable"
                        : is_on_a_thread_stack(address) ? "overflows its stack"
                                                        : "uses an invalid address";
  fprintf(stderr, "flang-py-sim: error: the kernel %s\n", problem);
  note_running_thread();
  if (!settings.checks)
    fputs("flang-py-sim: note: run without --no-checks to learn more\n", stderr);
  stop_program();
}

static struct sigaction earlier_actions[NSIG];

static void on_signal(int signal, siginfo_t *info, void *context) {
  bool is_from_processor = info->si_code > 0;
  if (is_from_processor && is_in_kernel()) report_crash(signal, info->si_addr);
  if (is_from_processor && signal == SIGSEGV) {
    Allocation *memory = is_reserved_address(info->si_addr) ? allocation_near(info->si_addr)
                                                            : allocation_at(info->si_addr);
    if (memory) report_host_access(memory, info->si_addr, context);
  }
  /* Not ours. The instruction faults again, as it would have without us. */
  sigaction(signal, &earlier_actions[signal], NULL);
  if (!is_from_processor) raise(signal);
}

void catch_signals(void) {
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
    sigaction(signals[i], &action, &earlier_actions[signals[i]]);
}

/* So that the overflow of a thread's stack can be reported. */
void use_signal_stack(void) {
  static _Thread_local bool is_done;
  stack_t stack;
  if (!is_done && !sigaltstack(NULL, &stack) && stack.ss_flags & SS_DISABLE)
    sigaltstack(
        &(stack_t){.ss_sp = allocate_zeroed(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE},
        NULL);
  is_done = true;
}
