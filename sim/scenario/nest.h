// A kernel while it is being resolved: first its loops, then its arrays.
#pragma once

#include "scenario/kernel.h"
#include "settings/section.h"

typedef struct {
  Kernel *kernel;
  Params *params;
  int64_t origins[MAX_LOOPS]; // a loop's name means its origin plus the variable, which counts from 0
} Nest;

// An expression, or a range of two, over the params and the loops that the kernel has so far.
bool nest_evaluate(Nest *nest, const char *text, Index *index, GError **error);
