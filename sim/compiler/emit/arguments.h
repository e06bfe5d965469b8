// What the emitted code takes from its caller: the program's arrays and scalars.
#pragma once

#include "base/error.h"
#include "scenario/program.h"

typedef struct {
  const char *name;
  const Array *array;   // its first use, or NULL
  const Scalar *scalar; // or NULL
  bool is_written;
} Argument;

// An array of Argument, in the order of first use, with the arrays first. NULL if two stages disagree on one.
GArray *arguments_list(const Program *program, GError **error);
