/* The objects behind the handles of the driver API. */
#pragma once
#include "allocations.h"

#define TRY(call) \
  do { \
    CUresult result_ = (call); \
    if (result_) return result_; \
  } while (0)
#define REQUIRE(condition, error) TRY((condition) ? CUDA_SUCCESS : CUDA_ERROR_##error)

/* Starts each function of the API: holds the driver's one lock until the function returns. */
typedef enum { NEEDS_NOTHING, NEEDS_INIT, NEEDS_CONTEXT } Needs;
#define ENTER(needs) \
  TRY(lock_driver()); \
  __attribute__((cleanup(unlock_driver))) UNUSED char lock_; \
  TRY(check_state(needs))
CUresult lock_driver(void);
void unlock_driver(char *unused);
CUresult check_state(Needs needs);

/* The first field of each object says what it is. Objects are never freed, so stale handles show.
 */
typedef enum { DESTROYED, A_STREAM = 0x51d0a001, AN_EVENT, A_MODULE, A_FUNCTION } Tag;
#define REQUIRE_HANDLE(handle, kind) REQUIRE((handle) && (handle)->tag == (kind), INVALID_HANDLE)

#define DEVICE_MEMORY_SIZE ((size_t)16 << 30)

/* contexts.c. A device has its primary context, and no other. */
struct CUctx_st {
  CUdevice device;
  bool is_active;
  unsigned references, flags;
  CUresult error; /* Of a kernel. All later calls give it too. */
  size_t limits[CU_LIMIT_MAX];
  bool has_used_heap, can_access[MAX_DEVICES];
  CUstream null_stream;
  CUmodule modules;
};
extern _Thread_local CUcontext current_context;
CUresult check_device(CUdevice device);
CUresult check_context(CUcontext context);

/* devices.c */
int device_attribute(CUdevice_attribute attribute);

/* streams.c. Work is the first field of a larger struct from malloc, and is freed once it has run.
 */
typedef struct Work {
  void (*run)(struct Work *);
  struct Work *next;
  const char *host_start, *host_end; /* The pageable memory that it writes */
} Work;

struct CUstream_st {
  Tag tag;
  CUcontext context;
  unsigned flags;
  Work *first, *last;
  uint64_t queued, done; /* Counts of work */
  CUstream next_busy;
  bool is_listed_busy, was_polled;
};
CUstream new_stream(CUcontext context, unsigned flags);
CUresult resolve_stream(CUstream *stream);
void enqueue(CUstream stream, Work *work);
void enqueue_wait(CUstream stream, CUstream other, uint64_t count);
void run_until(CUstream stream, uint64_t count);
CUresult poll_until(CUstream stream, uint64_t count);
CUresult finish_stream(CUstream stream);
/* Of all contexts, if it is NULL. */
void finish_context(CUcontext context);
void finish_at_exit(void);
bool is_written_by_queued_work(const char *start, const char *end);

/* images.c */
typedef struct {
  const char *cubin; /* NULL if the device would compile the PTX */
  const char *bitcode;
  size_t bitcode_size;
} Image;
typedef struct {
  unsigned registers, shared_size, local_size;
} Resources;
CUresult read_image(const void *fatbin, Image *image);
bool image_has_symbol(const Image *image, const char *name);
Resources kernel_resources(const Image *image, const char *name);

/* modules.c. tools/sim/translate.py writes these tables into the library that it makes of a module.
 */
typedef struct {
  const char *file;
  size_t line, alignment, address_space;
} SiteEntry;
typedef struct {
  size_t offset, size;
} ParameterEntry;
typedef struct {
  const char *name;
  void (*run)(const char *parameters);
  size_t max_threads, uses_heap, parameter_count;
  const ParameterEntry *parameters;
} KernelEntry;
typedef struct {
  const char *name;
  char *address;
  size_t size, address_space, is_constant, has_own_pages;
} VariableEntry;
typedef struct {
  size_t site_count;
  const SiteEntry *sites;
  size_t kernel_count;
  const KernelEntry *kernels;
  size_t variable_count;
  const VariableEntry *variables;
  char *dynamic_shared;
} ModuleTables;

struct CUmod_st {
  Tag tag;
  CUcontext context;
  Image image;
  const ModuleTables *tables;
  struct Site *sites;
  CUfunction functions;
  Allocation *dynamic_shared;
  CUmodule next;
};
struct CUfunc_st {
  Tag tag;
  CUmodule module;
  const KernelEntry *entry;
  Resources resources;
  int max_dynamic_shared, carveout;
};
void unload_modules(CUcontext context);

/* functions.c */
unsigned threads_that_fit(CUfunction function);

/* report.c */
typedef enum { TO_DEVICE, TO_HOST, ON_DEVICE, ON_HOST, DIRECTIONS } Direction;
void count_copy(Direction direction, size_t size);
void count_allocation(size_t size);
void print_report(void);
