/* What --report prints when the program ends. */
#include "kernel.h"

#include <inttypes.h>

typedef struct {
  uint64_t count, bytes;
} Total;
static Total copies[DIRECTIONS], allocations;

/* The launches of one kernel with one size. */
typedef struct Row {
  const char *kernel;
  unsigned grid[3], block[3];
  uint64_t launches;
  Sectors sectors;
  struct Row *next;
} Row;
static Row *rows;

void count_copy(Direction direction, size_t size) {
  copies[direction].count++, copies[direction].bytes += size;
}
void count_allocation(size_t size) { allocations.count++, allocations.bytes += size; }

static bool is_row_of(const Row *row, const Launch *launch) {
  return !memcmp(row->grid, launch->grid, sizeof row->grid) &&
         !memcmp(row->block, launch->block, sizeof row->block) &&
         !strcmp(row->kernel, launch->function->entry->name);
}

void count_launch(const Launch *launch, Sectors sectors) {
  Row **link = &rows;
  while (*link && !is_row_of(*link, launch)) link = &(*link)->next;
  Row *row = *link;
  if (!row) {
    row = *link = allocate_zeroed(sizeof *row);
    row->kernel = launch->function->entry->name;
    memcpy(row->grid, launch->grid, sizeof row->grid);
    memcpy(row->block, launch->block, sizeof row->block);
  }
  row->launches++;
  row->sectors.touched += sectors.touched, row->sectors.least += sectors.least;
}

static void print_size(const unsigned *size) {
  char text[40];
  snprintf(text, sizeof text, "%ux%ux%u", size[0], size[1], size[2]);
  fprintf(stderr, " %12s", text);
}

static void print_total(const char *name, Total total) {
  fprintf(stderr, "%-20s %9" PRIu64 " %14" PRIu64 "\n", name, total.count, total.bytes);
}

void print_report(void) {
  int width = 20;
  for (Row *row = rows; row; row = row->next)
    if ((int)strlen(row->kernel) > width) width = strlen(row->kernel);
  fflush(stdout);
  fprintf(stderr, "%-*s %9s %12s %12s %12s %12s %6s\n", width, "kernel", "launches", "grid",
          "block", "sectors", "least", "ratio");
  for (Row *row = rows; row; row = row->next) {
    Sectors sectors = row->sectors;
    fprintf(stderr, "%-*s %9" PRIu64, width, row->kernel, row->launches);
    print_size(row->grid), print_size(row->block);
    fprintf(stderr, " %12" PRIu64 " %12" PRIu64 " %6.2f\n", sectors.touched, sectors.least,
            sectors.least ? (double)sectors.touched / sectors.least : 1);
  }
  fprintf(stderr, "\n%-20s %9s %14s\n", "memory", "count", "bytes");
  print_total("allocations", allocations);
  print_total("copies to device", copies[TO_DEVICE]);
  print_total("copies to host", copies[TO_HOST]);
  print_total("copies on device", copies[ON_DEVICE]);
}
