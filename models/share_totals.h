// Totals over one worker's share of the steps.
#pragma once

#include "schedule/plan.h"

// Visits each kind of step that the worker has, and returns how many steps that was. Tiles dealt round-robin give every
// worker a fair sample of the nest, so then it visits the whole nest.
int64_t share_tally(const Plan *plan, const Share *share, StepVisitor *visit, void *context);

// The iterations of the share's mean step.
double share_mean_iterations(const Plan *plan, const Share *share);

// Those of its step number `index`.
int64_t share_step_iterations(const Plan *plan, const Share *share, int64_t index);

// The worker with the most iterations: the first, unless loops have affine bounds. Of many, only a sample is tried.
int64_t share_busiest(const Plan *plan);
