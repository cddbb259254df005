/* Which bytes a variable or an array section has: runs of equal length, with gaps between them. */
#pragma once

#include "descriptor.h"

typedef struct {
  uintptr_t start;  /* The lowest address. */
  size_t run_bytes; /* Zero if there are no elements. */
  int rank;         /* Zero if the bytes are contiguous. */
  struct {
    size_t count, stride;
  } steps[MOST_DIMENSIONS]; /* By ascending stride. */
} Layout;

Layout fpy_contiguous(const void *start, size_t bytes);
/* `bounds` is null, or has the first and the last index of each dimension, counted from zero. */
Layout fpy_layout_of(const Descriptor *descriptor, const int64_t *bounds);
uintptr_t fpy_end(const Layout *layout);
/* From the first byte to the last, with the gaps. */
size_t fpy_span(const Layout *layout);
size_t fpy_run_count(const Layout *layout);
uintptr_t fpy_run_start(const Layout *layout, size_t number);
bool fpy_same_layout(const Layout *one, const Layout *other);
bool fpy_covers(const Layout *whole, const Layout *part);
bool fpy_overlap(const Layout *one, const Layout *other);
