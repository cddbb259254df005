/* All memory that a kernel may touch, apart from its threads' stacks. */
#pragma once
#include "common.h"

typedef enum { DEVICE, HEAP, VARIABLE, CONSTANT, SHARED, MANAGED, PINNED, REGISTERED } MemoryKind;

/* With checks, `start` of device memory is an address at which nothing can be read, so that the
   host faults there. The bytes are at `storage`, to which each access of a kernel is redirected. */
typedef struct Allocation {
  char *start, *storage;
  size_t size;
  size_t open_size;   /* `size`, or 0 if the next access must look the allocation up again */
  struct Cell *cells; /* The latest accesses to each 1 << cell_shift bytes */
  unsigned cell_shift;
  MemoryKind kind;
  CUcontext context;
  bool is_freed;
  bool is_retired; /* Freed by the program, and kept by its runtime for reuse */
  unsigned pending_marks;
  char *name;
  struct Allocation *next; /* In the list of unused records, or of shared memory in use */
} Allocation;

static inline bool host_can_use(const Allocation *memory) { return memory->kind >= MANAGED; }

void reserve_addresses(void);
bool is_reserved_address(const void *address);

/* New memory, full of garbage. NULL if there is no room. */
Allocation *allocate(MemoryKind kind, CUcontext context, size_t size);
/* Memory that exists already. */
Allocation *adopt(MemoryKind kind, CUcontext context, char *start, size_t size);
void release(Allocation *memory);
void release_all_of(CUcontext context);
size_t bytes_in_use(CUcontext context, MemoryKind kind);

/* The allocation that holds the address, even if it is freed. */
Allocation *allocation_at(const void *address);
Allocation *live_allocation_at(const void *address);
/* The allocation that a stray address was probably meant for. NULL for an address of the host. */
Allocation *allocation_near(const void *address);

void set_name(Allocation *memory, const char *name);
/* For a message: "'a' (400 bytes of device memory)". The next call overwrites it. */
const char *describe(const Allocation *memory);

/* Four bytes of garbage are a NaN, and so are eight. */
#define GARBAGE 0xfffa5a5afffa5a5aull
void fill_with_garbage(char *bytes, size_t size);
