// One stage of a program, while its code is being written.
#pragma once

#include "compiler/emit/identifiers.h"
#include "scenario/program_arrays.h"
#include "scenario/statement.h"
#include "schedule/box.h"

typedef struct {
  const Plan *plan;
  const Kernel *kernel; // the plan's, which has an array for each box
  GHashTable *arrays;   // of the program
  int64_t repeats;
  GArray *tokens;   // of the statement, or NULL
  const char *name; // an identifier
  bool is_alone;    // in its program
  Identifiers *identifiers;
} EmittedStage;

const char *stage_loop(const EmittedStage *stage, int loop);

// The identifier of an array or a scalar among the program's arguments.
const char *stage_argument(const EmittedStage *stage, const char *name);

// That of the stream for box number `a`, such as A_in. Each `role` gives another.
const char *stage_box(const EmittedStage *stage, int a, const char *role, const char *suffix);
const char *stage_stream(const EmittedStage *stage, int a);

// Appends an affine function. `values` has a text for each loop, and is used from `negative` for negative factors.
void stage_append_affine(GString *code, const Affine *affine, int loops, const char *const *values,
                         const char *const *negative);

// Appends the nest's loops over `tile`, each indented further. With `only_ends`, a loop that bounds no other takes just
// its first and last value.
void stage_append_loops(GString *code, const EmittedStage *stage, bool only_ends);

// The array's elements in off-chip memory.
Box stage_memory(const EmittedStage *stage, const Array *array);

// How far the array's boxes move along a dimension from one repeat to the next.
int64_t stage_shift(const EmittedStage *stage, const Array *array, int d);
