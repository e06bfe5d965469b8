// The analytic models: pure functions of a plan. They never simulate. docs/models.md derives them.
#pragma once

#include "schedule/plan.h"

// The thesis's T and C: a core's busier channel under full contention, and its computation, for a step.
typedef struct {
  double transfer_cycles, compute_cycles;
} Balance;

// The thesis's computation regime.
static inline bool balance_hides_transfers(Balance balance) {
  return balance.transfer_cycles <= balance.compute_cycles;
}

Balance model_balance(const Plan *plan);

// The thesis's own formula.
double model_paper(const Plan *plan);

// Our prediction of the makespan.
double model_predict(const Plan *plan);

// A floor that no order of transfers can beat.
double model_bound(const Plan *plan);
