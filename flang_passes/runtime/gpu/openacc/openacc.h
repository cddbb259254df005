/* OpenACC on the layer of gpu.h, whose rule about the lock holds here too. */
#pragma once

#include "../gpu.h"

/* As in openacc_lib.h. */
enum { ASYNC_NOVAL = -1, ASYNC_SYNC = -2, ASYNC_DEFAULT = -3 };
enum {
  DEVICE_DEFAULT = 1,
  DEVICE_HOST = 2,
  DEVICE_NOT_HOST = 3,
  DEVICE_NVIDIA = 4,
  DEVICE_CURRENT = 10,
};
/* In the place of a device's number. */
enum { CURRENT_DEVICE = -1 };

/* As `MapFlags` of the passes. */
enum {
  MAP_TO = 0x1,
  MAP_FROM = 0x2,
  MAP_DELETE = 0x8,
  MAP_PTR_AND_OBJ = 0x10,
  MAP_PRIVATE = 0x80,
  MAP_LITERAL = 0x100,
  MAP_IMPLICIT = 0x200,
  MAP_DEVPTR = 0x400,
  MAP_MANAGED_DEVPTR = 0x800,
  MAP_NO_CREATE = 0x2000,
  MAP_INIT_ZERO = 0x20000,
  MAP_IF_PRESENT = 0x80000,
  MAP_PRESENT = 0x100000,
  MAP_DESCRIPTOR = 0x200000,
  MAP_ATTACH = 0x800000,
  MAP_DETACH = 0x1000000,
};

/* A variable of a data clause, as the compiler gives it. backends/gpu/host/maps.py writes these. */
typedef struct {
  int64_t flags;
  const char *name;
  void *address; /* With `size`, for a variable without a descriptor. Null if it is absent. */
  int64_t size;  /* Negative if it is unknown. */
  const Descriptor *descriptor;
  const int64_t *bounds; /* Of a section, as `fpy_layout_of` takes them. */
  Descriptor *pointer;   /* The pointer or allocatable that is to be attached. */
} Map;

/* A pointer on the device that has the device's address of its target. */
typedef struct {
  uintptr_t pointer; /* The host's descriptor. */
  int64_t count;
  Descriptor *value; /* What the device has. */
} Attachment;

/* Data that is present. Its copy has the same gaps as the host's data. */
typedef struct {
  Layout layout;
  uintptr_t offset; /* From the host's address to the device's. */
  int64_t structured, dynamic;
  bool owns_memory, is_mapped_by_user;
  bool is_new;     /* The directive at hand has made it. */
  bool is_removed; /* It is out of the table, and lives on only for the constructs that hold it. */
  Attachment *attachments; /* By ascending address. */
  size_t attachment_count;
  const void *creator; /* The host thread. */
  Fence creation;
  Fence *uses; /* The last on each stream. */
  size_t use_count;
} Entry;

typedef struct {
  Entry **items; /* By ascending address. */
  size_t count;
} Entries;

typedef struct {
  int64_t number;
  Stream *stream;
} Queue;

/* What OpenACC keeps for one device. */
typedef struct {
  Device *device;
  Entries contiguous, strided; /* Those with gaps may lie among each other. */
  Queue *queues;
  size_t queue_count;
  CUdeviceptr *globals; /* The device's address of each registered global, or zero. */
  size_t global_count;
  struct Allocation *allocations;
} Accelerator;

/* A `Map` while it is in force. */
typedef struct {
  int64_t flags;
  const char *name;
  char *base; /* Of the whole variable. */
  Layout layout;
  bool is_section, has_unknown_size, has_descriptor, is_attached, had_dynamic_count;
  Descriptor *pointer;
  Entry *entry;
  uintptr_t offset;
  CUdeviceptr private_copy;
  Descriptor descriptor;         /* With the device's address, once the clause is entered. */
  CUdeviceptr device_descriptor; /* Under MAP_DESCRIPTOR. */
  bool owns_device_descriptor;
} Clause;

/* The clauses of one directive, and where its work goes. */
typedef struct {
  Accelerator *accelerator;
  Stream *stream;
  Clause *clauses;
  size_t count;
} Directive;

/* accelerators.c */

bool fpy_acc_is_gpu(int64_t device_type);
int fpy_acc_device_type(void);
int fpy_acc_device_number(void);
/* Makes no context. */
Accelerator *fpy_acc_accelerator(int64_t number);
/* The same, but active and with its `declare` variables up to date. */
Accelerator *fpy_acc_activate(int64_t number);

/* queues.c */

int64_t fpy_acc_default_queue(void);
/* The accelerator must be active. */
Stream *fpy_acc_stream(Accelerator *accelerator, int64_t queue);
/* A queue number that stands for a stream of the current device that is not OpenACC's. */
int64_t fpy_acc_queue_for(Stream *stream);
/* Waits for the work of a directive that has no queue. */
void fpy_acc_finish(Stream *stream);
/* Of all queues, if `queues` is null. */
bool fpy_acc_are_idle(int64_t device_number, const int64_t *queues, int64_t count);

/* table.c */

Entry *fpy_acc_covering(Accelerator *accelerator, const Layout *layout);
Entry *fpy_acc_overlapping(Accelerator *accelerator, const Layout *layout);
Entry *fpy_acc_at_device_address(Accelerator *accelerator, CUdeviceptr address);
/* With both counts at zero. Allocates the copy, unless `storage` gives its address. */
Entry *fpy_acc_add(Accelerator *accelerator, Stream *stream, const Layout *layout,
                   CUdeviceptr storage, const char *name);
void fpy_acc_note_use(Entry *entry, Stream *stream);
/* Puts the stream's later work after all uses of an entry that is about to be removed. */
void fpy_acc_follow_uses(Entry *entry, Stream *stream);
/* Puts it after the first copy to the device, if another host thread has asked for that. */
void fpy_acc_follow_creation(Entry *entry, Stream *stream);
/* Frees the copy. The entry is freed too, unless its structured count says that it is held. */
void fpy_acc_remove(Accelerator *accelerator, Stream *stream, Entry *entry);
/* Drops one hold on an entry that was removed. */
void fpy_acc_let_go(Entry *entry);

/* attachments.c */

/* A copy of a descriptor for the device, whose data lies `offset` after the host's. */
void fpy_acc_translate(Accelerator *accelerator, Descriptor *descriptor, uintptr_t offset);
/* False, with nothing done, if the pointer itself is not present. */
bool fpy_acc_attach(Accelerator *accelerator, Stream *stream, Descriptor *pointer,
                    uintptr_t offset);
void fpy_acc_detach(Accelerator *accelerator, Stream *stream, Descriptor *pointer, bool finalize);
/* Copies a part of an entry, but for attached pointers: each side keeps its own addresses. */
void fpy_acc_transfer(Stream *stream, Direction direction, Entry *entry, const Layout *part);

/* clauses.c */

typedef enum { STRUCTURED, DYNAMIC } Counter;

void fpy_acc_read_map(Clause *clause, const Map *map);
void fpy_acc_enter(Directive *directive, Counter counter);
void fpy_acc_leave(Directive *directive, Counter counter);
void fpy_acc_update(Directive *directive);
/* Finds the device's addresses, and changes no count. */
void fpy_acc_look_up(Directive *directive);

/* declare.c */

void fpy_acc_refresh_globals(Accelerator *accelerator);
/* Where device code expects a part of a global to be. Zero for other data. */
CUdeviceptr fpy_acc_global_storage(Accelerator *accelerator, const Layout *layout);
/* The clauses that a kernel needs for globals without `declare`. If `clauses` is null, how many. */
size_t fpy_acc_undeclared_globals(Accelerator *accelerator, Clause *clauses);
/* Ends the copy that an `allocate` of a `declare` variable has made, if there is one. */
bool fpy_acc_end_allocation(Accelerator *accelerator, const Descriptor *variable, bool copy_out);
/* For a shutdown, after which the table is empty. */
void fpy_acc_forget_globals(Accelerator *accelerator);

/* The entry points, which take the lock. docs/gpu-runtime.md describes them. */

typedef enum { NO_CONSTRUCT, DATA, COMPUTE, HOST_DATA, DECLARE } ConstructKind;
typedef struct Construct Construct;

Construct *__tgt_acc_data_begin(const char *position, int64_t kind, int64_t count, const Map *maps,
                                int64_t queue);
void __tgt_acc_data_end(const char *position, Construct *construct);
void *__tgt_acc_get_address(Construct *construct, int64_t clause);
Descriptor *__tgt_acc_get_descriptor(Construct *construct, int64_t clause);
void __tgt_acc_kernel(const char *position, Construct *construct, const void *image,
                      const char *name, const int64_t sizes[6], int64_t count, int64_t *arguments);
void __tgt_acc_data_enter(const char *position, int64_t count, const Map *maps, int64_t queue);
void __tgt_acc_data_exit(const char *position, int64_t count, const Map *maps, int64_t queue);
void __tgt_acc_data_update(const char *position, int64_t count, const Map *maps, int64_t queue);
void __tgt_acc_wait(const char *position, int64_t device_number, int64_t count,
                    const int64_t *queues, int64_t queue);
void __tgt_acc_declare(const void *image, const char *symbol, const Map *map, int64_t is_used);
void __tgt_acc_declare_allocated(const char *position, int64_t count, const Map *maps);
void __tgt_acc_declare_deallocated(const char *position, int64_t count, const Map *maps);
void __tgt_acc_init(const char *position, int64_t device_type, int64_t device_number);
void __tgt_acc_shutdown(const char *position, int64_t device_type, int64_t device_number);
void __tgt_acc_set_device_type(const char *position, int64_t device_type);
void __tgt_acc_set_device_num(const char *position, int64_t device_type, int64_t device_number);
void __tgt_acc_set_default_async(const char *position, int64_t queue);
