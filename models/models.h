// The analytic models: pure functions of a plan. They never simulate. docs/models.md derives them.
#pragma once

#include "schedule/plan.h"

// Saïdi's T and C for a step: a core's busier channel under full contention, and its computation.
typedef struct {
  double transfer_cycles, compute_cycles;
} Balance;

// Whether the step is in the computation regime.
static inline bool balance_hides_transfers(Balance balance) {
  return balance.transfer_cycles <= balance.compute_cycles;
}

Balance model_balance(const Plan *plan);

// The makespan by the formula of Saïdi's thesis.
double model_saidi(const Plan *plan);

// Whether the run is of the kind that the thesis treats. The formula has a value for any other too, but it may be far
// off.
bool model_saidi_applies(const Plan *plan);

// Our prediction of the makespan.
double model_predict(const Plan *plan);

// A lower bound on the makespan, for any order of transfers.
double model_bound(const Plan *plan);
