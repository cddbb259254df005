/* PRINT and STOP in device code. A kernel writes raw values into pinned host memory
   (messages.f90), and the host hands them to Flang's I/O library. */
#ifndef FLANG_PY_MESSAGES_H
#define FLANG_PY_MESSAGES_H

#include <stdbool.h>

/* The size of that memory. Its first 64 bytes must start as zeros. */
#define FLANG_PY_MESSAGES_SIZE (16 << 20)

bool flang_py_has_messages(const void *buffer);

/* Prints them and empties the buffer; no kernel may be running. Does not return after a STOP. */
void flang_py_show_messages(void *buffer);

#endif
