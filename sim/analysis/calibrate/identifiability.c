#include "analysis/calibrate/identifiability.h"

#include <math.h>

static const double RIDGE = 1e-9;        // keeps collinear unknowns from making the matrix singular
static const double LEAST_EFFECT = 1e-6; // on the residuals, of a change by the unknown's whole scale or value
static const double LEAST_PART = 0.1;    // of an unknown's effect, for a partner to be named

static double *slopes_of_all(Objective *objective, const Fit *fit) {
  Fit freed = *fit;
  fit_free_all(&freed);
  g_autofree double *residuals = g_new0(double, objective->rows);
  // Slope corrections are left out, since the simulator's noise in them would make collinear unknowns look distinct.
  const int slope_correction_count = objective->slope_correction_count;
  objective->slope_correction_count = 0;
  objective_residuals(objective, &freed, residuals, NULL);
  double *slopes = objective_slopes(objective, &freed, residuals);
  objective->slope_correction_count = slope_correction_count;
  return slopes;
}

// The cosines between the columns of slopes. The column of an unknown without effect counts as orthogonal to all
// others.
static double *cosines(const double *slopes, int rows, const Fit *fit, Identifiability *identifiabilities) {
  const int n = fit->count;
  double *matrix = g_new0(double, n *n), lengths[MAX_UNKNOWNS];
  for (int a = 0; a < n; a++) {
    for (int b = 0; b < n; b++)
      for (int row = 0; row < rows; row++)
        matrix[a * n + b] += slopes[(size_t)a * rows + row] * slopes[(size_t)b * rows + row];
    lengths[a] = sqrt(matrix[a * n + a]);
    identifiabilities[a].shows = lengths[a] * unknown_size(&fit->unknowns[a]) > LEAST_EFFECT;
  }
  for (int a = 0; a < n; a++)
    for (int b = 0; b < n; b++) {
      const bool both_show = identifiabilities[a].shows && identifiabilities[b].shows;
      matrix[a * n + b] = a == b ? 1 + RIDGE : both_show ? matrix[a * n + b] / (lengths[a] * lengths[b]) : 0;
    }
  return matrix;
}

// The sweep operator of regression. Once a set of pivots is swept, their block holds minus its inverse, and each other
// column holds its coefficients on them, with its residual sum of squares on the diagonal.
static void sweep(double *matrix, int n, int pivot) {
  const double diagonal = matrix[pivot * n + pivot];
  for (int a = 0; a < n; a++)
    for (int b = 0; b < n; b++)
      if (a != pivot && b != pivot) matrix[a * n + b] -= matrix[a * n + pivot] * matrix[pivot * n + b] / diagonal;
  for (int a = 0; a < n; a++) matrix[a * n + pivot] = matrix[pivot * n + a] /= diagonal;
  matrix[pivot * n + pivot] = -1 / diagonal;
}

Identifiability *identifiability_measure(Objective *objective, const Fit *fit) {
  const int n = fit->count;
  Identifiability *identifiabilities = g_new0(Identifiability, n);
  g_autofree double *slopes = slopes_of_all(objective, fit);
  g_autofree double *matrix = cosines(slopes, objective->rows, fit, identifiabilities);
  for (int u = 0; u < n; u++)
    if (!fit->unknowns[u].held) sweep(matrix, n, u);
  for (int u = 0; u < n; u++) {
    const bool swept = !fit->unknowns[u].held;
    const double diagonal = fabs(matrix[u * n + u]);
    identifiabilities[u].unique = sqrt(swept ? 1 / diagonal : diagonal);
    for (int other = 0; other < n; other++)
      identifiabilities[u].partners[other] =
          other != u && !fit->unknowns[other].held && fabs(matrix[other * n + u]) / (swept ? diagonal : 1) > LEAST_PART;
  }
  return identifiabilities;
}
