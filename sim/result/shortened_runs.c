#include "result/shortened_runs.h"

#include "base/count.h"
#include "scenario/copy.h"
#include "schedule/cost.h"

#include <string.h>

// Each run has twice the tiles of the one before. The first is long enough to average over the buffers and the cores.
enum { LEAST_TILES = 2, LEAST_STEPS = 1000, RUNS = 4 };

// Cores can stay in a lockstep that any disturbance ends, even the rounding of a longer run. So a rate counts only if
// the last run takes as long when its transfers vary by this fraction.
static const double DISTURBANCE = 1e-6;

// Whether the same cores do the same work for each tile of the outermost loop, however many there are.
static bool can_shorten(const Plans *plans) {
  const Plan *plan = &plans->outer;
  if (!plan->waits || plans->middle != NULL || plans->lowering != NULL || !plan->uniform || plan->uneven) return false;
  const int loop = plan->loop_order[0];
  return plan->grid[loop] == 1 && !cost_varies(&plans->scenario->platform) &&
         ((plan->outer_loops >> loop & 1U) != 0 ||
          (schedule_has_grid(&plans->scenario->schedule) && !plan->reduces[loop]));
}

// Whole tiles are left out, so a ragged last one stays. `steps` counts those of all the runs against the step limit.
static bool simulate_without(const Plans *plans, int64_t tiles, double variation, MachineOptions options,
                             int64_t *steps, Simulation *simulation, GError **error) {
  const int loop = plans->outer.loop_order[0];
  g_autofree Scenario *shorter = scenario_copy(plans->scenario);
  shorter->kernel.loops[loop].trips -= tiles * shorter->schedule.tile[loop];
  shorter->platform.variation.transfer = variation;
  options.tolerance = 0;
  if (options.step_limit > 0) options.step_limit = MAX(options.step_limit - *steps, 1);
  g_auto(Plans) own;
  if (!plans_init(&own, shorter, error) || !plans_simulate(&own, &options, simulation, error)) return false;
  *steps += simulation->simulated_steps;
  return true;
}

// The last core may differ between the two runs, so an activity that seems to shrink is taken to stay as it is.
static void carry_forward(const Simulation *before, const Simulation *last, double times, Simulation *whole) {
  const double added = times * (last->makespan_cycles - before->makespan_cycles);
  double growth[ACTIVITIES], total = 0;
  for (int a = 0; a < ACTIVITIES; a++)
    total += growth[a] = fmax(last->activity_cycles[a] - before->activity_cycles[a], 0);
  *whole = *last;
  whole->makespan_cycles += added;
  for (int a = 0; a < ACTIVITIES; a++) whole->activity_cycles[a] += added * growth[a] / total;
  for (int d = 0; d < DIRECTIONS; d++)
    whole->bus_busy_cycles[d] += CLAMP(times * (last->bus_busy_cycles[d] - before->bus_busy_cycles[d]), 0, added);
  whole->extrapolated = true;
}

// All the rates between the runs must agree. The pipeline must also have been full for most of the last run but one,
// since few cores are on the bus while it fills.
static bool has_settled(const Simulation runs[RUNS], double tolerance) {
  const double added = runs[RUNS - 1].makespan_cycles - runs[RUNS - 2].makespan_cycles;
  for (int run = 1; run < RUNS - 1; run++) {
    const double earlier = ldexp(runs[run].makespan_cycles - runs[run - 1].makespan_cycles, RUNS - 1 - run);
    if (fabs(added - earlier) > tolerance / 2 * added) return false;
  }
  return added > runs[RUNS - 2].makespan_cycles / 2;
}

bool shortened_runs_extrapolate(const Plans *plans, const MachineOptions *options, Simulation *simulation,
                                GError **error) {
  simulation->extrapolated = false;
  if (options->tolerance <= 0 || !can_shorten(plans)) return true;
  const int loop = plans->outer.loop_order[0];
  const int64_t all = count_divide_up(plans->scenario->kernel.loops[loop].trips, plans->scenario->schedule.tile[loop]);
  Simulation runs[RUNS] = {0}, disturbed, *const last = &runs[RUNS - 1];
  int64_t steps = 0;
  // Longer runs would save little.
  const int64_t most = all / 4;
  const int64_t first = MAX(LEAST_TILES, count_divide_up(LEAST_STEPS, MAX(plans->steps / all, 1)));
  if (first << (RUNS - 1) > most) return true;
  for (int64_t tiles = first, done = 1; tiles <= most; tiles *= 2, done++) {
    memmove(runs, runs + 1, (RUNS - 1) * sizeof *runs);
    if (!simulate_without(plans, all - tiles, 0, *options, &steps, last, error)) return false;
    if (done < RUNS || !has_settled(runs, options->tolerance)) continue;
    if (!simulate_without(plans, all - tiles, DISTURBANCE, *options, &steps, &disturbed, error)) return false;
    if (fabs(disturbed.makespan_cycles - last->makespan_cycles) > options->tolerance * last->makespan_cycles) continue;
    carry_forward(last - 1, last, 2 * (double)(all - tiles) / (double)tiles, simulation);
    simulation->simulated_steps = steps;
    break;
  }
  return true;
}
