#include "search/screening.h"

#include "base/count.h"
#include "result/budgeted_evaluation.h"
#include "scenario/copy.h"
#include "schedule/cost.h"

#include <math.h>

// A shortened nest leaves each worker at least this many tiles, and each sum this many steps, so that it has a steady
// state.
enum { LEAST_TILES = 2, LEAST_STEPS = 8 };

// A nest that cannot be shortened enough is still run if it takes at most this many times the work.
static const double OVERRUN = 4;

// Fails if the run takes more than `work`. Adds what it took to `spent`.
static bool simulate(Plans *plans, const RunCost *cost, double work, Simulation *simulation, double *spent) {
  const MachineOptions options = {.step_limit = (int64_t)fmin(fmax(work / cost->step, 1), 0x1p62)};
  Result result;
  const bool ran = cost_varies(&plans->scenario->platform)
                       ? result_evaluate(plans->scenario, &(ResultOptions){.machine = options}, &result, NULL)
                       : plans_simulate(plans, &options, &result.simulation, NULL);
  *spent +=
      cost->start + cost->step * (double)(ran ? result.simulation.simulated_steps / cost->runs : options.step_limit);
  if (ran) *simulation = result.simulation;
  return ran;
}

// Drops tiles from the outer loops first. It drops whole rounds of them, so that the last tile stays as ragged, the
// deal as uneven, and the cores as much in step as they were. Returns false if there are none to drop.
static bool shorten(const Plan *plan, double factor, Scenario *shorter) {
  int64_t tiles = plan->tiles;
  bool shortened = false;
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count && factor > 1; level++) {
    const int loop = level->loop;
    Kernel *kernel = &shorter->kernel;
    if (kernel->loops[loop].bounded || kernel_bounds_others(kernel, loop)) continue;
    const bool reduces = plan->reduces[loop], in_chunks = !reduces && !schedule_has_grid(&shorter->schedule);
    const int64_t others = MAX(tiles / level->count, 1);
    const int64_t round = in_chunks ? plan->workers / count_common_divisor(others, plan->workers) : plan->grid[loop];
    const int64_t least = in_chunks ? count_divide_up(LEAST_TILES * plan->workers, others)
                                    : (reduces ? LEAST_STEPS : LEAST_TILES) * round;
    g_assert(round > 0);
    const int64_t wanted = MAX(least, (int64_t)((double)level->count / factor));
    const int64_t dropped = MAX(0, level->count - wanted) / round * round, count = level->count - dropped;
    kernel->loops[loop].trips -= dropped * shorter->schedule.tile[loop];
    shorter->schedule.middle_tile[loop] = kernel->loops[loop].trips;
    factor *= (double)count / (double)level->count;
    if (!reduces) tiles = others * count;
    shortened |= dropped > 0;
  }
  return shortened;
}

// Returns whether the whole run is worth a try, since the shorter one recurred or there was none.
static bool sample(const Plans *plans, double factor, double predicted, double work, Screening *screening) {
  g_autofree Scenario *shorter = scenario_copy(plans->scenario);
  if (plans->middle != NULL || plans->lowering != NULL || kernel_is_routed(&shorter->kernel) ||
      !shorten(&plans->outer, factor, shorter))
    return true;
  g_auto(Plans) sampled;
  if (!plans_init(&sampled, shorter, NULL)) return true;
  const RunCost cost = budgeted_run_cost(&sampled);
  Simulation simulation;
  if (!simulate(&sampled, &cost, work * OVERRUN, &simulation, &screening->work)) return false;
  screening->basis = BASIS_SAMPLE;
  screening->simulation = (Simulation){.extrapolated = true};
  const double predicted_sample = plans_model(&sampled, model_predict);
  simulation_add(&screening->simulation, &simulation, predicted_sample > 0 ? predicted / predicted_sample : 1);
  return (double)simulation.simulated_steps < 0.9 * cost.most * (double)cost.runs;
}

Screening screening_run(Plans *plans, double predicted, double work) {
  Screening screening = {.basis = BASIS_MODEL, .simulation.makespan_cycles = predicted};
  const RunCost cost = budgeted_run_cost(plans);
  const double factor = cost.step * cost.most / work;
  if (factor > 2 && !sample(plans, factor * 2, predicted, work, &screening)) return screening;
  if (simulate(plans, &cost, work * (screening.basis == BASIS_SAMPLE ? 1 : OVERRUN), &screening.simulation,
               &screening.work))
    screening.basis = BASIS_EXACT;
  return screening;
}

bool screening_evaluate(const Scenario *scenario, double work, Result *result, GError **error) {
  if (!result_evaluate(scenario, &(ResultOptions){.analytic = true}, result, error)) return false;
  g_auto(Plans) plans;
  if (!plans_init(&plans, scenario, error)) return false;
  const Screening screening = screening_run(&plans, result->predicted_cycles, work);
  if (screening.basis != BASIS_MODEL)
    result_take_simulation(result, scenario, &screening.simulation, screening.basis == BASIS_SAMPLE);
  return true;
}
