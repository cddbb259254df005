/* Device, managed and pinned data. Flang's own ALLOCATE and DEALLOCATE do the Fortran part, and call
   the allocator that the descriptor names. */
#include "cuda_fortran.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  void *(*allocate)(size_t bytes, int64_t *stream);
  void (*free)(void *address);
} Allocator;

/* Flang's runtime. The registry has only a C++ interface. */
extern char allocators[] __asm__("_ZN7Fortran7runtime17allocatorRegistryE");
void register_allocator(void *registry, int place, Allocator allocator) __asm__(
    "_ZN7Fortran7runtime17AllocatorRegistry8RegisterEiNS0_11Allocator_tE");
typedef void *Copier(void *to, const void *from, size_t bytes);
int _FortranAAllocatableAllocate(Descriptor *, int64_t *stream, bool has_stat,
                                 const Descriptor *message, const char *file, int line, Copier *);
int _FortranAPointerAllocate(Descriptor *, bool has_stat, const Descriptor *message,
                             const char *file, int line, Copier *);
int _FortranAAllocatableDeallocate(Descriptor *, bool has_stat, const Descriptor *message,
                                   const char *file, int line);
void _FortranAInitialize(const Descriptor *, const char *file, int line);

void _FortranACUFSyncGlobalDescriptor(void *host, const char *file, int line);

void *fpy_cuf_allocate(Memory memory, size_t bytes) {
  Device *device = fpy_cuf_activate();
  CUdeviceptr address = 0;
  void *host = NULL;
  CUresult result;
  bytes = bytes ? bytes : 1; /* An array without elements is allocated too. */
  if (memory == DEVICE)
    result = fpy_try_allocate(device, &address, bytes);
  else if (memory == PINNED)
    result = CU_TRY(cuMemHostAlloc, &host, bytes,
                    CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
  else
    result = CU_TRY(cuMemAllocManaged, &address, bytes, CU_MEM_ATTACH_GLOBAL);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    fpy_cuf_note_error(result);
    return NULL;
  }
  if (result != CUDA_SUCCESS)
    fpy_show_kernel_output(device);
  fpy_check(result, "an allocation, or work on the GPU before it,");
  return memory == PINNED ? host : (void *)address;
}

void *fpy_cuf_allocate_or_fail(Memory memory, size_t bytes) {
  void *address = fpy_cuf_allocate(memory, bytes);
  if (!address)
    fpy_fail("GPU %d has no room for %zu bytes", fpy_current_device_number(), bytes);
  return address;
}

/* After a kernel's fault all memory is lost anyway, and the program may have dealt with the error. */
void fpy_cuf_free(Memory memory, void *address) {
  fpy_cuf_activate();
  fpy_cuf_forget_variable(address);
  if (fpy_cuf_note_error(fpy_cuf_synchronize()))
    return;
  if (memory == PINNED)
    CU(cuMemFreeHost, address);
  else
    CU(cuMemFree, (CUdeviceptr)address);
}

#define ALLOCATOR(memory)                                                                          \
  static void *allocate_##memory(size_t bytes, int64_t *stream) {                                  \
    (void)stream;                                                                                  \
    fpy_lock(NULL);                                                                                \
    void *address = fpy_cuf_allocate(memory, bytes);                                               \
    fpy_unlock();                                                                                  \
    return address;                                                                                \
  }                                                                                                \
  static void free_##memory(void *address) {                                                       \
    fpy_lock(NULL);                                                                                \
    fpy_cuf_free(memory, address);                                                                 \
    fpy_unlock();                                                                                  \
  }
ALLOCATOR(PINNED)
ALLOCATOR(DEVICE)
ALLOCATOR(MANAGED)

void _FortranACUFRegisterAllocator(void) {
  register_allocator(allocators, PINNED, (Allocator){allocate_PINNED, free_PINNED});
  register_allocator(allocators, DEVICE, (Allocator){allocate_DEVICE, free_DEVICE});
  register_allocator(allocators, MANAGED, (Allocator){allocate_MANAGED, free_MANAGED});
  register_allocator(allocators, UNIFIED, (Allocator){allocate_MANAGED, free_MANAGED});
}

/* A main program calls this first. A context would be too early for its cudaSetDevice. */
void _FortranACUFInit(void) {}

/* Local variables. `kind` is one of Flang's kMemType constants. */

enum { MANAGED_KIND = 1 };
static const Memory MEMORY_OF_KIND[] = {DEVICE, MANAGED, UNIFIED, PINNED};

void *flang_py_cuf_allocate(size_t bytes, unsigned kind, const char *file, int line) {
  fpy_cuf_lock(file, line);
  void *address = fpy_cuf_allocate_or_fail(MEMORY_OF_KIND[kind], bytes);
  fpy_unlock();
  return address;
}

void *flang_py_cuf_allocate_descriptor(size_t bytes, const char *file, int line) {
  return flang_py_cuf_allocate(bytes, MANAGED_KIND, file, line);
}

__typeof__(flang_py_cuf_allocate) _FortranACUFMemAlloc
    __attribute__((alias("flang_py_cuf_allocate")));
__typeof__(flang_py_cuf_allocate_descriptor) _FortranACUFAllocDescriptor
    __attribute__((alias("flang_py_cuf_allocate_descriptor")));

void _FortranACUFMemFree(void *address, unsigned kind, const char *file, int line) {
  fpy_cuf_lock(file, line);
  fpy_cuf_free(MEMORY_OF_KIND[kind], address);
  fpy_unlock();
}

void _FortranACUFFreeDescriptor(void *address, const char *file, int line) {
  _FortranACUFMemFree(address, MANAGED_KIND, file, line);
}

static void assign(const Descriptor *to, const Descriptor *from, const char *file, int line) {
  fpy_cuf_lock(file, line);
  fpy_cuf_assign(to, from);
  fpy_unlock();
}

/* Gives device data the default values of its derived type, from one element on the host. */
void flang_py_cuf_initialize(const Descriptor *variable, const char *file, int line) {
  Descriptor element = {0};
  memcpy(&element, variable, offsetof(Descriptor, dimensions));
  element.rank = 0;
  element.base = fpy_calloc(variable->element_size + 1);
  memcpy(element.dimensions, (const char *)variable + addendum_offset(variable),
         descriptor_size(variable) - addendum_offset(variable));
  _FortranAInitialize(&element, file, line);
  assign(variable, &element, file, line);
  free(element.base);
}

/* Allocatables and pointers. */

/* The actual argument's memory counts, where a dummy argument names another. */
void flang_py_cuf_choose_allocator(Descriptor *variable, int memory) {
  bool is_allocated = variable->attribute == ATTRIBUTE_ALLOCATABLE && variable->base;
  if (memory_of(variable) == PAGEABLE && !is_allocated)
    set_memory(variable, memory);
}

#define STATUS bool has_stat, const Descriptor *message, const char *file, int line
#define PASS_STATUS has_stat, message, file, line

static int allocate_variable(Descriptor *variable, bool *pinned, STATUS) {
  /* Without its type's description, Flang's runtime does not write the default values. */
  const void **type = (const void **)((char *)variable + addendum_offset(variable));
  const void *hidden = has_addendum(variable) && memory_of(variable) == DEVICE ? *type : NULL;
  if (hidden)
    *type = NULL;
  int status = variable->attribute == ATTRIBUTE_POINTER
                   ? _FortranAPointerAllocate(variable, PASS_STATUS, memcpy)
                   : _FortranAAllocatableAllocate(variable, NULL, PASS_STATUS, memcpy);
  if (hidden)
    *type = hidden;
  if (hidden && !status)
    flang_py_cuf_initialize(variable, file, line);
  if (pinned) /* It is a default logical. */
    *(int32_t *)pinned = !status && memory_of(variable) == PINNED;
  return status;
}

static int allocate(Descriptor *variable, const Descriptor *source, bool is_global, bool *pinned,
                    STATUS) {
  int status = allocate_variable(variable, pinned, PASS_STATUS);
  if (source && !status)
    assign(variable, source, file, line);
  if (is_global)
    _FortranACUFSyncGlobalDescriptor(variable, file, line);
  return status;
}

/* Memory is not allocated in the order of a stream. */
#define ENTRY_POINTS(entity, sync, is_global)                                                      \
  int _FortranACUF##entity##Allocate##sync(Descriptor *variable, int64_t *stream, bool *pinned,    \
                                           STATUS) {                                               \
    (void)stream;                                                                                  \
    return allocate(variable, NULL, is_global, pinned, PASS_STATUS);                               \
  }                                                                                                \
  int _FortranACUF##entity##AllocateSource##sync(Descriptor *variable, const Descriptor *source,   \
                                                 int64_t *stream, bool *pinned, STATUS) {          \
    (void)stream;                                                                                  \
    return allocate(variable, source, is_global, pinned, PASS_STATUS);                             \
  }
ENTRY_POINTS(Allocatable, , false)
ENTRY_POINTS(Allocatable, Sync, true)
ENTRY_POINTS(Pointer, , false)
ENTRY_POINTS(Pointer, Sync, true)

int _FortranACUFAllocatableDeallocate(Descriptor *variable, STATUS) {
  int status = _FortranAAllocatableDeallocate(variable, PASS_STATUS);
  _FortranACUFSyncGlobalDescriptor(variable, file, line);
  return status;
}

/* Assignments to a whole allocatable or pointer. */

static bool must_reallocate(const Descriptor *to, const Descriptor *from) {
  if (to->attribute != ATTRIBUTE_ALLOCATABLE || to->rank != from->rank)
    return false;
  for (int at = 0; to->base && at < to->rank; at++)
    if (to->dimensions[at].extent != from->dimensions[at].extent)
      return true;
  return !to->base;
}

static void assign_whole(Descriptor *to, const Descriptor *from, size_t element_size,
                         const char *file, int line) {
  Descriptor old = {0};
  bool has_other_length = to->base && to->element_size != element_size;
  if (from->base && (has_other_length || must_reallocate(to, from))) {
    memcpy(&old, to, descriptor_size(to));
    to->base = NULL;
    to->element_size = element_size;
    memcpy(to->dimensions, from->dimensions, from->rank * sizeof(Dimension));
    allocate_variable(to, NULL, false, NULL, file, line);
  }
  assign(to, from, file, line);
  if (old.base) /* Only now, since the source may be a part of it. */
    _FortranAAllocatableDeallocate(&old, false, NULL, file, line);
}

void _FortranACUFDataTransferDescDesc(Descriptor *to, const Descriptor *from, unsigned direction,
                                      const char *file, int line) {
  (void)direction;
  assign_whole(to, from, to->element_size, file, line);
}

/* To an allocatable of deferred length, which its descriptor does not show. */
void flang_py_cuf_assign_with_length(Descriptor *to, const Descriptor *from, unsigned direction,
                                     const char *file, int line) {
  (void)direction;
  assign_whole(to, from, from->element_size, file, line);
  _FortranACUFSyncGlobalDescriptor(to, file, line);
}

void _FortranACUFDataTransferGlobalDescDesc(Descriptor *to, const Descriptor *from,
                                            unsigned direction, const char *file, int line) {
  _FortranACUFDataTransferDescDesc(to, from, direction, file, line);
  _FortranACUFSyncGlobalDescriptor(to, file, line);
}

/* The source is a number, which allocates only a scalar. */
__typeof__(_FortranACUFDataTransferDescDesc) _FortranACUFDataTransferCstDesc
    __attribute__((alias("_FortranACUFDataTransferDescDesc")));

void _FortranACUFDataTransferDescDescNoRealloc(const Descriptor *to, const Descriptor *from,
                                               unsigned direction, const char *file, int line) {
  (void)direction;
  assign(to, from, file, line);
}
