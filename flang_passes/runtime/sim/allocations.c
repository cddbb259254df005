/* The table of allocations. No address is given out twice, so that a use after freeing shows. */
#include "allocations.h"

#include <sys/mman.h>

#define RESERVED_SIZE ((size_t)1 << 44)
enum { ALIGNMENT = 256, GAP = 64 << 10, FREED_TO_REMEMBER = 1 << 16 };

static char *reserved;
static size_t reserved_used = GAP;
static Allocation **table; /* By address */
static size_t count, capacity, freed_count;
static Allocation *unused_records; /* Never given back: a kernel's sites may still point to them. */

static struct {
  CUcontext context;
  size_t bytes[REGISTERED + 1];
} usage[MAX_DEVICES];

static size_t *usage_of(CUcontext context, MemoryKind kind) {
  int i = 0;
  while (usage[i].context && usage[i].context != context) i++;
  usage[i].context = context;
  return &usage[i].bytes[kind];
}

size_t bytes_in_use(CUcontext context, MemoryKind kind) { return *usage_of(context, kind); }

void reserve_addresses(void) {
  reserved =
      mmap(NULL, RESERVED_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reserved == MAP_FAILED) fail("cannot reserve addresses for the device: is 'ulimit -v' set?");
}

bool is_reserved_address(const void *address) {
  return reserved && (uintptr_t)address - (uintptr_t)reserved < RESERVED_SIZE;
}

/* An overrun by up to the size itself meets no other allocation. */
static char *new_address(MemoryKind kind, size_t size) {
  size_t unit = kind == HEAP ? ALIGNMENT : GAP;
  size_t margin = round_up(size, unit), offset = round_up(reserved_used, unit) + margin;
  if (offset + 2 * margin > RESERVED_SIZE) return NULL;
  reserved_used = offset + 2 * margin;
  return reserved + offset;
}

/* The number of allocations that start at or before the address. */
static size_t position_after(const void *address) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if ((uintptr_t)table[middle]->start <= (uintptr_t)address) low = middle + 1;
    else high = middle;
  }
  return low;
}

Allocation *adopt(MemoryKind kind, CUcontext context, char *start, size_t size) {
  Allocation *memory = unused_records;
  if (memory) unused_records = memory->next;
  else memory = allocate_zeroed(sizeof *memory);
  *memory = (Allocation){
      .start = start, .storage = start, .size = size, .kind = kind, .context = context};

  if (count == capacity) table = reallocate(table, (capacity = 2 * capacity + 64) * sizeof *table);
  size_t position = position_after(start);
  memmove(table + position + 1, table + position, (count++ - position) * sizeof *table);
  *usage_of(context, kind) += size;
  return table[position] = memory;
}

Allocation *allocate(MemoryKind kind, CUcontext context, size_t size) {
  if (size > RESERVED_SIZE) return NULL;
  char *start, *storage;
  if (kind >= MANAGED) {
    start = storage = new_address(kind, size);
    if (!start || mprotect(start, size, PROT_READ | PROT_WRITE)) return NULL;
  } else {
    storage = aligned_alloc(ALIGNMENT, round_up(size, ALIGNMENT));
    start = settings.checks ? new_address(kind, size) : storage;
    if (!storage || !start) return free(storage), NULL;
  }
  fill_with_garbage(storage, size);
  Allocation *memory = adopt(kind, context, start, size);
  memory->storage = storage;
  return memory;
}

static void recycle(Allocation *memory) {
  set_name(memory, NULL);
  memory->next = unused_records;
  unused_records = memory;
}

static void forget_freed(void) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (table[i]->is_freed) recycle(table[i]);
    else table[kept++] = table[i];
  count = kept, freed_count = 0;
}

void release(Allocation *memory) {
  if (freed_count > FREED_TO_REMEMBER) forget_freed();
  if (memory->kind == MANAGED || memory->kind == PINNED)
    mmap(memory->start, memory->size, PROT_NONE,
         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
  else if (memory->kind == DEVICE || memory->kind == HEAP || memory->storage != memory->start)
    free(memory->storage);
  free(memory->cells);
  memory->cells = NULL, memory->open_size = 0, memory->is_freed = true;
  *usage_of(memory->context, memory->kind) -= memory->size;

  if (is_reserved_address(memory->start)) {
    freed_count++;
  } else { /* The host may use this address again. */
    size_t position = position_after(memory->start);
    memmove(table + position - 1, table + position, (count-- - position) * sizeof *table);
    recycle(memory);
  }
}

void release_all_of(CUcontext context) {
  for (size_t i = count; i-- > 0;)
    if (i < count && table[i]->context == context && !table[i]->is_freed) release(table[i]);
}

Allocation *allocation_at(const void *address) {
  size_t position = position_after(address);
  Allocation *before = position ? table[position - 1] : NULL;
  return before && (uintptr_t)address - (uintptr_t)before->start < before->size ? before : NULL;
}

Allocation *live_allocation_at(const void *address) {
  Allocation *memory = allocation_at(address);
  return memory && !memory->is_freed ? memory : NULL;
}

Allocation *allocation_near(const void *address) {
  size_t position = position_after(address),
         least = is_reserved_address(address) ? RESERVED_SIZE : PAGE;
  Allocation *nearest = NULL;
  for (size_t i = position ? position - 1 : 0; i <= position && i < count; i++) {
    uintptr_t start = (uintptr_t)table[i]->start, end = start + table[i]->size,
              at = (uintptr_t)address;
    size_t distance = at < start ? start - at : at < end ? 0 : at - end;
    if (distance < least) least = distance, nearest = table[i];
  }
  return nearest;
}

void set_name(Allocation *memory, const char *name) {
  free(memory->name);
  memory->name = name && *name ? strdup(name) : NULL;
}

const char *describe(const Allocation *memory) {
  static const char *const kinds[] = {[DEVICE] = "device memory",   [HEAP] = "the device's heap",
                                      [VARIABLE] = "device memory", [CONSTANT] = "constant memory",
                                      [SHARED] = "shared memory",   [MANAGED] = "managed memory",
                                      [PINNED] = "pinned memory",   [REGISTERED] = "pinned memory"};
  static char text[512];
  if (memory->name)
    snprintf(text, sizeof text, "'%.400s' (%zu bytes of %s)", memory->name, memory->size,
             kinds[memory->kind]);
  else
    snprintf(text, sizeof text, "an allocation (%zu bytes of %s)", memory->size,
             kinds[memory->kind]);
  return text;
}

void fill_with_garbage(char *bytes, size_t size) {
  const uint64_t garbage = GARBAGE;
  size_t whole = size / 8 * 8;
  for (size_t i = 0; i < whole; i += 8) memcpy(bytes + i, &garbage, 8);
  memcpy(bytes + whole, &garbage, size - whole);
}
