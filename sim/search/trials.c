#include "search/trials.h"

#include "result/energy.h"
#include "search/plainness.h"
#include "search/planning_work.h"

#include <math.h>

enum { SEED = 1 };

static const double LOOKUP_WORK = 1, LAYOUT_WORK = 0.5;

// The work for one simulation at the usual effort. A leader that is too long for that gets so many times as much.
static const double SCREENING_WORK = 8e3, LEADER_FACTOR = 5;

// Most plans take less work than this.
static const double USUAL_PLAN_WORK = 80;

// One plan may take this much work, or a few times what the largest square tile takes.
static const double MOST_PLAN_WORK = 15e3, BEYOND_SQUARE = 4;

Trials *trials_new(const Scenario *scenario, const TuneOptions *options, bool spread) {
  Trials *trials = g_new(Trials, 1);
  Space *space = &trials->space;
  space_init(space, scenario, &options->free);
  trials->options = *options;
  if (options->effort == 0) trials->options.effort = 1;
  trials->spread = spread;
  trials->random = g_rand_new_with_seed(SEED);
  trials->by_point = g_hash_table_new_full(point_hash, point_equal, NULL, g_free);
  trials->runnable = g_ptr_array_new();
  trials->measured = g_ptr_array_new();
  trials->work = 0;
  trials->simulations = 0;
  const Point square = space_square(space, space->given, TIER_SCRATCHPAD);
  trials->most_planning = fmax(trials->options.effort * MOST_PLAN_WORK, BEYOND_SQUARE * planning_work(space, &square));
  const bool chooses_cores = space->free.cores || space->gridded.count > 0;
  trials->bound = schedule_bound(scenario, chooses_cores ? space->most_cores : scenario->schedule.cores);
  trials->least = trials_value(trials, trials->bound.cycles, trials->bound.dynamic_joules);
  trials->ceiling = INFINITY;
  return trials;
}

void trials_free(Trials *trials) {
  g_rand_free(trials->random);
  g_hash_table_unref(trials->by_point);
  g_ptr_array_unref(trials->runnable);
  g_ptr_array_unref(trials->measured);
  g_free(trials);
}

double trials_work(const Trials *trials) { return trials->work + LAYOUT_WORK * (double)trials->space.layouts; }

bool trials_may_work(const Trials *trials, double limit) {
  return trials_work(trials) < limit && !tune_is_interrupted(&trials->options);
}

double trials_value(const Trials *trials, double cycles, double dynamic_joules) {
  return tune_objective_value(trials->options.objective, &trials->space.scenario.platform, cycles, dynamic_joules);
}

double trials_margin(const Trials *trials, double fraction) {
  return tune_objective_margin(trials->options.objective, &trials->space.scenario.platform, fraction);
}

static void report_progress(const Trials *trials, bool simulated) {
  if (trials->options.progress != NULL) trials->options.progress(simulated, trials->options.context);
}

// Clear the plans whether or not this fails.
static bool plan_trial(Trials *trials, const Trial *trial, Scenario *scenario, Plans *plans) {
  trials->work += trial->planning * (trials->spread ? 2 : 1);
  point_apply(&trial->point, &scenario->schedule);
  if (trials->spread) {
    g_auto(Plans) together;
    scenario->platform.host.launch = 0;
    if (plans_init(&together, scenario, NULL)) scenario->platform.host.launch = plans_spread_launch(&together);
  }
  return plans_init(plans, scenario, NULL);
}

static bool predict(Trials *trials, Trial *trial) {
  Space *space = &trials->space;
  trial->planning = planning_work(space, &trial->point);
  if (trial->planning > trials->most_planning) return false;
  if (space_would_wait(space, &trial->point)) return false;
  g_auto(Plans) plans;
  if (!plan_trial(trials, trial, &space->scenario, &plans)) return false;
  double bound;
  trial->steps = plans.steps;
  trial->bytes = plans.scratchpad_bytes;
  trial->complexity = plainness_complexity(space, &trial->point);
  trial->dynamic_joules = trials->options.objective != OBJECTIVE_MAKESPAN ? energy_dynamic(&plans) : 0;
  trial->predicted_cycles = plans_predict(&plans, &bound);
  trial->predicted = trials_value(trials, trial->predicted_cycles, trial->dynamic_joules);
  trial->bound = trials->options.analytic ? trial->predicted : trials_value(trials, bound, trial->dynamic_joules);
  report_progress(trials, false);
  return true;
}

Trial *trials_predict(Trials *trials, const Point *point) {
  trials->work += LOOKUP_WORK;
  Trial *trial = g_hash_table_lookup(trials->by_point, point);
  if (trial != NULL) return trial;
  trial = g_new(Trial, 1);
  *trial = (Trial){.point = *point, .predicted = INFINITY, .bound = INFINITY, .measured = NAN};
  g_hash_table_insert(trials->by_point, &trial->point, trial);
  if (predict(trials, trial)) g_ptr_array_add(trials->runnable, trial);
  return trial;
}

Trial *trials_predict_drawn(Trials *trials, const Point *point, const Trial *from) {
  const double usual = fmax(USUAL_PLAN_WORK, from != NULL ? from->planning : 0);
  if (planning_work(&trials->space, point) * g_rand_double(trials->random) <= usual)
    return trials_predict(trials, point);
  trials->work += LOOKUP_WORK;
  return NULL;
}

static void rank(Trials *trials, Trial *trial) {
  guint place = trials->measured->len;
  while (place > 0 && trial_score(trials->measured->pdata[place - 1]) > trial_score(trial)) place--;
  g_ptr_array_insert(trials->measured, (gint)place, trial);
}

static void set_measure(Trials *trials, Trial *trial, double value, Basis basis) {
  if (!isnan(trial->measured)) g_ptr_array_remove(trials->measured, trial);
  trials->simulations += !trials->options.analytic && trial->basis == BASIS_MODEL && basis != BASIS_MODEL;
  trial->measured = value;
  trial->basis = basis;
  rank(trials, trial);
}

void trials_record(Trials *trials, Trial *trial, const Result *result) {
  set_measure(trials, trial, trials_value(trials, result_makespan(result), result->dynamic_joules), BASIS_EXACT);
}

void trials_set_floor(Trials *trials, Trial *trial, double floor) {
  g_ptr_array_remove(trials->measured, trial);
  trial->floor = floor;
  rank(trials, trial);
}

static Screening screen(Trials *trials, const Trial *trial, Scenario *scenario, double work) {
  g_auto(Plans) plans;
  if (!plan_trial(trials, trial, scenario, &plans)) return (Screening){.basis = BASIS_MODEL};
  const double predicted =
      scenario == &trials->space.scenario ? trial->predicted_cycles : plans_model(&plans, model_predict);
  const Screening screening = screening_run(&plans, predicted, work);
  trials->work += screening.work;
  report_progress(trials, true);
  return screening;
}

void trials_screen(Trials *trials, Trial *trial, double work) {
  if (isinf(trial->predicted) || trial->basis == BASIS_EXACT || trial->screened >= work) return;
  trial->screened = work;
  const Screening screening =
      trials->options.analytic
          ? (Screening){.basis = BASIS_EXACT, .simulation.makespan_cycles = trial->predicted_cycles}
          : screen(trials, trial, &trials->space.scenario, work);
  if (screening.basis < trial->basis) return;
  const double value = trials_value(trials, screening.simulation.makespan_cycles, trial->dynamic_joules);
  set_measure(trials, trial, screening.basis == BASIS_EXACT ? value : fmax(value, trial->bound), screening.basis);
}

void trials_measure(Trials *trials, Trial *trial) {
  const double work = SCREENING_WORK * sqrt(trials->options.effort);
  trials_screen(trials, trial, work);
  // Nothing should lead on a prediction alone.
  if (trial->basis == BASIS_MODEL && trial == trials_leader(trials)) trials_screen(trials, trial, work * LEADER_FACTOR);
}

double trials_screen_in(Trials *trials, const Trial *trial, Scenario *scenario, double work) {
  const Screening screening = screen(trials, trial, scenario, work);
  return screening.basis != BASIS_MODEL
             ? trials_value(trials, screening.simulation.makespan_cycles, trial->dynamic_joules)
             : NAN;
}

Trial *trials_leader(const Trials *trials) { return trials->measured->len > 0 ? trials->measured->pdata[0] : NULL; }

double trials_to_beat(const Trials *trials) {
  return trials->measured->len > 0 ? fmin(trial_score(trials_leader(trials)), trials->ceiling) : trials->ceiling;
}
