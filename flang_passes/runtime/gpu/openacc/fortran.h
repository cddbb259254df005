/* Defining the routines of openacc_lib.h. */
#pragma once

#include "openacc.h"

/* A routine under both of its names, since a file may be compiled with `-fno-underscoring`. */
#define ROUTINE(result, name, ...)                                                                 \
  result name##_(__VA_ARGS__);                                                                     \
  result name(__VA_ARGS__) __attribute__((alias(#name "_")));                                      \
  result name##_(__VA_ARGS__)

typedef const int32_t *Integer;
typedef int32_t Logical;
