/* What every file of the simulated driver uses. docs/simulator.md describes the whole. */
#pragma once

#pragma GCC visibility push(default) /* We export exactly what cuda.h declares, and EXPORT. */
#include <cuda.h>
#pragma GCC visibility pop

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define INTERNAL __attribute__((visibility("hidden"))) /* Such a variable is quicker to reach. */
#define PRINTF(position) __attribute__((format(printf, position, position + 1)))
#define UNUSED __attribute__((unused))
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

enum { MAX_DEVICES = 8, WARP_SIZE = 32, MAX_THREADS = 1024, MAX_WARPS = MAX_THREADS / WARP_SIZE };
enum { PAGE = 4096, MAX_DYNAMIC_SHARED = 227 << 10 };

/* The options of flang-py-sim, which it passes in the environment. */
typedef struct {
  bool checks, report;
  int devices, arch;
  uint64_t seed;
  const char *kernel_cache, *python, *symbolizer;
} Settings;
extern INTERNAL Settings settings;

static inline size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

/* faults.c */
_Noreturn void fail(const char *format, ...) PRINTF(1);
_Noreturn void stop_program(void);
void *allocate_zeroed(size_t size);
void *reallocate(void *old, size_t size);
void catch_signals(void);
void use_signal_stack(void);

/* helpers.c: runs a program on `input`, and gives all that it prints, which the caller frees. */
char *run_helper(const char *const *command, const void *input, size_t input_size);
