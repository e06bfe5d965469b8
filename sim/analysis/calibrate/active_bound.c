#include "analysis/calibrate/active_bound.h"

#include "analysis/calibrate/linear_model.h"

#include <math.h>

// The threshold is three standard errors, since noise alone gives half of the costs that are truly 0 a best fit below
// their bound.
static const double CLEAR_GAIN = 9;
static const double NEAR_END = 2e-3; // of a param's size: a descent comes no closer to an end that it does not know

// The range of an integer or a param also ends where rows stop running, as when a cost would be negative.
static bool is_at_end(Objective *objective, const Fit *fit, int position, int direction) {
  const Unknown *unknown = &fit->unknowns[position];
  if (!unknown->whole && !unknown_is_param(unknown))
    return direction > 0 ? unknown->value >= unknown->key->most : unknown->value <= 2 * unknown_allowed(unknown, 0);
  Fit beyond = *fit;
  beyond.unknowns[position].value += direction * (unknown->whole ? 1 : NEAR_END * unknown_size(unknown));
  return isinf(objective_score(objective, &beyond));
}

// For an integer that acts in steps: the mean slopes as far as the nearest value within the range that changes a row.
static void take_inward_slopes(Objective *objective, const Fit *fit, int position, int direction,
                               const double *residuals, double *slopes) {
  g_autofree double *moved = g_new(double, objective->rows);
  const double value = fit->unknowns[position].value;
  Fit probe = *fit;
  bool changed = false;
  for (int64_t step = 1; !changed && (double)step <= fabs(value); step *= 2) {
    probe.unknowns[position].value = value - direction * (double)step;
    if (!objective_residuals(objective, &probe, moved, NULL)) return;
    for (int row = 0; row < objective->rows; row++) {
      slopes[row] = (residuals[row] - moved[row]) / (direction * (double)step);
      changed = changed || slopes[row] != 0;
    }
  }
}

static bool gains_beyond(Objective *objective, const Fit *fit, int position, int direction) {
  const int rows = objective->rows;
  const Unknown *unknown = &fit->unknowns[position];
  g_autofree double *residuals = g_new(double, rows);
  g_autofree double *work = g_new(double, rows);
  if (!objective_residuals(objective, fit, residuals, NULL)) return false;
  g_autofree double *slopes = objective_slopes(objective, fit, residuals);
  if (unknown->whole)
    take_inward_slopes(objective, fit, position, direction, residuals, slopes + (size_t)position * rows);
  LinearModel linear;
  linear_init(&linear, objective, fit, residuals, slopes, work);
  MoveLimits limits;
  linear_limit(&linear, fit, 1, &limits);
  int variable = 0;
  while (variable < linear.count && linear.positions[variable] != position) variable++;
  if (variable == linear.count) return false;
  double moves[MAX_UNKNOWNS];
  const double noise = residuals_noise(objective, fit, residuals);
  limits.lower[variable] = limits.upper[variable] = 0;
  const double within = linear_solve(&linear, fit, &limits, noise, moves);
  (direction > 0 ? limits.upper : limits.lower)[variable] = direction * ceil(fabs(unknown->value) + unknown->scale);
  const double beyond = linear_solve(&linear, fit, &limits, noise, moves);
  // The noise is estimated beyond the bound, since the scatter at the bound includes the misfit that is being tested.
  return within - beyond > CLEAR_GAIN * residuals_noise(objective, fit, linear_residuals(&linear, moves));
}

int active_bound_direction(Objective *objective, const Fit *fit, int position) {
  if (fit->unknowns[position].held) return 0;
  for (int direction = -1; direction <= 1; direction += 2)
    if (is_at_end(objective, fit, position, direction) && gains_beyond(objective, fit, position, direction))
      return direction;
  return 0;
}
