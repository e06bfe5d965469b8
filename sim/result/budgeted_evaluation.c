#include "result/budgeted_evaluation.h"

#include "scenario/copy.h"
#include "schedule/cost.h"
#include "shortcuts/symmetry.h"
#include "topology/hop_cost.h"

#include <math.h>

// The work to start a run, to start each simulated core, to take a step, to serve a command, and to repeat one.
static const double RUN_WORK = 50, CORE_WORK = 4, STEP_WORK = 0.1, COMMAND_WORK = 0.17, REPEAT_WORK = 0.07;
// What a step takes besides, if it finds and awaits the transfers of other tiles.
static const double WAITING_WORK = 2;
// With this many simulated cores, their state no longer fits the caches and a step costs twice as much.
static const double CORES_TO_DOUBLE_COST = 4000;

const Budget SECONDARY_BUDGET = {.exact = 100e3, .attempted = 70e3};

// No run recurs before each simulated core has taken about this many steps for each of its buffers.
enum { STEPS_TO_RECUR = 3 };

// A private channel serves a transfer's further commands for less, or for nothing if they leave no gap.
static double commands_served(const Stage *stage, int a) {
  const ArrayPlan *array = &stage->plan->arrays[a];
  const Hop *hop = stage->streams[a].hops;
  const DmaCosts *costs = &hop->engine->dma.costs[array->direction];
  const double commands = (double)(array->commands + array->middle_commands);
  const double transfers = (double)(array->direction == DIRECTION_GET ? stage->plan->steps : stage->plan->tiles);
  if (!hop_is_private(hop) || stage->plan->waits || commands <= transfers) return commands;
  const bool leaves_gaps = costs->issue > 0 || costs->setup > 0 || costs->per_line > 0;
  return transfers + (leaves_gaps ? (commands - transfers) * REPEAT_WORK / COMMAND_WORK : 0);
}

RunCost budgeted_run_cost(const Plans *plans) {
  const Plan *plan = &plans->outer;
  g_autofree Topology *topology = plans_topology(plans);
  g_autoptr(GArray) classes = plan->waits ? classes_of_single_workers(plan) : symmetry_classes(topology->stages, NULL);
  const double cores = classes->len;
  double commands = 0;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) commands += commands_served(topology->stages, a);
  const double most = plans->middle != NULL ? (double)MAX(plans->steps, plan->steps)
                                            : (double)plan->steps * cores / (double)plan->workers;
  const Platform *platform = &plans->scenario->platform;
  const int64_t runs = cost_varies(platform) ? MAX(platform->variation.repetitions, 1) : 1;
  const double step = (STEP_WORK + COMMAND_WORK * commands / (double)plan->steps + plan->waits * WAITING_WORK) *
                      (1 + cores / CORES_TO_DOUBLE_COST);
  return (RunCost){.runs = runs,
                   .start = (double)runs * (RUN_WORK + CORE_WORK * cores),
                   .step = (double)runs * step,
                   .fewest =
                       plan->uniform && !plan->waits ? fmin(most, STEPS_TO_RECUR * cores * (double)plan->depth) : most,
                   .most = most};
}

static bool leave_to_model(const Scenario *scenario, Result *result, GError **error) {
  return result_evaluate(scenario, &(ResultOptions){.analytic = true}, result, error);
}

bool budgeted_evaluate_steps(const Scenario *scenario, const ResultOptions *options, int64_t steps, Result *result,
                             GError **error) {
  ResultOptions limited = *options;
  limited.machine.step_limit = steps;
  g_autoptr(GError) failure = NULL;
  if (result_evaluate(scenario, &limited, result, &failure)) return true;
  if (failure->code == ERROR_STEP_LIMIT) return leave_to_model(scenario, result, error);
  return error_pass_on(error, g_steal_pointer(&failure));
}

bool budgeted_evaluate(const Scenario *scenario, Budget budget, Result *result, GError **error) {
  g_auto(Plans) plans;
  if (!plans_init(&plans, scenario, NULL)) return leave_to_model(scenario, result, error);
  const RunCost cost = budgeted_run_cost(&plans);
  ResultOptions options = {0};
  int64_t limit = 0;
  if (cost.start + cost.step * cost.most > budget.exact) {
    const double steps = floor((budget.attempted - cost.start) / cost.step);
    if (steps < cost.fewest) return leave_to_model(scenario, result, error);
    options.machine.tolerance = BUDGETED_TOLERANCE;
    limit = (int64_t)steps;
  }
  return budgeted_evaluate_steps(scenario, &options, limit, result, error);
}

SpreadMakespan budgeted_spread(const Scenario *scenario, Budget budget) {
  if (cost_start(scenario, 1) > cost_start(scenario, 0)) return (SpreadMakespan){NAN, false};
  g_auto(Plans) plans;
  g_autofree Scenario *spread = scenario_copy(scenario);
  spread->platform.host.launch = plans_init(&plans, scenario, NULL) ? plans_spread_launch(&plans) : 0;
  Result result;
  if (spread->platform.host.launch == 0 || !budgeted_evaluate(spread, budget, &result, NULL))
    return (SpreadMakespan){NAN, false};
  return (SpreadMakespan){result_makespan(&result), result_is_exact(&result)};
}
