#include "search/trials.h"

#include "base/count.h"
#include "result/budgeted_evaluation.h"
#include "result/plans.h"
#include "schedule/repetition.h"

#include <math.h>
#include <string.h>

enum { SEED = 1 };

// What each operation is charged.
static const double LOOKUP_WORK = 0.5, PLAN_WORK = 4, LEVEL_WORK = 2, VISIT_WORK = 0.3, REPLAY_WORK = 2000,
                    POLYHEDRAL_WORK = 3000, RESULT_WORK = 20;

// The work that one simulation may take at the usual effort. Runs whose cores are in step often recur at once, so their
// budget never falls to 0.
static const double EXACT_WORK = 75e3, FIRST_BUDGET = 60e3, LEAST_BUDGET_IN_STEP = 8e3, BUDGET_KEPT = 0.25;

// The penalty grows from none to the most between these numbers of steps.
static const double MOST_PENALTY = 0.003, QUICK_STEPS = 20e3, SLOW_STEPS = 150e3;

static guint hash_point(gconstpointer key) {
  uint64_t words[sizeof(Point) / sizeof(uint64_t)], hash = 0;
  memcpy(words, key, sizeof words);
  for (size_t word = 0; word < G_N_ELEMENTS(words); word++) hash = (hash ^ words[word]) * 0x9E3779B97F4A7C15U;
  return (guint)(hash >> 32);
}

static gboolean points_equal(gconstpointer a, gconstpointer b) { return memcmp(a, b, sizeof(Point)) == 0; }

Trials *trials_new(const Scenario *scenario, const TuneOptions *options, bool spread) {
  Trials *trials = g_new0(Trials, 1);
  space_init(&trials->space, scenario, &options->free);
  trials->scenario = *scenario;
  trials->options = *options;
  if (options->effort == 0) trials->options.effort = 1;
  trials->budget_in_step = trials->budget_out_of_step = FIRST_BUDGET * trials->options.effort;
  trials->spread = spread;
  trials->ceiling = trials->shown = INFINITY;
  trials->random = g_rand_new_with_seed(SEED);
  trials->by_point = g_hash_table_new_full(hash_point, points_equal, NULL, g_free);
  trials->runnable = g_ptr_array_new();
  trials->measured = g_ptr_array_new();
  return trials;
}

void trials_free(Trials *trials) {
  g_rand_free(trials->random);
  g_hash_table_unref(trials->by_point);
  g_ptr_array_unref(trials->runnable);
  g_ptr_array_unref(trials->measured);
  g_free(trials);
}

bool trials_may_work(const Trials *trials, double limit) {
  return trials->work < limit && (trials->options.interrupted == NULL || *trials->options.interrupted == 0);
}

static void charge_planning(Trials *trials, const Point *point) {
  Space *space = &trials->space;
  trials->work += PLAN_WORK;
  for (int loop = 0; loop < space->nest.kernel.loop_count; loop++)
    trials->work += point->tile[loop] < space_trips(space, loop) ? LEVEL_WORK : 0;
  trials->work += VISIT_WORK * (double)space_visits(space, point);
  if (space->nest.schedule.access != ACCESS_DMA) trials->work += REPLAY_WORK;
  if (space_suspect(space, point).kind != HAZARD_NONE) trials->work += POLYHEDRAL_WORK;
}

static bool plan_scenario(Trials *trials, const Point *point, Plans *plans) {
  charge_planning(trials, point);
  return plans_init(plans, &trials->scenario, NULL);
}

static void move_scenario_to(Trials *trials, const Point *point) {
  point_apply(point, &trials->scenario.schedule);
  if (!trials->spread) return;
  g_auto(Plans) together;
  double *launch = &trials->scenario.platform.host.launch;
  *launch = 0;
  if (plan_scenario(trials, point, &together)) *launch = plans_spread_launch(&together);
}

static double penalty_if_slow(const Trials *trials, const Point *point) {
  if (trials->options.analytic) return 1;
  const double slowness = ((double)space_steps(&trials->space, point) - QUICK_STEPS) / (SLOW_STEPS - QUICK_STEPS);
  return 1 + MOST_PENALTY * CLAMP(slowness, 0, 1);
}

// Whether neighbouring workers meet ragged tiles and the ends of rows together, which lets a run recur.
static bool is_in_step(const Plan *plan) {
  if (!plan->uniform || plan->domain != NULL) return false;
  const Share first = plan_share(plan, 0), second = plan_share(plan, MIN(1, plan->workers - 1));
  const Routine one = repetition_routine(plan, &first), other = repetition_routine(plan, &second);
  for (int level = 1; level < plan->level_count; level++)
    if (one.phase[level] != other.phase[level]) return false;
  return true;
}

static bool predict(Trials *trials, Trial *trial) {
  const Space *space = &trials->space;
  if (space_visits(space, &trial->point) > space->most_visits) return false;
  g_auto(Plans) plans;
  move_scenario_to(trials, &trial->point);
  if (!plan_scenario(trials, &trial->point, &plans)) return false;
  trial->bytes = plans.scratchpad_bytes;
  trial->predicted = plans_predict(&plans, &trial->bound);
  trial->in_step = is_in_step(&plans.outer);
  trial->penalty = trial->in_step ? 1 : penalty_if_slow(trials, &trial->point);
  return true;
}

Trial *trials_predict(Trials *trials, const Point *point) {
  trials->work += LOOKUP_WORK;
  Point rounded = *point;
  space_round(&trials->space, &rounded);
  Trial *trial = g_hash_table_lookup(trials->by_point, &rounded);
  if (trial != NULL) return trial;
  trial = g_new(Trial, 1);
  *trial = (Trial){.point = rounded, .predicted = INFINITY, .bound = NAN, .measured = NAN, .penalty = 1};
  g_hash_table_insert(trials->by_point, &trial->point, trial);
  if (predict(trials, trial)) g_ptr_array_add(trials->runnable, trial);
  return trial;
}

Trial *trials_add_result(Trials *trials, const Point *point, const Result *result) {
  Trial *trial = trials_predict(trials, point);
  trial->predicted = result->predicted_cycles;
  trial->bound = result->bound_cycles;
  trial->bytes = result->scratchpad_bytes;
  return trial;
}

double trials_bound(const Trials *trials, const Trial *trial) {
  return trials->options.analytic || isinf(trial->predicted) ? trial->predicted : trial->bound;
}

static void set_measure(Trials *trials, Trial *trial, double makespan, Basis basis) {
  if (!isnan(trial->measured)) g_ptr_array_remove(trials->measured, trial);
  trial->measured = makespan;
  trial->basis = basis;
  trial->penalty = basis == BASIS_MODEL ? penalty_if_slow(trials, &trial->point) : 1;
  trials->work += LOOKUP_WORK;
  guint place = trials->measured->len;
  while (place > 0 && trial_score(trials->measured->pdata[place - 1]) > trial_score(trial)) place--;
  g_ptr_array_insert(trials->measured, (gint)place, trial);
}

void trials_record(Trials *trials, Trial *trial, const Result *result) {
  trials->simulations += result->simulated && trial->basis == BASIS_MODEL;
  set_measure(trials, trial, result_makespan(result),
              result->simulated && result->simulation.extrapolated ? BASIS_EXTRAPOLATED : BASIS_EXACT);
  trials->worst_overestimate = fmax(trials->worst_overestimate, trial->predicted / trial->measured - 1);
}

static bool simulate(Trials *trials, Trial *trial, Budget budget) {
  Result result;
  move_scenario_to(trials, &trial->point);
  const bool simulated = budgeted_evaluate(&trials->scenario, budget, &result, &trials->work, NULL) && result.simulated;
  trials->work += RESULT_WORK;
  charge_planning(trials, &trial->point);
  if (simulated)
    trials_record(trials, trial, &result);
  else
    set_measure(trials, trial, trial->predicted, BASIS_MODEL);
  return simulated;
}

void trials_measure(Trials *trials, Trial *trial) {
  if (isinf(trial->predicted) || !isnan(trial->measured)) return;
  if (trials->options.analytic) {
    set_measure(trials, trial, trial->predicted, BASIS_EXACT);
    return;
  }
  double *budget = trial->in_step ? &trials->budget_in_step : &trials->budget_out_of_step;
  const bool simulated =
      simulate(trials, trial, (Budget){.exact = EXACT_WORK * trials->options.effort, .attempted = *budget});
  trials->unsimulated = simulated ? 0 : trials->unsimulated + 1;
  if (!simulated) *budget = fmax(*budget * BUDGET_KEPT, trial->in_step ? LEAST_BUDGET_IN_STEP : 0);
}

bool trials_simulate(Trials *trials, Trial *trial, double work) {
  return simulate(trials, trial, (Budget){.exact = work, .attempted = trial->in_step ? work : 0});
}

void trials_drop_unsimulated(Trials *trials) {
  for (guint rank = trials->measured->len; rank-- > 0;) {
    Trial *trial = trials->measured->pdata[rank];
    if (trial->basis != BASIS_MODEL) continue;
    trial->measured = NAN;
    g_ptr_array_remove_index(trials->measured, rank);
  }
}

Trial *trials_leader(const Trials *trials) { return trials->measured->len > 0 ? trials->measured->pdata[0] : NULL; }

int trial_compare_resources(const Trial *a, const Trial *b) {
  const Point *p = &a->point, *q = &b->point;
  const int64_t keys[][2] = {{p->cores, q->cores},
                             {a->bytes, b->bytes},
                             {p->fetch, q->fetch},
                             {p->sharing, q->sharing},
                             {p->buffers, q->buffers}};
  for (size_t key = 0; key < G_N_ELEMENTS(keys); key++)
    if (keys[key][0] != keys[key][1]) return count_compare(keys[key][0], keys[key][1]);
  if (a->measured < b->measured || a->measured > b->measured) return a->measured < b->measured ? -1 : 1;
  const int order = memcmp(p->order, q->order, sizeof p->order);
  if (order != 0) return order;
  for (int loop = 0; loop < MAX_LOOPS; loop++)
    if (p->tile[loop] != q->tile[loop]) return count_compare(p->tile[loop], q->tile[loop]);
  return 0;
}

static int compare_predicted_scores(gconstpointer first, gconstpointer second) {
  const double a = trial_predicted_score(*(Trial *const *)first), b = trial_predicted_score(*(Trial *const *)second);
  return (a > b) - (a < b);
}

void trials_sort_by_prediction(GPtrArray *some) { g_ptr_array_sort(some, compare_predicted_scores); }

GPtrArray *trials_ranked(const Trials *trials) {
  GPtrArray *ranked = g_ptr_array_copy(trials->runnable, NULL, NULL);
  trials_sort_by_prediction(ranked);
  return ranked;
}
