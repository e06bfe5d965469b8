#include "analysis/calibrate/param_kind.h"

#include <math.h>

enum { LARGEST_POWER = 40, SLOPE_PROBES = 9 };
static const double NUDGE = 1e-7;
static const double WHOLE_SHARE = 0.5;
static const double UNMASKED_SHARE = 16; // of a measurement: no transfer hides a computation that long
static const double LEAST_SCALE = 1e-3;  // so that a param which is no cost moves in proportion to its own value

static bool all_rows_resolve(Objective *objective, const Fit *fit) {
  bool resolves = objective_assume(objective, fit, NULL);
  for (int row = 0; resolves && row < objective->rows; row++)
    resolves = points_resolve(objective->measurements->points, row, NULL) != NULL;
  return resolves;
}

// Both sides are tried, since the value may be at the end of its range.
static bool takes_fractions(Objective *objective, const Fit *fit, int position) {
  const double value = fit->unknowns[position].value;
  Fit probe = *fit;
  for (int side = -1; side <= 1; side += 2) {
    probe.unknowns[position].value = value + side * NUDGE * (fabs(value) + 1);
    if (all_rows_resolve(objective, &probe)) return true;
  }
  return false;
}

// It is nudged at values from 0.001 to 100,000, since a slower cost may hide it at most of them. They are irrational,
// so that no nudge crosses a step.
static bool has_slope(Objective *objective, const Fit *fit, int position) {
  g_autofree double *before = g_new(double, objective->rows);
  Fit probe = *fit;
  double *value = &probe.unknowns[position].value;
  for (int p = -1; p < SLOPE_PROBES; p++) {
    *value = p < 0 ? fit->unknowns[position].value * (1 + G_PI / 1000) : G_PI / 3000 * pow(10, p);
    if (!objective_residuals(objective, &probe, before, NULL)) continue;
    *value *= 1 + NUDGE;
    const double change = objective_largest_change(objective, &probe, before);
    if (change > 0 && isfinite(change)) return true;
  }
  return false;
}

// Doubles the rise until some row changes by `share` of its measurement, and leaves the unknown there.
static bool raise_until_it_shows(Objective *objective, Fit *fit, int position, double share) {
  g_autofree double *before = g_new(double, objective->rows);
  fit->unknowns[position].value = 0;
  if (!objective_residuals(objective, fit, before, NULL)) return false;
  for (int power = 0; power <= LARGEST_POWER; power++) {
    fit->unknowns[position].value = ldexp(1, power);
    if (objective_largest_change(objective, fit, before) >= share) return true;
  }
  return false;
}

// The least power of two at which it changes some row by `share` of its measurement, against a value of 0. NaN unless
// it acts as a cost there: the rows take longer in proportion to it.
static double reach_as_cost(Objective *objective, const Fit *fit, int position, double share) {
  Fit probe = *fit;
  g_autofree double *residuals = g_new(double, objective->rows);
  g_autofree double *slopes = g_new0(double, objective->rows);
  if (!raise_until_it_shows(objective, &probe, position, share) ||
      !objective_residuals(objective, &probe, residuals, NULL))
    return NAN;
  objective_integer_slopes(objective, &probe, position, residuals, slopes);
  double sum = 0;
  for (int row = 0; row < objective->rows; row++) sum += slopes[row];
  return sum > 0 ? probe.unknowns[position].value : NAN;
}

void params_neutralise(Objective *objective, Fit *fit) {
  for (int u = 0; u < fit->count; u++) {
    Fit neutral = *fit;
    neutral.unknowns[u].value = 1;
    if (unknown_is_param(&fit->unknowns[u]) && takes_fractions(objective, fit, u) &&
        isfinite(objective_score(objective, &neutral)))
      *fit = neutral;
  }
}

void params_classify(Objective *objective, Fit *fit) {
  Fit probe = *fit;
  for (Unknown *unknown = probe.unknowns; unknown < probe.unknowns + fit->count; unknown++)
    if (unknown_is_cost(unknown)) unknown->value = unknown_allowed(unknown, 0);
  params_neutralise(objective, &probe);
  for (int u = 0; u < fit->count; u++) {
    Unknown *unknown = &fit->unknowns[u];
    if (!unknown_is_param(unknown)) continue;
    const bool fractional = takes_fractions(objective, &probe, u);
    const double reach = reach_as_cost(objective, &probe, u, fractional ? UNMASKED_SHARE : WHOLE_SHARE);
    unknown->proportional = !isnan(reach);
    unknown->whole = !fractional || (!unknown->proportional && !has_slope(objective, &probe, u));
    if (unknown->proportional || !unknown->whole) unknown->scale = unknown->proportional ? reach : LEAST_SCALE;
  }
}
