#include "result/pipeline_result.h"

#include "models/breakdown.h"
#include "models/critical_path.h"
#include "result/launch_plans.h"
#include "result/repetitions.h"
#include "result/result_sum.h"

#include <math.h>

// No stage is faster than by itself, and all their data cross one bus.
static void predict(LaunchPlans *plans, Result *results) {
  Result *whole = &results[plans->count];
  g_autofree double *ends = g_new(double, plans->count);
  critical_path_predict(plans->precedence, ends);
  for (int stage = 0; stage < plans->count; stage++) {
    const PredictionParts alone = model_predict_unhindered(&plans->at[stage].outer);
    Result *result = &results[stage];
    result_begin(&plans->at->scenario->platform, result);
    result_count(&plans->at[stage], result);
    result->predicted_cycles = fmax(ends[stage], alone.cycles);
    result->bound_cycles = alone.bound;
  }
  *whole = *results;
  for (const Result *result = results + 1; result < whole; result++) {
    const int64_t cores = whole->active_cores + result->active_cores;
    const double peak = whole->peak_iterations + result->peak_iterations;
    result_add_counts(whole, result);
    whole->active_cores = cores;
    whole->peak_iterations = peak;
    if (result->bound_cycles > whole->bound_cycles) whole->balance = whole->contended = result->balance;
    whole->predicted_cycles = fmax(whole->predicted_cycles, result->predicted_cycles);
    whole->bound_cycles = fmax(whole->bound_cycles, result->bound_cycles);
  }
  const int64_t bytes = MAX(whole->moved_bytes[DIRECTION_GET], whole->moved_bytes[DIRECTION_PUT]);
  whole->peak_bytes = result_peak_bytes(&plans->at->scenario->platform, whole->moved_bytes);
  whole->bound_cycles = fmax(whole->bound_cycles, (double)bytes / whole->peak_bytes);
  whole->predicted_cycles = fmax(whole->predicted_cycles, whole->bound_cycles);
  whole->paper_cycles = NAN;
  whole->scratchpad_bytes = plans->scratchpad_bytes;
  whole->middle_bytes = plans->middle_bytes;
  for (Result *result = results; result < whole; result++)
    result->middle_bytes = result->middle_bytes > 0 ? whole->middle_bytes : 0;
}

static bool simulate_once(void *plans, const MachineOptions *options, Simulation *simulations, GError **error) {
  return launch_plans_simulate(plans, options, simulations, error);
}

bool pipeline_evaluate(const Groups *groups, const ResultOptions *options, Result *results, GError **error) {
  g_auto(LaunchPlans) plans;
  if (!launch_plans_init(&plans, groups, 0, error)) return false;
  predict(&plans, results);
  if (options->analytic) return true;
  Result *whole = &results[plans.count];
  g_autofree Simulation *simulations = g_new(Simulation, plans.count + 1);
  if (!repetitions_simulate(program_platform(groups->program), &(Repeated){simulate_once, &plans, plans.count + 1},
                            &options->machine, simulations, &whole->scatter, error))
    return false;
  for (Result *result = results; result <= whole; result++) {
    result->simulated = result->spread_estimated = true;
    result->simulation = simulations[result - results];
    result->spread_makespan_cycles = result->simulation.makespan_cycles;
    result->bound_cycles = result_allow_for_ticks(result);
  }
  return true;
}
