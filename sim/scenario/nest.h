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

// The same for a cost, whose variables are the loops.
bool nest_compile(Nest *nest, const char *text, Formula *formula, GError **error);

// Refuses a setting that names what the kernel lacks. `names` are those that it has, and `what` is "loop" or "array".
bool nest_refuse_name(const Setting *setting, const char *name, const char *what, const GPtrArray *names,
                      GError **error);

bool nest_find_loop(Kernel *kernel, const Setting *setting, const char *name, int *loop, GError **error);
