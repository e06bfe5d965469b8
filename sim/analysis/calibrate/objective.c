#include "analysis/calibrate/objective.h"

#include "scenario/program.h"
#include "search/tune.h"

#include <math.h>

enum { DESCENT_LIMIT = 40 };
static const double SMALL_RESIDUAL = 0.03; // where the loss turns from a square into a size
static const double LEAST_SCATTER = 1e-4;  // no measurement is trusted further than this
static const double SLOPE_STEP = 2e-3, INTEGER_SLOPE_STEP = 2e-2;
static const double MOST_BEND = 0.5; // two successive changes differ by no more than this share of their mean

void objective_init(Objective *objective, Measurements *measurements, const ResultOptions *options, int workers) {
  *objective = (Objective){.measurements = measurements,
                           .options = *options,
                           .workers = workers,
                           .descent_limit = DESCENT_LIMIT,
                           .rows = measurements->count,
                           .left_out = g_new0(bool, measurements->count),
                           .offsets = g_new0(double, measurements->count),
                           .steps = g_new0(int64_t, measurements->count),
                           .slots = g_hash_table_new(NULL, NULL)};
}

void objective_clear(Objective *objective) {
  g_free(objective->left_out);
  g_free(objective->offsets);
  g_free(objective->steps);
  for (int t = 0; t < objective->slope_correction_count; t++) g_free(objective->slope_corrections[t].slopes);
  g_clear_pointer(&objective->slots, g_hash_table_unref);
}

static const Origin FIT_ORIGIN = {"--fit", 0};

static int find_slot(Objective *objective, const char *name, GError **error) {
  void *known = NULL;
  if (g_hash_table_lookup_extended(objective->slots, name, NULL, &known)) return GPOINTER_TO_INT(known);
  const int slot = config_add_slot(objective->measurements->config, name, FIT_ORIGIN, error);
  if (slot >= 0) g_hash_table_insert(objective->slots, (void *)name, GINT_TO_POINTER(slot));
  return slot;
}

bool objective_assume(Objective *objective, const Fit *fit, GError **error) {
  Config *config = objective->measurements->config;
  GHashTableIter slots;
  g_hash_table_iter_init(&slots, objective->slots);
  for (void *name, *slot; g_hash_table_iter_next(&slots, &name, &slot);)
    if (fit_find(fit, name) < 0) config_fill_slot(config, GPOINTER_TO_INT(slot), NULL, FIT_ORIGIN, NULL);
  for (int u = 0; u < fit->count; u += fit_entries(fit, u)) {
    const int slot = find_slot(objective, fit->unknowns[u].name, error);
    g_autofree char *text = fit_value_text(fit, u);
    if (slot < 0 || !config_fill_slot(config, slot, text, FIT_ORIGIN, error)) return false;
  }
  return true;
}

static bool model_cycles(const Objective *objective, const Scenario *scenario, bool simulate, double *cycles,
                         int64_t *steps, GError **error) {
  if (choices_any(&scenario->schedule.automatic))
    return error_set(error, ERROR_INPUT, "a measurement is of one schedule, so none of its keys can be `auto`");
  if (!simulate) return result_predict(scenario, cycles, error);
  Result result;
  if (!result_evaluate(scenario, &objective->options, &result, error)) return false;
  *cycles = result.simulation.makespan_cycles;
  *steps = result.simulation.simulated_steps;
  return true;
}

bool objective_run_row(const Objective *objective, int row, bool simulate, RowOutcome *outcome, GError **error) {
  const Measurements *measurements = objective->measurements;
  const Scenario *scenario = measurements_kernel(measurements, row, error);
  double measured = 0, modelled = 0;
  if (scenario != NULL && measurements_cycles(measurements, row, scenario, &measured, error) &&
      model_cycles(objective, scenario, simulate, &modelled, &outcome->simulated_steps, error)) {
    outcome->residual = log(modelled / measured);
    return true;
  }
  measurements_name_error(measurements, row, error);
  return false;
}

double objective_correction(const Objective *objective, const Fit *fit, int row) {
  double shift = objective->offsets[row];
  for (const SlopeCorrection *correction = objective->slope_corrections;
       correction < objective->slope_corrections + objective->slope_correction_count; correction++) {
    const double distance = fit->unknowns[correction->position].value - correction->origin;
    if (!isnan(distance)) shift += correction->slopes[row] * CLAMP(distance, -correction->range, correction->range);
  }
  return shift;
}

bool objective_residuals(Objective *objective, const Fit *fit, double *residuals, GError **error) {
  if (!objective_assume(objective, fit, error)) return false;
  for (int row = 0; row < objective->rows; row++) {
    residuals[row] = 0;
    if (objective->left_out[row]) continue;
    RowOutcome outcome = {0};
    if (!objective_run_row(objective, row, false, &outcome, error)) return false;
    residuals[row] = outcome.residual + objective_correction(objective, fit, row);
  }
  return true;
}

// The pseudo-Huber loss.
double residual_loss(double residual, double *slope) {
  const double root = sqrt(1 + (residual / SMALL_RESIDUAL) * (residual / SMALL_RESIDUAL));
  if (slope != NULL) *slope = residual / root;
  return residual * residual / (1 + root);
}

double residuals_loss(const double *residuals, int rows) {
  double loss = 0;
  for (int row = 0; row < rows; row++) loss += residual_loss(residuals[row], NULL);
  return isnan(loss) ? INFINITY : loss;
}

double objective_score_into(Objective *objective, Fit *fit, double *residuals) {
  const bool runs = objective_residuals(objective, fit, residuals, NULL);
  return fit->loss = runs ? residuals_loss(residuals, objective->rows) : INFINITY;
}

double objective_score(Objective *objective, Fit *fit) {
  g_autofree double *residuals = g_new(double, objective->rows);
  return objective_score_into(objective, fit, residuals);
}

// With a robust loss, the variance of least squares is replaced by the loss's mean squared slope over its mean
// curvature.
double residuals_noise(const Objective *objective, const Fit *fit, const double *residuals) {
  double squares = 0, curvature = 0;
  int rows = 0;
  for (int row = 0; row < objective->rows; row++) {
    if (objective->left_out[row]) continue;
    double slope;
    residual_loss(residuals[row], &slope);
    squares += slope * slope;
    curvature += pow(1 + pow(residuals[row] / SMALL_RESIDUAL, 2), -1.5);
    rows++;
  }
  const double variance = squares / MAX(rows - fit_free_count(fit), 1) / (curvature / rows);
  // Far from every row the curvature vanishes, and the loss itself is the better measure.
  const double ceiling = 4 * residuals_loss(residuals, objective->rows) / MAX(rows - fit_free_count(fit), 1);
  return MAX(MIN(variance, ceiling), LEAST_SCATTER * LEAST_SCATTER) / 2;
}

double objective_noise(Objective *objective, const Fit *fit) {
  g_autofree double *residuals = g_new(double, objective->rows);
  return objective_residuals(objective, fit, residuals, NULL) ? residuals_noise(objective, fit, residuals) : 0;
}

static bool residuals_at(Objective *objective, const Fit *fit, int position, double move, double *residuals) {
  Fit probe = *fit;
  probe.unknowns[position].value += move;
  return objective_residuals(objective, &probe, residuals, NULL);
}

// The integer is evaluated at three values, all on one side if the other side cannot run. Times are compared rather
// than residuals, since times are linear in a cost.
void objective_integer_slopes(Objective *objective, const Fit *fit, int position, const double *residuals,
                              double *slopes) {
  const Unknown *unknown = &fit->unknowns[position];
  const double step = fmax(1, round(INTEGER_SLOPE_STEP * fmax(fabs(unknown->value), unknown->scale / 10)));
  g_autofree double *below = g_new(double, objective->rows);
  g_autofree double *above = g_new(double, objective->rows);
  const double *low = below, *middle = residuals, *high = above;
  const bool runs_below = residuals_at(objective, fit, position, -step, below);
  if (!residuals_at(objective, fit, position, step, above)) {
    if (!runs_below || !residuals_at(objective, fit, position, -2 * step, above)) return;
    low = above, middle = below, high = residuals;
  } else if (!runs_below) {
    if (!residuals_at(objective, fit, position, 2 * step, below)) return;
    low = residuals, middle = above, high = below;
  }
  double bend = 0, change = 0;
  for (int row = 0; row < objective->rows; row++) {
    const double first = exp(middle[row]) - exp(low[row]), second = exp(high[row]) - exp(middle[row]);
    bend += fabs(second - first);
    change += fabs(second + first) / 2;
  }
  for (int row = 0; bend <= MOST_BEND * change && row < objective->rows; row++)
    slopes[row] = (exp(high[row] - residuals[row]) - exp(low[row] - residuals[row])) / (2 * step);
}

double *objective_slopes(Objective *objective, const Fit *fit, const double *residuals) {
  const int rows = objective->rows;
  double *slopes = g_new0(double, (size_t)rows * fit->count);
  g_autofree double *moved = g_new(double, rows);
  for (int u = 0; u < fit->count; u++) {
    const Unknown *unknown = &fit->unknowns[u];
    if (unknown_is_free_integer(unknown))
      objective_integer_slopes(objective, fit, u, residuals, slopes + (size_t)u * rows);
    if (!unknown_is_smooth(unknown)) continue;
    double step = SLOPE_STEP * fmax(fabs(unknown->value), unknown->scale / 10);
    bool runs = residuals_at(objective, fit, u, step, moved);
    if (!runs) runs = residuals_at(objective, fit, u, step = -step, moved);
    for (int row = 0; runs && row < rows; row++) slopes[(size_t)u * rows + row] = (moved[row] - residuals[row]) / step;
  }
  return slopes;
}

double objective_largest_change(Objective *objective, const Fit *fit, const double *before) {
  g_autofree double *after = g_new0(double, objective->rows);
  if (!objective_residuals(objective, fit, after, NULL)) return INFINITY;
  double largest = 0;
  for (int row = 0; row < objective->rows; row++) largest = fmax(largest, fabs(exp(after[row]) - exp(before[row])));
  return largest;
}

double objective_reach(Objective *objective, const Fit *fit, int position, double share) {
  Fit probe = *fit;
  Unknown *unknown = &probe.unknowns[position];
  double low = fmax(unknown->key->least, 1e-7), high = fmin(unknown->key->most, 1e9);
  g_autofree double *before = g_new0(double, objective->rows);
  unknown->value = unknown_allowed(unknown, 0);
  if (!objective_residuals(objective, &probe, before, NULL)) return NAN;
  unknown->value = high;
  if (objective_largest_change(objective, &probe, before) < share) return NAN;
  while (high > 1.05 * low) {
    unknown->value = sqrt(low * high);
    *(objective_largest_change(objective, &probe, before) < share ? &low : &high) = unknown->value;
  }
  return high;
}
