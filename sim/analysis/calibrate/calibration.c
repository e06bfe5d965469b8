#include "analysis/calibrate/calibration.h"

#include "analysis/calibrate/cost_selection.h"
#include "analysis/calibrate/descent.h"
#include "analysis/calibrate/diagnostics.h"
#include "analysis/calibrate/global_search.h"
#include "analysis/calibrate/identifiability.h"
#include "analysis/calibrate/surrogate_correction.h"
#include "output/progress.h"
#include "sweep/parallel.h"

#include <math.h>

enum { FOLDS = 10, LEAST_ROWS = 2, SIGNIFICANT_DIGITS = 5 };
typedef enum { STAGE_START, STAGE_ESCAPE, STAGE_REFINE, STAGE_FINISH, STAGE_HOLD, STAGE_ASSESS, ALL_STAGES } FitStage;
static const double FOLD_PRECISION = 0.02;
static const double COLLINEAR_SHARE = 0.005; // a unique share below this is only the error of taking slopes

void calibration_free(Calibration *calibration) {
  for (int u = 0; u < calibration->fit.count; u++) g_free(calibration->diagnostics[u].note);
  g_ptr_array_unref(calibration->remarks);
  g_free(calibration);
}

static bool fit_given_keys(Objective *objective, const Prior *prior, const char *const *keys, Fit *fit,
                           GError **error) {
  for (; *keys != NULL; keys++)
    if (prior_add_key(prior, fit, *keys) < 0)
      return error_set(error, ERROR_INPUT, "--fit: at most %d values can be fitted", MAX_UNKNOWNS);
  if (fit->count >= objective->rows)
    return error_set(error, ERROR_INPUT, "%d measurements cannot determine %d values; measure more or fit fewer",
                     objective->rows, fit->count);
  return search_from_many_starts(objective, fit, error);
}

// Where the rows are indifferent to a value, the scenario's is better than wherever the search happened to stop.
static bool hold_undetermined(Objective *objective, Fit *fit, GError **error) {
  const double allowed = fit->loss + objective_noise(objective, fit);
  g_autofree Identifiability *identifiabilities = identifiability_measure(objective, fit);
  const int free_before = fit_free_count(fit);
  for (int u = fit->count - 1; u >= 0; u--) {
    Fit trial = *fit;
    Unknown *unknown = &trial.unknowns[u];
    const bool determined = identifiabilities[u].shows && identifiabilities[u].unique > COLLINEAR_SHARE;
    const bool has_fallback = !isnan(unknown->prior) || (unknown->at == 1 && fit_entries(fit, u) == 1);
    const bool lacks_slopes = unknown->whole && !identifiabilities[u].shows;
    if (determined || !has_fallback || lacks_slopes) continue;
    unknown->value = unknown->prior;
    unknown->held = true;
    descent_run(objective, &trial, FOLD_PRECISION);
    if (trial.loss > allowed) continue;
    *fit = trial;
    g_free(identifiabilities);
    identifiabilities = identifiability_measure(objective, fit);
  }
  return fit_free_count(fit) == free_before || correction_set(objective, fit, error);
}

// Params at the end of their range keep their digits, if rounding would make some row's cost negative.
static void round_values(Objective *objective, Fit *fit) {
  Fit rounded = *fit;
  for (Unknown *unknown = rounded.unknowns; unknown < rounded.unknowns + fit->count; unknown++) {
    if (!unknown_is_smooth(unknown) || unknown->value == 0) continue;
    const double unit = pow(10, floor(log10(fabs(unknown->value))) + 1 - SIGNIFICANT_DIGITS);
    unknown->value = unknown_allowed(unknown, round(unknown->value / unit) * unit);
  }
  if (isfinite(objective_score(objective, &rounded))) *fit = rounded;
}

static bool measure_accuracy(Objective *objective, const Fit *fits, const int *choices, Accuracy *accuracy,
                             GError **error) {
  g_autofree double *modelled = g_new(double, objective->rows);
  g_autofree double *measured = g_new(double, objective->rows);
  if (!correction_simulate(objective, fits, choices, modelled, error)) return false;
  for (int row = 0; row < objective->rows; row++) {
    measured[row] = objective->measurements->measured[row].time;
    modelled[row] = measured[row] * exp(modelled[row]);
  }
  *accuracy = accuracy_measure(modelled, measured, objective->rows);
  return true;
}

typedef struct {
  Objective *objective;
  const Fit *fit;
  int *fold_of_row;
} Folds;

// Every value that a descent can find starts away from its fitted one. Otherwise a value that only the held-out rows
// determine would be right without being learned.
static bool fit_without_fold(int fold, void *output, void *context, G_GNUC_UNUSED GError **error) {
  const Folds *folds = context;
  Fit *fit = output;
  *fit = *folds->fit;
  for (int row = 0; row < folds->objective->rows; row++)
    folds->objective->left_out[row] = folds->fold_of_row[row] == fold;
  for (Unknown *unknown = fit->unknowns; unknown < fit->unknowns + fit->count; unknown++)
    if (unknown_is_smooth(unknown) && !unknown_needs_scan(unknown))
      unknown->value = unknown_allowed(unknown, unknown->value * (fold % 2 ? 0.8 : 1.25));
  // An integer or a param may be, or may move to, where some row cannot run.
  Objective whole = *folds->objective;
  g_autofree bool *none = g_new0(bool, whole.rows);
  whole.left_out = none;
  if (isinf(objective_score(&whole, fit))) *fit = *folds->fit;
  const Fit start = *fit;
  descent_run(folds->objective, fit, FOLD_PRECISION);
  if (isfinite(objective_score(&whole, fit))) return true;
  *fit = start;
  descent_run_smooth(folds->objective, fit, FOLD_PRECISION);
  if (isinf(objective_score(&whole, fit))) *fit = start;
  return true;
}

static bool cross_validate(Objective *objective, Calibration *calibration, GError **error) {
  const int count = calibration->folds = MIN(FOLDS, objective->rows);
  g_autofree int *fold_of_row = g_new0(int, objective->rows);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int row = 0; row < objective->rows; row++) {
    const int other = g_rand_int_range(random, 0, row + 1);
    fold_of_row[row] = fold_of_row[other];
    fold_of_row[other] = row % count;
  }
  g_autofree Fit *fits = g_new(Fit, count);
  Folds folds = {objective, &calibration->fit, fold_of_row};
  return parallel_map((ParallelOptions){.workers = objective->workers, .unit = "folds"}, count, fit_without_fold,
                      &folds, fits, sizeof *fits, error) &&
         measure_accuracy(objective, fits, fold_of_row, &calibration->cross_validated, error);
}

static bool assess(Objective *objective, Calibration *calibration, GError **error) {
  Interval intervals[MAX_UNKNOWNS];
  if (!intervals_find(objective, &calibration->fit, intervals, error)) return false;
  for (int u = 0; u < calibration->fit.count; u++) calibration->diagnostics[u].interval = intervals[u];
  diagnostics_assign(objective, calibration);
  diagnostics_remark_on_surrogate(objective, calibration);
  diagnostics_remark_on_directions(objective, calibration);
  return measure_accuracy(objective, &calibration->fit, NULL, &calibration->training, error) &&
         cross_validate(objective, calibration, error);
}

static bool finish(Objective *objective, Calibration *calibration, GError **error) {
  bool finished = false;
  correction_renew_budget(objective);
  if (!search_finish(objective, &calibration->fit, &finished, error)) return false;
  calibration->finished &= finished;
  return true;
}

static bool run_stage(Objective *objective, Calibration *calibration, FitStage stage, GError **error) {
  switch (stage) {
  case STAGE_ESCAPE:
    return search_escape(objective, &calibration->fit, error);
  case STAGE_REFINE:
    return search_refine(objective, &calibration->fit, &calibration->finished, error);
  case STAGE_FINISH:
    return finish(objective, calibration, error);
  default:
    return hold_undetermined(objective, &calibration->fit, error);
  }
}

// This runs many jobs that are each too short for a progress bar, so they share one.
static bool polish(Objective *objective, Calibration *calibration, Progress *progress, GError **error) {
  for (FitStage stage = STAGE_ESCAPE; stage < STAGE_ASSESS; stage++) {
    progress_update(progress, stage);
    const bool done = run_stage(objective, calibration, stage, error);
    progress_clear(progress);
    if (!done) return false;
  }
  return true;
}

static bool calibrate(Objective *objective, const char *const *keys, Calibration *calibration, GError **error) {
  const bool automatic = keys[0] == NULL;
  if (!prior_check_keys(objective, keys, error)) return false;
  if (objective->rows < LEAST_ROWS)
    return error_set(error, ERROR_INPUT, "one measurement cannot both fit a value and test it; measure more");
  const char *const required[] = {SELECTION_COSTS[0], NULL};
  const bool may_supply = automatic && !prior_is_overridden(objective, required[0]);
  g_autofree Prior *prior = prior_read(objective, may_supply ? required : keys, error);
  Fit *fit = &calibration->fit;
  Progress progress = progress_start("stages", 0, ALL_STAGES);
  if (prior == NULL || !(automatic ? selection_choose(objective, prior, fit, error)
                                   : fit_given_keys(objective, prior, keys, fit, error)))
    return false;
  if (!polish(objective, calibration, &progress, error)) return false;
  round_values(objective, fit);
  if (automatic) diagnostics_remark_on_unchosen(objective, prior, calibration);
  return assess(objective, calibration, error);
}

Calibration *calibration_run(Objective *objective, const char *const *keys, GError **error) {
  g_autoptr(Calibration) calibration = g_new0(Calibration, 1);
  calibration->remarks = g_ptr_array_new_with_free_func(g_free);
  return calibrate(objective, keys, calibration, error) ? g_steal_pointer(&calibration) : NULL;
}
