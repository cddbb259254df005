/* Each access of a kernel comes here to be checked, and learns where its bytes really are. */
#include "races.h"

#define COLD static __attribute__((noinline, cold))

enum { LARGEST_CELL_SHIFT = 3 };

static Allocation nothing;
static Allocation *shared_in_use;

Site *new_sites(const ModuleTables *tables) {
  if (tables->site_count > SITE_MASK) fail("the program has too much device code to check");
  Site *sites = allocate_zeroed(tables->site_count * sizeof *sites);
  for (size_t i = 0; i < tables->site_count; i++)
    sites[i] = (Site){.last = &nothing, .alignment_mask = tables->sites[i].alignment - 1};
  return sites;
}

/* Each block starts with garbage in its shared memory, and with no accesses to it. */
void reset_shared_memory(void) {
  for (; shared_in_use; shared_in_use = shared_in_use->next) {
    fill_with_garbage(shared_in_use->storage, shared_in_use->size);
    free(shared_in_use->cells);
    shared_in_use->cells = NULL, shared_in_use->open_size = 0;
  }
}

static const char *verb(Access access) {
  static const char *const verbs[] = {"reads", "atomically reads", "writes", "atomically writes"};
  return verbs[(access & (ATOMIC | WRITE)) / ATOMIC];
}

COLD _Noreturn void report_stray(const char *address, size_t size, AccessKind kind,
                                 SiteNumber site) {
  Allocation *near = allocation_near(address);
  if (is_on_a_thread_stack(address))
    FAULT(site, "private memory of another thread: the kernel %s %zu bytes of it", verb(kind),
          size);
  if (near && !near->is_freed)
    FAULT(site, "out of bounds: the kernel %s %zu bytes at offset %td of %s", verb(kind), size,
          address - near->start, describe(near));
  if (is_reserved_address(address))
    FAULT(site, "out of bounds: the kernel %s %zu bytes at %p, where nothing is allocated",
          verb(kind), size, address);
  if ((uintptr_t)address < 16 * PAGE)
    FAULT(site, "null address: the kernel %s %zu bytes at offset %zu from it", verb(kind), size,
          (size_t)address);
  if ((uintptr_t)address >> 47)
    FAULT(
        site,
        "invalid address: the kernel %s %zu bytes at %p, which may be a pointer that was never set",
        verb(kind), size, address);
  FAULT(site, "host address in a kernel: it %s %zu bytes at %p, which is not on the device",
        verb(kind), size, address);
}

static bool is_in_space(const Allocation *memory, size_t space) {
  if (space == GLOBAL_SPACE) return memory->kind != SHARED;
  if (space == SHARED_SPACE) return memory->kind == SHARED;
  if (space == CONSTANT_SPACE) return memory->kind == CONSTANT;
  return space == GENERIC_SPACE;
}

static size_t space_of(SiteNumber site) {
  return running.launch->function->module->tables->sites[site].address_space;
}

static size_t cell_count(const Allocation *memory) {
  return ((memory->size - 1) >> memory->cell_shift) + 1;
}

OUT_OF_LINE Allocation *look_up(const char *address, size_t size, AccessKind kind,
                                SiteNumber site) {
  Allocation *memory = allocation_at(address);
  if (memory && (memory->is_freed || memory->is_retired))
    FAULT(site, "use after free: the kernel %s %s", verb(kind), describe(memory));
  if (!memory || size > memory->size - (address - memory->start))
    report_stray(address, size, kind, site);
  if (!host_can_use(memory) && memory->context != running.context &&
      !running.context->can_access[memory->context->device])
    FAULT(site, "memory of another device: the kernel %s %s, which is on device %d", verb(kind),
          describe(memory), memory->context->device);
  if (memory->kind == CONSTANT && kind & WRITE)
    FAULT(site, "read-only memory: the kernel writes %s", describe(memory));
  if (!is_in_space(memory, space_of(site)))
    FAULT(site, "wrong address space: the kernel %s %s through address space %zu", verb(kind),
          describe(memory), space_of(site));

  if (!memory->cells) {
    memory->cell_shift = __builtin_ctzl((address - memory->start) | size | 1 << LARGEST_CELL_SHIFT);
    memory->cells = allocate_zeroed(cell_count(memory) * sizeof(Cell));
    if (memory->kind == SHARED) memory->next = shared_in_use, shared_in_use = memory;
  }
  memory->open_size = memory->size;
  return running.sites[site].last = memory;
}

/* Cells are as large as the accesses so far allow, so checking by bytes costs only where it counts.
 */
COLD void split_cells(Allocation *memory, unsigned shift) {
  Cell *old = memory->cells;
  unsigned difference = memory->cell_shift - shift;
  memory->cell_shift = shift;
  memory->cells = allocate_zeroed(cell_count(memory) * sizeof(Cell));
  for (size_t i = 0; i < cell_count(memory); i++) {
    Cell cell = old[i >> difference];
    if (cell.write >= starts.launch || cell.latest >= starts.launch) memory->cells[i] = cell;
  }
  free(old);
}

COLD _Noreturn void report_race(const Allocation *memory, size_t offset, Access now,
                                Access earlier) {
  error_at(now & SITE_MASK, "data race: the kernel %s offset %zu of %s", verb(now), offset,
           describe(memory));
  if (earlier < starts.block)
    note_at(earlier & SITE_MASK, "a thread of another block %s it here", verb(earlier));
  else
    note_at(earlier & SITE_MASK, "%s %s it here, with no barrier between",
            describe_thread(thread_of(earlier)), verb(earlier));
  stop_program();
}

INLINE bool is_on_own_stack(const char *address) {
  return (uintptr_t)address - (uintptr_t)running.thread->stack < STACK_SIZE;
}

INLINE void record(Allocation *memory, size_t offset, size_t size, Access now, AccessKind kind,
                   const char *value) {
  if (RARELY((offset | size) & ((1u << memory->cell_shift) - 1)))
    split_cells(memory, __builtin_ctzl(offset | size));
  size_t step = (size_t)1 << memory->cell_shift, done = 0;
  Cell *cell = memory->cells + (offset >> memory->cell_shift);
  do {
    Access earlier = kind == READ    ? record_read(cell, now)
                     : kind == WRITE ? record_write(cell, now, memory->storage + offset + done,
                                                    value + done, step)
                                     : record_atomic(cell, now);
    if (RARELY(earlier)) report_race(memory, offset + done, now, earlier);
  } while (cell++, (done += step) < size);
}

/* `value` is what a plain write is about to store. */
INLINE char *check(const char *address, size_t size, AccessKind kind, const void *value,
                   SiteNumber number) {
  const Site *site = &running.sites[number];
  Allocation *memory = site->last;
  size_t offset = (uintptr_t)address - (uintptr_t)memory->start;
  if (RARELY(offset >= memory->open_size || size > memory->open_size - offset)) {
    if (!settings.checks) { /* We are here only for the report. */
      log_access(address, size, number);
      return (char *)address;
    }
    if (is_on_own_stack(address)) {
      if (space_of(number) == GENERIC_SPACE || space_of(number) == LOCAL_SPACE)
        return (char *)address;
      FAULT(number, "wrong address space: the kernel %s private memory through address space %zu",
            verb(kind), space_of(number));
    }
    memory = look_up(address, size, kind, number);
    offset = address - memory->start;
  }
  if (RARELY((uintptr_t)address & site->alignment_mask))
    FAULT(number, "misaligned address: the kernel %s offset %zu of %s, and needs a multiple of %u",
          verb(kind), offset, describe(memory), site->alignment_mask + 1);
  record(memory, offset, size, running.thread->stamp | kind | number, kind, value);
  if (RARELY(settings.report)) log_access(address, size, number);
  return memory->storage + offset;
}

EXPORT const void *sim_load(const void *address, size_t size, SiteNumber site) {
  return size ? check(address, size, READ, NULL, site) : address;
}

EXPORT void sim_store(void *address, const void *value, size_t size, SiteNumber site) {
  if (size) memmove(check(address, size, WRITE, value, site), value, size);
}

#define ACCESSES(bits) \
  EXPORT const void *sim_load##bits(const void *address, SiteNumber site) { \
    return check(address, bits / 8, READ, NULL, site); \
  } \
  EXPORT void sim_store##bits(void *address, uint##bits##_t value, SiteNumber site) { \
    memcpy(check(address, bits / 8, WRITE, &value, site), &value, bits / 8); \
  }
ACCESSES(32)
ACCESSES(64)

EXPORT void sim_copy(void *to, const void *from, size_t size, SiteNumber read, SiteNumber write) {
  sim_store(to, sim_load(from, size, read), size, write);
}

EXPORT void sim_fill(char *to, unsigned char byte, size_t size, SiteNumber site) {
  char bytes[1024];
  memset(bytes, byte, size < sizeof bytes ? size : sizeof bytes);
  for (; size > sizeof bytes; to += sizeof bytes, size -= sizeof bytes)
    sim_store(to, bytes, sizeof bytes, site);
  sim_store(to, bytes, size, site);
}

EXPORT void *sim_atomic_load(void *address, size_t size, SiteNumber site) {
  note_atomic_read();
  return check(address, size, ATOMIC | READ, NULL, site);
}

EXPORT void *sim_atomic_store(void *address, size_t size, SiteNumber site) {
  return check(address, size, ATOMIC | WRITE, NULL, site);
}

EXPORT void *sim_atomic_update(void *address, size_t size, SiteNumber site) {
  if (settings.checks && is_on_own_stack(address))
    FAULT(site, "wrong address space: a GPU cannot update private memory atomically");
  note_atomic_read();
  return sim_atomic_store(address, size, site);
}

/* For an access to a private variable, whose start and size the translator could see. */
EXPORT void sim_check_private(const char *address, size_t size, const char *start, size_t limit,
                              SiteNumber site) {
  size_t offset = (uintptr_t)address - (uintptr_t)start;
  if (RARELY(offset > limit || size > limit - offset) && settings.checks)
    FAULT(
        site,
        "out of bounds: the kernel uses %zu bytes at offset %td of a private variable of %zu bytes",
        size, (ptrdiff_t)offset, limit);
}

EXPORT bool sim_nvvm_isspacep_local(const char *address) { return is_on_a_thread_stack(address); }

EXPORT bool sim_nvvm_isspacep_shared(const char *address) {
  Allocation *memory = allocation_at(address);
  return memory && memory->kind == SHARED;
}

EXPORT bool sim_nvvm_isspacep_global(const char *address) {
  return !sim_nvvm_isspacep_local(address) && !sim_nvvm_isspacep_shared(address);
}
