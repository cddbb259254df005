/* Flang's descriptor: `CFI_cdesc_t` and its addendum. Flang's own header is in a package that users
   need not have. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_DIMENSIONS = 15, ASSUMED_SIZE = -1 };
enum { ATTRIBUTE_OTHER, ATTRIBUTE_POINTER, ATTRIBUTE_ALLOCATABLE };

typedef struct {
  int64_t lower_bound, extent, stride; /* The stride is in bytes. */
} Dimension;

/* A descriptor of Flang's is only as long as its rank needs. */
typedef struct {
  char *base;
  size_t element_size;
  int32_t version;
  uint8_t rank, type, attribute, extra;
  Dimension dimensions[MOST_DIMENSIONS + 1]; /* The addendum takes the place of one more. */
} Descriptor;

static inline bool has_addendum(const Descriptor *descriptor) { return descriptor->extra & 1; }

/* The addendum has the address of the type's description, and one length parameter. */
static inline size_t addendum_offset(const Descriptor *descriptor) {
  return offsetof(Descriptor, dimensions) + descriptor->rank * sizeof(Dimension);
}

static inline size_t descriptor_size(const Descriptor *descriptor) {
  return addendum_offset(descriptor) + (has_addendum(descriptor) ? 2 * sizeof(void *) : 0);
}
