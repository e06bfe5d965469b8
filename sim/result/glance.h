// A look at a run that may be too long to simulate. Its work is counted, never timed, in units of about a microsecond
// on a processor of 2020, so the outcome is the same on any machine.
#pragma once

#include "result/result.h"

typedef struct {
  double exact;     // a run that cannot take more work than this is simulated exactly
  double attempted; // any other gets this much to recur, or to settle within GLANCE_TOLERANCE
} Allowance;

#define GLANCE_TOLERANCE 0.005

// For a figure that a report shows beside its main one.
extern const Allowance ALLOWANCE_ASIDE;

// As result_evaluate, but a run that exceeds the allowance is left to the model, and is not `simulated`. Unless NULL,
// `work` grows by what the simulation took.
bool glance_evaluate(const Scenario *scenario, Allowance allowance, Result *result, double *work, GError **error);

static inline bool result_is_exact(const Result *result) {
  return result->simulated && !result->simulation.extrapolated;
}

typedef struct {
  double cycles; // NaN if the cores do not start together, or if there is only one
  bool exact;    // else extrapolated or predicted
} SpreadMakespan;

// The makespan with the cores' starts spread out.
SpreadMakespan glance_spread(const Scenario *scenario, Allowance allowance);
