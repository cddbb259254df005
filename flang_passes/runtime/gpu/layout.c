#include "layout.h"

#include <string.h>

Layout fpy_contiguous(const void *start, size_t bytes) {
  return (Layout){.start = (uintptr_t)start, .run_bytes = bytes};
}

static void add_step(Layout *layout, size_t count, size_t stride) {
  int at = layout->rank++;
  for (; at > 0 && layout->steps[at - 1].stride > stride; at--)
    layout->steps[at] = layout->steps[at - 1];
  layout->steps[at].count = count;
  layout->steps[at].stride = stride;
}

/* A step that goes on where the one before it ends only makes that one longer. */
static void merge_steps(Layout *layout) {
  int kept = 0;
  for (int at = 0; at < layout->rank; at++) {
    size_t count = layout->steps[at].count, stride = layout->steps[at].stride;
    if (kept == 0 && stride == layout->run_bytes)
      layout->run_bytes *= count;
    else if (kept > 0 && stride == layout->steps[kept - 1].stride * layout->steps[kept - 1].count)
      layout->steps[kept - 1].count *= count;
    else
      layout->steps[kept++] = layout->steps[at];
  }
  layout->rank = kept;
}

Layout fpy_layout_of(const Descriptor *descriptor, const int64_t *bounds) {
  Layout layout = fpy_contiguous(descriptor->base, descriptor->element_size);
  for (int at = 0; at < descriptor->rank; at++) {
    int64_t stride = descriptor->dimensions[at].stride;
    int64_t first = bounds ? bounds[2 * at] : 0;
    int64_t last = bounds ? bounds[2 * at + 1] : descriptor->dimensions[at].extent - 1;
    if (last < first || !layout.run_bytes)
      return fpy_contiguous(descriptor->base, 0);
    layout.start += (uintptr_t)(stride * (stride < 0 ? last : first));
    if (last > first && stride)
      add_step(&layout, (size_t)(last - first + 1), (size_t)(stride < 0 ? -stride : stride));
  }
  merge_steps(&layout);
  return layout;
}

size_t fpy_span(const Layout *layout) {
  size_t bytes = layout->run_bytes;
  for (int at = 0; at < layout->rank; at++)
    bytes += (layout->steps[at].count - 1) * layout->steps[at].stride;
  return bytes;
}

uintptr_t fpy_end(const Layout *layout) { return layout->start + fpy_span(layout); }

size_t fpy_run_count(const Layout *layout) {
  size_t count = 1;
  for (int at = 0; at < layout->rank; at++)
    count *= layout->steps[at].count;
  return count;
}

uintptr_t fpy_run_start(const Layout *layout, size_t number) {
  uintptr_t start = layout->start;
  for (int at = 0; at < layout->rank; number /= layout->steps[at++].count)
    start += number % layout->steps[at].count * layout->steps[at].stride;
  return start;
}

/* The start of the first run that ends after an address. UINTPTR_MAX if there is none. */
static uintptr_t run_from(const Layout *layout, uintptr_t address) {
  if (address >= fpy_end(layout))
    return UINTPTR_MAX;
  size_t number = 0, rest = address < layout->start ? 0 : address - layout->start;
  for (int at = layout->rank - 1; at >= 0; at--) {
    size_t count = layout->steps[at].count, index = rest / layout->steps[at].stride;
    index = index < count ? index : count - 1;
    rest -= index * layout->steps[at].stride;
    number = number * count + index;
  }
  return fpy_run_start(layout, rest < layout->run_bytes ? number : number + 1);
}

bool fpy_same_layout(const Layout *one, const Layout *other) {
  return one->start == other->start && one->run_bytes == other->run_bytes &&
         one->rank == other->rank &&
         !memcmp(one->steps, other->steps, (size_t)one->rank * sizeof *one->steps);
}

bool fpy_covers(const Layout *whole, const Layout *part) {
  if (part->start < whole->start || fpy_end(part) > fpy_end(whole))
    return false;
  if (!whole->rank || fpy_same_layout(whole, part))
    return true;
  for (size_t number = 0, count = fpy_run_count(part); number < count; number++) {
    uintptr_t start = fpy_run_start(part, number), around = run_from(whole, start);
    if (around > start || start + part->run_bytes > around + whole->run_bytes)
      return false;
  }
  return true;
}

bool fpy_overlap(const Layout *one, const Layout *other) {
  if (!one->run_bytes || !other->run_bytes)
    return false;
  if (one->start >= fpy_end(other) || other->start >= fpy_end(one))
    return false;
  size_t count = fpy_run_count(one);
  if (count > fpy_run_count(other))
    return fpy_overlap(other, one);
  for (size_t number = 0; number < count; number++) {
    uintptr_t start = fpy_run_start(one, number);
    if (run_from(other, start) < start + one->run_bytes)
      return true;
  }
  return false;
}
