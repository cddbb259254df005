#include "messages.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These layouts and numbers are also in messages.f90. */
enum action { BEGIN_LIST = 1, BEGIN_FORMAT, ADVANCE, ITEMS, END };
enum ending { STOP_CODE = 1, STOP_TEXT, FATAL_ERROR };
#define MARK INT64_C(0x466c616e67507921)

struct entry {
  int64_t mark;      /* MARK + its offset. It is written last. */
  int64_t statement; /* The offset of the statement's first entry. */
  int32_t action, detail; /* The detail is the unit, or the items' type code. */
  int64_t size, count;    /* Of the items that follow. */
  char items[];
};

struct buffer {
  int64_t used; /* Passes the capacity if entries did not fit. */
  int32_t stoppers, ending, code, is_error, is_quiet, text_length;
  char text[480];
  char entries[];
};

#define CAPACITY ((int64_t)(FLANG_PY_MESSAGES_SIZE - sizeof(struct buffer)))

/* Flang's runtime. */
struct vector {
  const void *base;
  size_t size;
  int version;
  unsigned char rank, type, attribute, extra;
  ptrdiff_t lower, extent, stride;
};
enum { DESCRIPTOR_VERSION = 20240719 };
void *_FortranAioBeginExternalListOutput(int unit, const char *file, int line);
void *_FortranAioBeginExternalFormattedOutput(const char *format, size_t length, const void *array,
                                              int unit, const char *file, int line);
bool _FortranAioSetAdvance(void *statement, const char *value, size_t length);
bool _FortranAioOutputDescriptor(void *statement, const struct vector *items);
int _FortranAioEndIoStatement(void *statement);
void _FortranAStopStatement(int code, bool is_error, bool is_quiet);
void _FortranAStopStatementText(const char *text, size_t length, bool is_error, bool is_quiet);
void _FortranAExit(int status);

bool flang_py_has_messages(const void *memory) {
  const volatile struct buffer *buffer = memory;
  return buffer->used || buffer->ending;
}

/* Lists the entries that are whole. A STOP may have ended other threads in the middle of one. */
static size_t find_entries(const struct buffer *buffer, int64_t end, const struct entry **found) {
  size_t count = 0;
  for (int64_t at = 0; at + (int64_t)sizeof(struct entry) <= end;) {
    const struct entry *entry = (const struct entry *)(buffer->entries + at);
    if (entry->mark == MARK + at) {
      found[count++] = entry;
      at += (int64_t)sizeof *entry + (entry->size * entry->count + 7) / 8 * 8;
    } else {
      at += 8;
    }
  }
  return count;
}

static int by_statement(const void *left, const void *right) {
  const struct entry *a = *(const struct entry *const *)left;
  const struct entry *b = *(const struct entry *const *)right;
  if (a->statement != b->statement) return a->statement < b->statement ? -1 : 1;
  return (a > b) - (a < b);
}

static void run_statement(const struct entry **entries) {
  const struct entry *first = *entries;
  void *statement = first->action == BEGIN_LIST
                        ? _FortranAioBeginExternalListOutput(first->detail, NULL, 0)
                        : _FortranAioBeginExternalFormattedOutput(
                              first->items, (size_t)first->size, NULL, first->detail, NULL, 0);
  for (const struct entry *entry; (entry = *++entries)->action != END;) {
    struct vector items = {.base = entry->items, .size = (size_t)entry->size,
                           .version = DESCRIPTOR_VERSION, .rank = 1,
                           .type = (unsigned char)entry->detail,
                           .lower = 1, .extent = entry->count, .stride = entry->size};
    if (entry->action == ADVANCE)
      _FortranAioSetAdvance(statement, entry->items, items.size);
    else
      _FortranAioOutputDescriptor(statement, &items);
  }
  _FortranAioEndIoStatement(statement);
}

static void fail(const char *text, int length) {
  fprintf(stderr, "error in device code: %.*s\n", length, text);
  _FortranAExit(1);
}

static void run_statements(struct buffer *buffer, int64_t end) {
  static const char no_memory[] = "no memory for its output";
  const struct entry **entries = calloc((size_t)end / sizeof(struct entry) + 1, sizeof *entries);
  if (!entries) {
    fail(no_memory, sizeof no_memory);
    return;
  }
  size_t count = find_entries(buffer, end, entries), first = 0;
  qsort(entries, count, sizeof *entries, by_statement);
  for (size_t i = 0; i < count; i++) {
    if (entries[i]->statement != entries[first]->statement) first = i;
    if (entries[i]->action == END && entries[first]->action <= BEGIN_FORMAT)
      run_statement(entries + first);
  }
  free(entries);
}

void flang_py_show_messages(void *memory) {
  static const char too_much[] = "it printed more than 16 MB of values between two waits";
  struct buffer *buffer = memory, header = *buffer;
  int64_t end = header.used < CAPACITY ? header.used : CAPACITY;
  memset(buffer, 0, offsetof(struct buffer, text)); /* A STOP comes here again, at exit. */
  run_statements(buffer, end);
  memset(buffer->entries, 0, (size_t)end);
  if (header.ending == STOP_CODE)
    _FortranAStopStatement(header.code, header.is_error, header.is_quiet);
  else if (header.ending == STOP_TEXT)
    _FortranAStopStatementText(header.text, (size_t)header.text_length, header.is_error,
                               header.is_quiet);
  else if (header.ending == FATAL_ERROR)
    fail(header.text, header.text_length);
  else if (header.used > CAPACITY)
    fail(too_much, sizeof too_much);
}
