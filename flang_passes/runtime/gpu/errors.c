/* The runtime's lock, and ending the program with a message that says where it was. */
#include "gpu.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool is_locked;
static _Thread_local const char *current_position;

void fpy_lock(const char *position) {
  pthread_mutex_lock(&lock);
  is_locked = true;
  current_position = position;
}

void fpy_unlock(void) {
  is_locked = false;
  pthread_mutex_unlock(&lock);
}

bool fpy_holds_lock(void) { return is_locked; }

const char *fpy_position(void) { return current_position; }

void fpy_fail(const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (current_position)
    fprintf(stderr, "%s: error: %s\n", current_position, message);
  else
    fprintf(stderr, "error: %s\n", message);
  exit(EXIT_FAILURE); /* Fortran's units are flushed by a handler of `exit`. */
}

static void *checked(void *memory) {
  if (!memory)
    fpy_fail("the host is out of memory");
  return memory;
}

void *fpy_calloc(size_t bytes) { return checked(calloc(1, bytes)); }

void *fpy_grow(void *items, size_t count, size_t item_size) {
  bool may_be_full = (count & (count - 1)) == 0;
  return may_be_full ? checked(realloc(items, (count ? 2 * count : 1) * item_size)) : items;
}
