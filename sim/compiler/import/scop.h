// A static control part: loops with affine bounds, around assignments to arrays with affine subscripts.
#pragma once

#include "scenario/scenario.h"

#include <glib.h>

// One loop fewer than a kernel may have, which leaves room for the repeat counter.
enum { MOST_DEPTH = MAX_LOOPS - 1, MOST_STATEMENTS = 64, TERMS = MOST_DEPTH + MAX_SCALARS };

// An affine function of the loops around it, by their depth, and then of the scalars.
typedef struct {
  int64_t constant, factors[TERMS];
} Linear;

// False on overflow.
bool linear_add(Linear *sum, const Linear *other, int64_t times);

bool linear_is_constant(const Linear *linear);

// `names` has one for each term. A term whose name is NULL is left out.
GString *linear_append(GString *text, const Linear *linear, const char *const *names);

// Its variable goes up in steps of 1, whatever the C loop's counter does.
typedef struct {
  char name[MAX_NAME];
  const char *id; // of the counter's declaration
  int type, line;
  Linear low, high; // of the variable, both included
  Linear counter;
} ScopLoop;

// Its greatest or least value within so many loops, as a function of the scalars.
Linear linear_extreme(Linear linear, const ScopLoop *const *loops, int depth, bool greatest);

typedef struct {
  const char *id, *name;
  int type;
  bool is_size; // a bound, a subscript or a shape uses it
} ScopScalar;

typedef struct {
  const char *id, *name;
  int type, element, dimensions;
  bool has_length; // the first size is declared too
  Linear shape[MAX_DIMENSIONS];
} ScopArray;

// When an element is evaluated: always, or under a condition on the arrays' data, or under any other.
typedef enum { GUARD_NONE, GUARD_DATA, GUARD_OTHER } Guard;

typedef struct {
  int array;
  bool is_read;
  Guard guard;
  Linear index[MAX_DIMENSIONS];
} ScopAccess;

// In a statement's text, these stand for the next of its `linears`: a subscript, or a counter's value.
enum { MARK_SUBSCRIPT = 1, MARK_VALUE = 2 };

typedef struct {
  int line, depth, operations;
  const ScopLoop *loops[MOST_DEPTH];
  uint32_t scalars; // those whose values it reads
  GArray *accesses; // ScopAccess, the written one first
  GString *text;
  GArray *linears;
} ScopStatement;

// Names and identities point into the syntax tree.
typedef struct {
  const char *path;
  GPtrArray *loops;     // ScopLoop
  GArray *arrays;       // ScopArray
  GPtrArray *variables; // the names of all that it uses and that are declared outside it
  int scalar_count, statement_count;
  ScopScalar scalars[MAX_SCALARS];
  ScopStatement statements[MOST_STATEMENTS];
} Scop;

Scop *scop_new(const char *path);
void scop_free(Scop *scop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scop, scop_free)

// Whether a scalar or an array has the name.
bool scop_has_name(const Scop *scop, const char *name);

static inline const ScopAccess *scop_access(const ScopStatement *statement, guint number) {
  return &g_array_index(statement->accesses, ScopAccess, number);
}

static inline const ScopArray *scop_array(const Scop *scop, int array) {
  return &g_array_index(scop->arrays, ScopArray, array);
}
