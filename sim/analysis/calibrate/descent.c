// Gauss-Newton with a trust region: the residuals are taken as linear in the unknowns, and NLopt minimises their loss
// within the bounds. That needs far fewer passes over the rows than handing it the models themselves would.
#include "analysis/calibrate/descent.h"

#include "analysis/calibrate/linear_model.h"
#include "analysis/calibrate/surrogate_correction.h"

#include <math.h>
#include <string.h>

enum { MAX_CORRECTIONS = 8 };
static const double LEAST_RADIUS = 1e-3, LARGEST_RADIUS = 4;
static const double FINE_PRECISION = 0.01;

// Moves the fit to the linear model's minimum within the radius, and returns the loss that the model predicts there.
static double take_linear_step(const LinearModel *linear, Fit *fit, double radius, double tolerance) {
  MoveLimits limits;
  linear_limit(linear, fit, radius, &limits);
  double moves[MAX_UNKNOWNS];
  const double loss = linear_solve(linear, fit, &limits, tolerance, moves);
  for (int v = 0; v < linear->count; v++) {
    Unknown *unknown = &fit->unknowns[linear->positions[v]];
    unknown->value = unknown_allowed(unknown, unknown->value + moves[v]);
  }
  return loss;
}

// Shrinks the radius until a step gains. Returns false once no step can gain `least_gain`.
static bool take_step(Objective *objective, Fit *fit, double *residuals, double *radius, double least_gain) {
  const int rows = objective->rows;
  g_autofree double *slopes = objective_slopes(objective, fit, residuals);
  g_autofree double *work = g_new(double, rows);
  LinearModel linear;
  linear_init(&linear, objective, fit, residuals, slopes, work);
  while (*radius >= LEAST_RADIUS) {
    Fit trial = *fit;
    const double predicted_gain = fit->loss - take_linear_step(&linear, &trial, *radius, least_gain);
    if (!(predicted_gain > least_gain)) return false;
    objective_score_into(objective, &trial, work);
    const double gain = fit->loss - trial.loss;
    *radius = gain > predicted_gain / 2   ? fmin(2 * *radius, LARGEST_RADIUS)
              : gain > predicted_gain / 5 ? *radius
                                          : *radius / 3;
    if (gain <= 0) continue;
    *fit = trial;
    memcpy(residuals, work, (size_t)rows * sizeof *work);
    return gain > least_gain || predicted_gain > 10 * least_gain;
  }
  return false;
}

static bool descend(Objective *objective, Fit *fit, double precision) {
  g_autofree double *residuals = g_new(double, objective->rows);
  objective_score_into(objective, fit, residuals);
  double radius = 1;
  for (int step = 0; step < objective->descent_limit && isfinite(fit->loss); step++)
    if (!take_step(objective, fit, residuals, &radius, precision * residuals_noise(objective, fit, residuals)))
      return true;
  return !isfinite(fit->loss);
}

bool descent_run_smooth(Objective *objective, Fit *fit, double precision) {
  Fit smooth = *fit;
  for (int u = 0; u < fit->count; u++) smooth.unknowns[u].held = !unknown_is_smooth(&fit->unknowns[u]);
  const bool settled = descend(objective, &smooth, precision);
  for (int u = 0; u < fit->count; u++) fit->unknowns[u].value = smooth.unknowns[u].value;
  fit->loss = smooth.loss;
  return settled;
}

// A step that fails because of an integer shrinks the radius for all unknowns, so the smooth ones then get a descent of
// their own.
bool descent_run(Objective *objective, Fit *fit, double precision) {
  const bool settled = descend(objective, fit, precision);
  return (!fit_has_free_integer(fit) || descent_run_smooth(objective, fit, precision)) && settled;
}

double descent_relaxed_loss(Objective *objective, const Fit *fit) {
  g_autofree double *residuals = g_new(double, objective->rows);
  g_autofree double *work = g_new(double, objective->rows);
  if (!fit_has_free_integer(fit) || !objective_residuals(objective, fit, residuals, NULL)) return fit->loss;
  g_autofree double *slopes = objective_slopes(objective, fit, residuals);
  LinearModel linear;
  linear_init(&linear, objective, fit, residuals, slopes, work);
  MoveLimits limits;
  linear_limit(&linear, fit, 1, &limits);
  double moves[MAX_UNKNOWNS];
  return fmin(fit->loss, linear_relax(&linear, &limits, moves));
}

static void move_halfway(Fit *fit, const Fit *target) {
  for (int u = 0; u < fit->count; u++)
    if (!fit->unknowns[u].held)
      fit->unknowns[u].value =
          unknown_allowed(&fit->unknowns[u], (fit->unknowns[u].value + target->unknowns[u].value) / 2);
}

bool descent_run_corrected(Objective *objective, Fit *fit, GError **error) {
  Fit trial = *fit;
  for (int corrections = 0, failures = 0; corrections < MAX_CORRECTIONS && failures < 2; corrections++) {
    if (corrections > 0 && !correction_budget_covers(objective, 1)) break;
    if (failures > 0) {
      move_halfway(&trial, fit);
    } else {
      descent_run(objective, &trial, FINE_PRECISION);
      if (fit->loss - trial.loss < 10 * FINE_PRECISION * objective_noise(objective, &trial)) break;
    }
    bool moved = false;
    if (!correction_move_if_better(objective, fit, &trial, &moved, error)) return false;
    failures = moved ? 0 : failures + 1;
  }
  return true;
}
