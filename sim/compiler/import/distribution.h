// Distributes a Scop's loops over its statements, so that each stage is a perfect nest.
#pragma once

#include "base/error.h"
#include "compiler/import/scop.h"

typedef struct {
  bool repeats; // the outermost loop is around all statements, and becomes the program's `repeat`
  int count;
  uint64_t stages[MOST_STATEMENTS]; // in the order in which they run; bit s: it has statement s
} Distribution;

// Fails if statements in different loops need each other's results.
bool distribution_find(const Scop *scop, Distribution *distribution, GError **error);

// The first statement of a stage, whose loops are those of all.
static inline const ScopStatement *distribution_first(const Scop *scop, uint64_t stage) {
  return &scop->statements[__builtin_ctzll(stage)];
}

// Whether the bounds of one of the statement's loops depend on another.
bool distribution_is_bounded(const ScopStatement *statement);
