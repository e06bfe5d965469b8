// The one way to get a Result from a scenario.
#pragma once

#include "machine/simulation.h"
#include "result/plans.h"
#include "result/result_record.h"

typedef struct {
  bool analytic;      // skip the simulation
  bool spread_starts; // also simulate cores that start together with their starts spread out
  MachineOptions machine;
} ResultOptions;

// Runs the schedule as it stands, whatever is marked `auto`. After ERROR_INFEASIBLE for lack of capacity, the counts
// and sizes are filled in and the times are NaN; `tiles` is 0 after any other error.
bool result_evaluate(const Scenario *scenario, const ResultOptions *options, Result *result, GError **error);

// Completes an analytic result with a simulation of its scenario, or with an estimate of one.
void result_take_simulation(Result *result, const Scenario *scenario, const Simulation *simulation, bool estimated);

// Gives a simulated result its makespan with spread starts, at the cost of a prediction: the simulated makespan changes
// as the predicted one does.
void result_estimate_spread(const Scenario *scenario, Result *result);

// Just `predicted_cycles`, for searches. Fails as result_evaluate does, but skips composing messages if `error` is
// NULL.
bool result_predict(const Scenario *scenario, double *cycles, GError **error);

// The first steps of result_evaluate, for whoever predicts and simulates several plans together. The first leaves a
// result that has nothing yet, and the second gives it all that does not depend on other plans.
void result_begin(const Platform *platform, Result *result);
void result_count(Plans *plans, Result *result);

// The most that the bus could carry in a cycle, in the direction with more traffic.
double result_peak_bytes(const Platform *platform, const int64_t moved_bytes[DIRECTIONS]);

// The bound of a simulated result. The machine rounds each cost to a tick, so a run that meets the bound can end a hair
// before it, and then the bound gives way.
double result_allow_for_ticks(const Result *result);
