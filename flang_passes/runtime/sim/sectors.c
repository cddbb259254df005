/* For --report: the 32-byte sectors of global memory that each request of a warp touches.

   A request is one instruction, run by the lanes together. Our lanes run one after another, so we
   log their accesses, and take the n-th execution of a site by each lane to be one request. */
#include "kernel.h"

enum { SECTOR = 32, MAX_LOGGED = 1 << 22 };

typedef struct {
  uint64_t request;
  uintptr_t start, end;
} Logged;

static Logged *logged;
static size_t count, capacity;
static Sectors total;

void log_access(const void *address, size_t size, SiteNumber number) {
  Site *site = &running.sites[number];
  Allocation *memory = settings.checks ? site->last : allocation_at(address);
  if (!memory || memory->kind == SHARED || memory->kind == CONSTANT) return;
  if (site->turn != running.turn) site->turn = running.turn, site->executions = 0;
  if (count == MAX_LOGGED) count_logged_accesses();
  if (count == capacity)
    logged = reallocate(logged, (capacity = capacity ? 2 * capacity : 1024) * sizeof *logged);
  logged[count++] = (Logged){(uint64_t)number << 32 | site->executions++, (uintptr_t)address,
                             (uintptr_t)address + size};
}

static int by_request_and_address(const void *one, const void *other) {
  const Logged *a = one, *b = other;
  if (a->request != b->request) return a->request < b->request ? -1 : 1;
  return (a->start > b->start) - (a->start < b->start);
}

void count_logged_accesses(void) {
  if (count == 0) return;
  qsort(logged, count, sizeof *logged, by_request_and_address);
  for (size_t i = 0; i < count;) {
    uintptr_t covered = 0; /* All below this is counted. */
    size_t bytes = 0;
    for (uint64_t request = logged[i].request; i < count && logged[i].request == request; i++) {
      uintptr_t start = logged[i].start > covered ? logged[i].start : covered, end = logged[i].end;
      if (end <= start) continue;
      uintptr_t first_sector = start / SECTOR, uncounted = round_up(covered, SECTOR) / SECTOR;
      total.touched +=
          round_up(end, SECTOR) / SECTOR - (first_sector > uncounted ? first_sector : uncounted);
      bytes += end - start;
      covered = end;
    }
    total.least += round_up(bytes, SECTOR) / SECTOR;
  }
  count = 0;
}

Sectors take_sectors(void) {
  count_logged_accesses();
  Sectors sectors = total;
  total = (Sectors){0};
  return sectors;
}
