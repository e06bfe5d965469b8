#include "result/plans.h"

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
  double bound; // from the latest prediction
  Scenario scenario;
  Plan plan;
} Inner;

struct MiddlePlans {
  Scenario outer;
  GPtrArray *inners; // the full shape first
  double cycles[1 << MAX_LOOPS];
};

static void count_cores_work(Plans *plans, const Plan *plan, int64_t times) {
  const Share last = plan_share(plan, plan->workers - 1);
  const int64_t cores = (plan->workers - 1) * plan_share(plan, 0).team + last.team;
  plans->tiles += plan->tiles * times;
  plans->steps += plan->steps * times;
  plans->active_cores = MAX(plans->active_cores, cores);
  plans->scratchpad_bytes = MAX(plans->scratchpad_bytes, plan->scratchpad_bytes);
}

static void free_inner(void *inner) {
  plan_clear(&((Inner *)inner)->plan);
  g_free(inner);
}

// A resident array stays through all middle tiles, so a ragged one leaves it as much room as a full one.
static void place_residents(Plans *plans) {
  const GPtrArray *inners = plans->middle->inners;
  Plan *full = &((Inner *)inners->pdata[0])->plan;
  middle_place_residents(plans->scenario, &plans->outer, full);
  for (guint n = 1; n < inners->len; n++) {
    Plan *ragged = &((Inner *)inners->pdata[n])->plan;
    for (int a = 0; a < MIN(ragged->scenario->kernel.array_count, full->scenario->kernel.array_count); a++)
      if (ragged->arrays[a].resident && full->arrays[a].resident)
        plan_set_room(ragged, a, full->arrays[a].buffer_bytes);
  }
}

static bool plan_middle(Plans *plans, GError **error) {
  if (!middle_check(plans->scenario, error)) return false;
  MiddlePlans *middle = plans->middle = g_new(MiddlePlans, 1);
  middle->inners = g_ptr_array_new_with_free_func(free_inner);
  middle_outer(plans->scenario, &middle->outer);
  if (!plan_init(&plans->outer, &middle->outer, error) || !legality_check(plans->scenario, &plans->outer, error))
    return false;
  plans->outer.compute_by_shape = middle->cycles;
  for (unsigned shape = 0; shape < 1U << plans->outer.level_count; shape++) {
    const int64_t count = middle_shape_count(&plans->outer, shape);
    if (count == 0) continue;
    Inner *inner = g_new(Inner, 1);
    g_ptr_array_add(middle->inners, inner);
    middle->cycles[shape] = 0;
    inner->shape = shape;
    inner->count = count;
    middle_inner(plans->scenario, &plans->outer, shape, &inner->scenario);
    if (!plan_init(&inner->plan, &inner->scenario, error) ||
        !legality_check_inner(plans->scenario, &inner->plan, error))
      return false;
  }
  place_residents(plans);
  if (plans->outer.uniform) return true;
  return error_set(error, ERROR_INFEASIBLE,
                   "schedule.middle.tile: a middle level needs boxes that keep their shape, and their place among an "
                   "array's blocks");
}

static const Inner *inner_at(const Plans *plans, unsigned number) { return plans->middle->inners->pdata[number]; }

static unsigned inner_count(const Plans *plans) { return plans->middle == NULL ? 0 : plans->middle->inners->len; }

static bool check_capacity(const Plans *plans, GError **error) {
  if (plans->middle == NULL) return capacity_check_middle(&plans->outer, error) && capacity_check(&plans->outer, error);
  // A ragged middle tile can need the most, as when its sums do not spill and so keep all their buffers.
  unsigned fullest = 0;
  while (inner_at(plans, fullest)->plan.scratchpad_bytes < plans->scratchpad_bytes) fullest++;
  return capacity_check_named(&plans->outer, "schedule.middle.tile", "middle memory", error) &&
         capacity_check(&inner_at(plans, fullest)->plan, error);
}

static bool plan_lanes(Plans *plans, GError **error) {
  Lowering *lowering = g_new(Lowering, 1);
  if (!access_lower(&plans->outer, lowering, error)) {
    g_free(lowering);
    return false;
  }
  plans->lowering = lowering;
  plans->scratchpad_bytes = lowering->scratchpad_bytes;
  return plan_init(&plans->outer, &lowering->lowered, error);
}

bool plans_init(Plans *plans, const Scenario *scenario, GError **error) {
  plans->scenario = scenario;
  plans->outer.domain = NULL;
  plans->outer.parts = NULL;
  plans->outer.known_transfers = NULL;
  plans->outer.precedence = NULL;
  plans->outer.scenario = plans->outer.given = NULL;
  plans->middle = NULL;
  plans->lowering = NULL;
  plans->tiles = plans->steps = plans->active_cores = plans->scratchpad_bytes = 0;
  const bool by_dma = scenario->schedule.access == ACCESS_DMA;
  if (!(by_dma && scenario->schedule.uses_middle
            ? plan_middle(plans, error)
            : plan_init(&plans->outer, scenario, error) && legality_check(scenario, &plans->outer, error)))
    return false;
  if (plans->middle == NULL) count_cores_work(plans, &plans->outer, 1);
  for (unsigned n = 0; n < inner_count(plans); n++)
    count_cores_work(plans, &inner_at(plans, n)->plan, inner_at(plans, n)->count);
  if (!check_capacity(plans, error)) return false;
  bool known = by_dma ? cost_check_known(&plans->outer, error) : plan_lanes(plans, error);
  for (unsigned n = 0; known && n < inner_count(plans); n++) known = cost_check_known(&inner_at(plans, n)->plan, error);
  if (!known) plans->tiles = 0;
  return known;
}

void plans_clear(Plans *plans) {
  plan_clear(&plans->outer);
  if (plans->middle != NULL) g_ptr_array_unref(plans->middle->inners);
  g_clear_pointer(&plans->middle, g_free);
  if (plans->lowering != NULL) plan_clear(&plans->lowering->original);
  g_clear_pointer(&plans->lowering, g_free);
}

static void model_inners(Plans *plans, double (*model)(const Plan *plan)) {
  for (unsigned n = 0; n < inner_count(plans); n++)
    plans->middle->cycles[inner_at(plans, n)->shape] = model(&inner_at(plans, n)->plan);
}

double plans_model(Plans *plans, double (*model)(const Plan *plan)) {
  model_inners(plans, model);
  return model(&plans->outer);
}

double plans_predict(Plans *plans, double *bound) {
  for (unsigned n = 0; n < inner_count(plans); n++) {
    Inner *inner = plans->middle->inners->pdata[n];
    const PredictionParts within = model_predict_parts(&inner->plan);
    plans->middle->cycles[inner->shape] = within.cycles;
    inner->bound = within.bound;
  }
  const PredictionParts parts = model_predict_parts(&plans->outer);
  for (unsigned n = 0; n < inner_count(plans); n++)
    plans->middle->cycles[inner_at(plans, n)->shape] = inner_at(plans, n)->bound;
  *bound = plans->middle == NULL ? parts.bound : model_bound(&plans->outer);
  return parts.cycles;
}

Balance plans_balance(Plans *plans) {
  model_inners(plans, model_predict);
  const Balance outer = model_balance(&plans->outer);
  if (plans->middle == NULL || !balance_hides_transfers(outer)) return outer;
  return model_balance(&inner_at(plans, 0)->plan);
}

static bool start_together(const Scenario *scenario, int64_t cores) {
  return cores > 1 && cost_start(scenario, cores - 1) <= cost_start(scenario, 0);
}

double plans_launch_to_spread(const Scenario *scenario, int64_t cores, Balance balance) {
  return start_together(scenario, cores) ? balance.transfer_cycles / (double)cores : 0;
}

double plans_spread_launch(Plans *plans) {
  if (!start_together(plans->scenario, plans->active_cores)) return 0;
  return plans_launch_to_spread(plans->scenario, plans->active_cores, plans_balance(plans));
}

Topology *plans_topology(const Plans *plans) {
  g_autofree InnerPlan *inner = g_new(InnerPlan, inner_count(plans));
  for (unsigned n = 0; n < inner_count(plans); n++)
    inner[n] = (InnerPlan){&inner_at(plans, n)->plan, inner_at(plans, n)->shape};
  return chip_topology(&plans->outer, inner, (int)inner_count(plans));
}

bool plans_simulate(Plans *plans, const MachineOptions *options, Simulation *simulation, GError **error) {
  // Extrapolation compares the controller's steps by their predicted times.
  if (options->tolerance > 0) model_inners(plans, model_predict);
  g_autofree Topology *topology = plans_topology(plans);
  if (!simulate_topology(topology, options, simulation, error)) return false;
  if (plans->lowering != NULL && !plans->lowering->summary.exact) simulation->extrapolated = true;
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
