// Evaluates a scenario that may be too long to simulate, and falls back on the analytic model if it is.
//
// Work is counted, never timed, so the outcome is the same on any machine. Its unit is about a microsecond on a
// processor of 2020.
#pragma once

#include "result/plans.h"
#include "result/result.h"

// What it takes to simulate all repetitions of a run.
typedef struct {
  int64_t runs;
  double start, step;  // the work to start them, and to take one step in each
  double fewest, most; // the steps of one if it recurs at once, and if it never does
} RunCost;

RunCost budgeted_run_cost(const Plans *plans);

typedef struct {
  double exact;     // a run that cannot take more work than this is simulated exactly
  double attempted; // any other run gets this much work to recur, or to settle within BUDGETED_TOLERANCE
} Budget;

#define BUDGETED_TOLERANCE 0.005

// The budget for a figure that a report shows beside its main one.
extern const Budget SECONDARY_BUDGET;

// As result_evaluate, but a run that needs more than `steps` simulated steps is predicted instead, and its result is
// not `simulated`. With 0 steps there is no limit.
bool budgeted_evaluate_steps(const Scenario *scenario, const ResultOptions *options, int64_t steps, Result *result,
                             GError **error);

// The same with a budget of work.
bool budgeted_evaluate(const Scenario *scenario, Budget budget, Result *result, GError **error);

static inline bool result_is_exact(const Result *result) {
  return result->simulated && !result->simulation.extrapolated;
}

typedef struct {
  double cycles; // NaN if the cores do not start together, or if there is only one
  bool exact;    // else extrapolated or predicted
} SpreadMakespan;

// The makespan with the cores' starts spread out.
SpreadMakespan budgeted_spread(const Scenario *scenario, Budget budget);
