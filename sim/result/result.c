#include "result/result.h"

#include "base/count.h"
#include "result/shortened_runs.h"

#include "result/energy.h"
#include "result/fitted_range.h"
#include "result/plans.h"
#include "result/regime.h"
#include "result/repetitions.h"
#include "scenario/copy.h"
#include "schedule/cost.h"
#include "schedule/coverage.h"
#include "schedule/producers.h"

#include <math.h>
#include <string.h>

double result_peak_bytes(const Platform *platform, const int64_t moved_bytes[DIRECTIONS]) {
  double cycles[DIRECTIONS];
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    const Curve *alpha = &platform->bus.costs[direction].per_byte;
    double per_byte = alpha->points[0].value;
    for (int point = 1; point < alpha->count; point++)
      per_byte = fmin(per_byte, alpha->points[point].value / (double)alpha->points[point].at);
    const double concurrent = platform->bus.costs[direction].concurrent_per_byte;
    if (concurrent > 0 && moved_bytes[1 - direction] > 0) per_byte *= fmin(1, concurrent / alpha->points[0].value);
    cycles[direction] = per_byte * (1 - platform->variation.transfer) * (double)moved_bytes[direction];
  }
  const double gets = cycles[DIRECTION_GET], puts = cycles[DIRECTION_PUT];
  return (double)MAX(moved_bytes[DIRECTION_GET], moved_bytes[DIRECTION_PUT]) /
         (platform->bus.duplex == DUPLEX_HALF ? gets + puts : fmax(gets, puts));
}

// Of a core, with a whole tile's compute_per_step spread over that tile.
static double cycles_per_iteration(const Scenario *scenario) {
  const Kernel *kernel = &scenario->kernel;
  if (kernel->compute_per_step.count == 0) return kernel->compute;
  int64_t extents[MAX_LOOPS];
  double iterations = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int64_t size = MIN(scenario->schedule.tile[loop],
                             scenario->schedule.uses_middle ? scenario->schedule.middle_tile[loop] : INT64_MAX);
    iterations *= (double)(extents[loop] = count_round_up(size, kernel->loops[loop].multiple));
  }
  const int64_t team =
      scenario->schedule.fetch == FETCH_COLLABORATIVE ? MIN(scenario->schedule.cores, scenario->platform.cores) : 1;
  return kernel->compute + formula_evaluate(&kernel->compute_per_step, extents) * (double)team / iterations;
}

static void count_energy(const Plans *plans, Result *result) {
  const Platform *platform = &plans->scenario->platform;
  const bool given = energy_is_given(platform);
  result->dynamic_parts = given ? energy_parts(plans) : (EnergyParts){0};
  result->dynamic_joules = given ? energy_parts_sum(&result->dynamic_parts) : NAN;
  result->static_joules_per_cycle = energy_static_per_cycle(platform);
}

static void count(const Plans *plans, Result *result) {
  const Plan *outer = &plans->outer;
  const Lowering *lowering = plans->lowering;
  result->iterations = lowering != NULL ? lowering->original.iterations : producers_all_iterations(outer);
  for (int p = 0; p < outer->scenario->kernel.producer_count; p++) result->produced[p] = outer->produced[p];
  result->translated = lowering != NULL;
  result->lanes = lowering != NULL ? lowering->summary : (LanesSummary){0};
  result->refetched_bytes = 0;
  const Plan *boxes = lowering != NULL ? &lowering->original : outer;
  result->array_count = boxes->scenario->kernel.array_count;
  for (int a = 0; a < result->array_count; a++) {
    result->arrays[a] = lowering != NULL ? lowering->arrays[a] : outer->arrays[a];
    int64_t *refetched = &result->arrays[a].refetched_bytes;
    *refetched = coverage_refetched_bytes(boxes, a, result->arrays[a].moved_bytes - result->arrays[a].padding_bytes);
    result_add_refetched(result, *refetched);
  }
  memcpy(result->moved_bytes, lowering != NULL ? lowering->moved_bytes : outer->moved_bytes,
         sizeof result->moved_bytes);
  result->tiles = plans->tiles;
  result->steps = plans->steps;
  result->active_cores = plans->active_cores;
  result->outside_fit = fitted_range_compare(plans->scenario, result);
  result->scratchpad_bytes = plans->scratchpad_bytes;
  result->middle_bytes = plans->middle != NULL                         ? outer->scratchpad_bytes
                         : plans->scenario->platform.middle.is_network ? 0
                                                                       : outer->middle_bytes;
  result->peak_iterations = (double)plans->active_cores / cycles_per_iteration(plans->scenario);
  if (outer->scenario->kernel.producer_count > 0)
    result->peak_iterations =
        (double)plans->active_cores * (double)result->iterations /
        (cycles_per_iteration(plans->scenario) * (double)outer->iterations + outer->producer_cycles);
  result->sender = senders_busiest(outer);
  result->peak_bytes = result_peak_bytes(&plans->scenario->platform, result->moved_bytes);
  count_energy(plans, result);
}

static bool simulate_once(void *plans, const MachineOptions *options, Simulation *simulation, GError **error) {
  return shortened_runs_extrapolate(plans, options, simulation, error) &&
         (simulation->extrapolated || plans_simulate(plans, options, simulation, error));
}

static bool simulate(Plans *plans, const MachineOptions *options, Simulation *mean, Scatter *scatter, GError **error) {
  return repetitions_simulate(&plans->scenario->platform, &(Repeated){simulate_once, plans, 1}, options, mean, scatter,
                              error);
}

static void forget_times(Result *result) {
  result->simulated = result->spread_estimated = result->paper_applies = false;
  result->simulation = (Simulation){.makespan_cycles = NAN, .margin_cycles = NAN, .bus_busy_cycles = {NAN, NAN}};
  for (int activity = 0; activity < ACTIVITIES; activity++) result->simulation.activity_cycles[activity] = NAN;
  result->scatter = (Scatter){NAN, NAN, NAN, NAN};
  result->spread_makespan_cycles = result->predicted_cycles = result->paper_cycles = result->bound_cycles = NAN;
  result->balance = result->contended = (Balance){NAN, NAN};
}

// NULL if the cores do not start together, or if there is only one.
static Scenario *with_spread_starts(const Scenario *scenario, const Result *result) {
  const double launch = plans_launch_to_spread(scenario, result->active_cores, result->contended);
  if (launch == 0) return NULL;
  Scenario *spread = scenario_copy(scenario);
  spread->platform.host.launch = launch;
  return spread;
}

void result_estimate_spread(const Scenario *scenario, Result *result) {
  g_autofree Scenario *spread = with_spread_starts(scenario, result);
  double predicted;
  result->spread_makespan_cycles = result->simulation.makespan_cycles;
  result->spread_estimated = spread != NULL || result->simulation.extrapolated;
  if (spread != NULL && result->predicted_cycles > 0 && result_predict(spread, &predicted, NULL))
    result->spread_makespan_cycles =
        fmax(result->bound_cycles, predicted * (result->simulation.makespan_cycles / result->predicted_cycles));
}

static bool simulate_spread(Plans *together, const MachineOptions *options, Result *result, GError **error) {
  Simulation simulation = result->simulation;
  g_autofree Scenario *spread = with_spread_starts(together->scenario, result);
  if (spread != NULL) {
    g_auto(Plans) plans;
    Scatter scatter;
    if (!plans_init(&plans, spread, error) || !simulate(&plans, options, &simulation, &scatter, error)) return false;
  }
  result->spread_makespan_cycles = simulation.makespan_cycles;
  result->spread_estimated = simulation.extrapolated;
  return true;
}

// An estimate below the floor is known to be too low. Its parts grow in proportion, so that they still sum to it.
static void raise_to_bound(Simulation *estimate, double bound) {
  if (estimate->makespan_cycles >= bound) return;
  Simulation raised = {0};
  simulation_add(&raised, estimate, bound / estimate->makespan_cycles);
  raised.makespan_cycles = bound;
  *estimate = raised;
}

double result_allow_for_ticks(const Result *result) {
  const double makespan = result->simulation.makespan_cycles;
  return makespan < result->bound_cycles && result->bound_cycles < makespan * (1 + 1e-6) ? makespan
                                                                                         : result->bound_cycles;
}

void result_take_simulation(Result *result, const Scenario *scenario, const Simulation *simulation, bool estimated) {
  result->simulated = true;
  result->simulation = *simulation;
  if (estimated && !cost_varies(&scenario->platform)) raise_to_bound(&result->simulation, result->bound_cycles);
  result->bound_cycles = result_allow_for_ticks(result);
  result->balance = regime_observed(scenario, result);
}

void result_begin(const Platform *platform, Result *result) {
  result->clock = platform->clock;
  result->tiles = 0;
  forget_times(result);
}

void result_count(Plans *plans, Result *result) {
  count(plans, result);
  result->balance = result->contended = plans_balance(plans);
  result->paper_cycles = plans_model(plans, model_saidi);
  result->paper_applies = plans->middle == NULL && plans->lowering == NULL && model_saidi_applies(&plans->outer);
}

bool result_evaluate(const Scenario *scenario, const ResultOptions *options, Result *result, GError **error) {
  result_begin(&scenario->platform, result);
  g_auto(Plans) plans;
  if (!plans_init(&plans, scenario, error)) {
    if (plans.tiles > 0) count(&plans, result);
    return false;
  }
  result_count(&plans, result);
  result->predicted_cycles = plans_predict(&plans, &result->bound_cycles);
  if (options->analytic) return true;
  if (!simulate(&plans, &options->machine, &result->simulation, &result->scatter, error)) {
    result_begin(&scenario->platform, result);
    return false;
  }
  const Simulation simulation = result->simulation;
  result_take_simulation(result, scenario, &simulation, options->machine.tolerance > 0 && simulation.extrapolated);
  if (!options->spread_starts || simulate_spread(&plans, &options->machine, result, error)) return true;
  result_begin(&scenario->platform, result);
  return false;
}

bool result_predict(const Scenario *scenario, double *cycles, GError **error) {
  g_auto(Plans) plans;
  if (!plans_init(&plans, scenario, error)) return false;
  *cycles = plans_model(&plans, model_predict);
  return true;
}
