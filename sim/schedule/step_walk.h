// Goes through the steps of workers that wait for each other, in an order that has each after all that it waits for.
// It knows no times. A stage whose results later ones read runs only as far as they need, and all others keep abreast.
#pragma once

#include "schedule/precedence.h"

typedef struct {
  int stage;
  int64_t worker, index;
} StepId;

typedef struct {
  // The worker's next step to visit, or any number past its last. If NULL, every step is. The first always is.
  int64_t (*next)(StepId step, void *context);
  // `awaited` has an array of TransferId for the step's gets, and one for its puts.
  void (*visit)(StepId step, GArray *const awaited[DIRECTIONS], void *context);
  void *context;
} StepWalk;

// Returns false if some steps wait for each other in a circle.
bool step_walk(const Precedence *precedence, const StepWalk *walk);
