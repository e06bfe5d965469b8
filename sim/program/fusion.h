// Composes consecutive stages into one kernel. It has the last stage's loops, the earlier stages as its producers,
// their inputs under composed indices, and their results as scratch arrays.
#pragma once

#include "base/error.h"
#include "scenario/scenario.h"

typedef struct {
  const char *name;
  const Scenario *scenario;
  uint32_t stored; // bit a: the stage's array number a must reach its home, since it is needed outside these stages
} FusedStage;

// `producers` has room for all stages but the last. The result borrows those, and the stages' kernels. Fails with
// ERROR_INFEASIBLE and a cause that names no key, if the fusion would change the result or cannot be expressed.
bool fusion_compose(const FusedStage *stages, int count, Producer *producers, Scenario *fused, GError **error);
