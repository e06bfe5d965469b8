#include "result/levels.h"

#include "models/breakdown.h"
#include "schedule/capacity.h"
#include "schedule/cost.h"
#include "schedule/legality/legality.h"
#include "schedule/middle.h"
#include "shortcuts/simulate.h"
#include "topology/chip.h"

#include <math.h>

typedef struct {
  unsigned shape;
  int64_t count;
  Scenario scenario;
  Plan plan;
} Inner;

struct MiddlePlans {
  Scenario outer;
  GPtrArray *inners; // the full shape first
  double cycles[1 << MAX_LOOPS];
};

static void count_cores_work(Levels *levels, const Plan *plan, int64_t times) {
  const Share last = plan_share(plan, plan->workers - 1);
  const int64_t cores = (plan->workers - 1) * plan_share(plan, 0).team + last.team;
  levels->tiles += plan->tiles * times;
  levels->steps += plan->steps * times;
  levels->active_cores = MAX(levels->active_cores, cores);
  levels->scratchpad_bytes = MAX(levels->scratchpad_bytes, plan->scratchpad_bytes);
}

static void free_inner(void *inner) {
  plan_clear(&((Inner *)inner)->plan);
  g_free(inner);
}

static bool plan_middle(Levels *levels, GError **error) {
  if (!middle_check(levels->scenario, error)) return false;
  MiddlePlans *middle = levels->middle = g_new(MiddlePlans, 1);
  middle->inners = g_ptr_array_new_with_free_func(free_inner);
  middle_outer(levels->scenario, &middle->outer);
  if (!plan_init(&levels->outer, &middle->outer, error) || !legality_check(levels->scenario, &levels->outer, error))
    return false;
  levels->outer.compute_by_shape = middle->cycles;
  for (unsigned shape = 0; shape < 1U << levels->outer.level_count; shape++) {
    const int64_t count = middle_shape_count(&levels->outer, shape);
    if (count == 0) continue;
    Inner *inner = g_new(Inner, 1);
    g_ptr_array_add(middle->inners, inner);
    middle->cycles[shape] = 0;
    inner->shape = shape;
    inner->count = count;
    middle_inner(levels->scenario, &levels->outer, shape, &inner->scenario);
    if (!plan_init(&inner->plan, &inner->scenario, error) ||
        !legality_check_inner(levels->scenario, &inner->plan, error))
      return false;
  }
  if (levels->outer.uniform) return true;
  return error_set(error, ERROR_INFEASIBLE, "schedule.middle.tile: a middle level needs boxes that keep their shape");
}

static const Inner *inner_at(const Levels *levels, unsigned number) { return levels->middle->inners->pdata[number]; }

static unsigned inner_count(const Levels *levels) { return levels->middle == NULL ? 0 : levels->middle->inners->len; }

static bool check_capacity(const Levels *levels, GError **error) {
  if (levels->middle == NULL) return capacity_check(&levels->outer, error);
  return capacity_check_named(&levels->outer, "schedule.middle.tile", "middle memory", error) &&
         capacity_check(&inner_at(levels, 0)->plan, error);
}

static bool plan_lanes(Levels *levels, GError **error) {
  Lowering *lowering = g_new(Lowering, 1);
  if (!access_lower(&levels->outer, lowering, error)) {
    g_free(lowering);
    return false;
  }
  levels->lowering = lowering;
  levels->scratchpad_bytes = lowering->scratchpad_bytes;
  return plan_init(&levels->outer, &lowering->lowered, error);
}

bool levels_init(Levels *levels, const Scenario *scenario, GError **error) {
  levels->scenario = scenario;
  levels->outer.domain = NULL;
  levels->outer.scenario = levels->outer.given = NULL;
  levels->middle = NULL;
  levels->lowering = NULL;
  levels->tiles = levels->steps = levels->active_cores = levels->scratchpad_bytes = 0;
  const bool by_dma = scenario->schedule.access == ACCESS_DMA;
  if (!(by_dma && scenario->schedule.uses_middle
            ? plan_middle(levels, error)
            : plan_init(&levels->outer, scenario, error) && legality_check(scenario, &levels->outer, error)))
    return false;
  if (levels->middle == NULL) count_cores_work(levels, &levels->outer, 1);
  for (unsigned n = 0; n < inner_count(levels); n++)
    count_cores_work(levels, &inner_at(levels, n)->plan, inner_at(levels, n)->count);
  if (!check_capacity(levels, error)) return false;
  bool known = by_dma ? cost_check_known(&levels->outer, error) : plan_lanes(levels, error);
  for (unsigned n = 0; known && n < inner_count(levels); n++)
    known = cost_check_known(&inner_at(levels, n)->plan, error);
  if (!known) levels->tiles = 0;
  return known;
}

void levels_clear(Levels *levels) {
  plan_clear(&levels->outer);
  if (levels->middle != NULL) g_ptr_array_unref(levels->middle->inners);
  g_clear_pointer(&levels->middle, g_free);
  if (levels->lowering != NULL) plan_clear(&levels->lowering->original);
  g_clear_pointer(&levels->lowering, g_free);
}

static void model_inners(Levels *levels, double (*model)(const Plan *plan)) {
  for (unsigned n = 0; n < inner_count(levels); n++)
    levels->middle->cycles[inner_at(levels, n)->shape] = model(&inner_at(levels, n)->plan);
}

double levels_model(Levels *levels, double (*model)(const Plan *plan)) {
  model_inners(levels, model);
  return model(&levels->outer);
}

double levels_predict(Levels *levels, double *bound) {
  model_inners(levels, model_predict);
  const PredictionParts parts = model_predict_parts(&levels->outer);
  *bound = levels->middle == NULL ? parts.bound : levels_model(levels, model_bound);
  return parts.cycles;
}

Balance levels_balance(Levels *levels) {
  model_inners(levels, model_predict);
  const Balance outer = model_balance(&levels->outer);
  if (levels->middle == NULL || !balance_hides_transfers(outer)) return outer;
  return model_balance(&inner_at(levels, 0)->plan);
}

static bool start_together(const Scenario *scenario, int64_t cores) {
  return cores > 1 && cost_start(scenario, cores - 1) <= cost_start(scenario, 0);
}

double levels_launch_to_spread(const Scenario *scenario, int64_t cores, Balance balance) {
  return start_together(scenario, cores) ? balance.transfer_cycles / (double)cores : 0;
}

double levels_spread_launch(Levels *levels) {
  if (!start_together(levels->scenario, levels->active_cores)) return 0;
  return levels_launch_to_spread(levels->scenario, levels->active_cores, levels_balance(levels));
}

Topology *levels_topology(const Levels *levels) {
  g_autofree InnerPlan *inner = g_new(InnerPlan, inner_count(levels));
  for (unsigned n = 0; n < inner_count(levels); n++)
    inner[n] = (InnerPlan){&inner_at(levels, n)->plan, inner_at(levels, n)->shape};
  return chip_topology(&levels->outer, inner, (int)inner_count(levels));
}

bool levels_simulate(Levels *levels, const MachineOptions *options, Simulation *simulation, GError **error) {
  // Extrapolation compares the controller's steps by their predicted times.
  if (options->tolerance > 0) model_inners(levels, model_predict);
  g_autofree Topology *topology = levels_topology(levels);
  if (!simulate_topology(topology, options, simulation, error)) return false;
  if (levels->lowering != NULL && !levels->lowering->summary.exact) simulation->extrapolated = true;
  return true;
}

void simulation_add(Simulation *sum, const Simulation *one, double times) {
  sum->makespan_cycles += one->makespan_cycles * times;
  sum->margin_cycles += one->margin_cycles * times;
  for (int activity = 0; activity < ACTIVITIES; activity++)
    sum->activity_cycles[activity] += one->activity_cycles[activity] * times;
  for (int direction = 0; direction < DIRECTIONS; direction++)
    sum->bus_busy_cycles[direction] += one->bus_busy_cycles[direction] * times;
  sum->simulated_steps += one->simulated_steps;
  sum->extrapolated = sum->extrapolated || one->extrapolated;
}
