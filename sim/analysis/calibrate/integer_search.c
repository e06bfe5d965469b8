#include "analysis/calibrate/integer_search.h"

#include "analysis/calibrate/descent.h"

#include <math.h>

enum { LARGEST_POWER = 40, LEAST_POWER = -12, ALL_UP_TO = 32, ZOOM_VALUES = 16 };
static const double PRECISION = 0.1;
static const double LEAST_GAIN = 1e-3; // in units of noise: below it two values tie, and the first stays

typedef struct {
  Objective *objective;
  Fit *best;
  int position;
  GArray *tried;    // values
  double last_loss; // of the last value, before the others adapted to it
} Scan;

static bool is_new(Scan *scan, double value) {
  for (guint v = 0; v < scan->tried->len; v++)
    if (g_array_index(scan->tried, double, v) == value) return false;
  g_array_append_val(scan->tried, value);
  return true;
}

// The value is held while the other unknowns are refitted, since a descent would otherwise undo the change.
static bool try_integer(Scan *scan, double value) {
  Fit trial = *scan->best;
  Unknown *unknown = &trial.unknowns[scan->position];
  unknown->value = unknown_allowed(unknown, value);
  if (!is_new(scan, unknown->value)) return false;
  // An equal loss means that no row tells this value from the last, as beyond the largest transfer.
  const double last_loss = scan->last_loss;
  scan->last_loss = objective_score(scan->objective, &trial);
  if (isinf(trial.loss) || trial.loss == last_loss) return false;
  unknown->held = true;
  descent_run(scan->objective, &trial, PRECISION);
  unknown->held = false;
  if (trial.loss < 2 * scan->best->loss) descent_run(scan->objective, &trial, PRECISION);
  if (!(trial.loss < scan->best->loss - LEAST_GAIN * objective_noise(scan->objective, &trial))) return false;
  *scan->best = trial;
  return true;
}

static double best_value(const Scan *scan) { return scan->best->unknowns[scan->position].value; }

// Powers of two come first and win ties, as hardware favours them. The loss need not fall towards the best value, so
// small values are all tried, and each finer grid spans two steps of the one before.
static void scan_range(Scan *scan) {
  try_integer(scan, 0);
  for (int power = LEAST_POWER; power < 0; power++) try_integer(scan, ldexp(1, power)); // an integer rounds these
  int last_that_matters = 0;
  for (int power = 0; power <= LARGEST_POWER; power++) {
    const double loss = scan->last_loss;
    try_integer(scan, ldexp(1, power));
    if (scan->last_loss != loss) last_that_matters = power;
  }
  for (int power = 0; power < last_that_matters; power++) try_integer(scan, ldexp(3, power));
  for (int value = 1; value <= ALL_UP_TO; value++) try_integer(scan, value);
  for (int64_t span = scan->best->unknowns[scan->position].whole ? (int64_t)fabs(best_value(scan)) : 0; span > 1;) {
    const int64_t step = MAX(1, span / ZOOM_VALUES);
    const double middle = best_value(scan);
    for (int64_t distance = step; distance <= span / 2; distance += step) {
      try_integer(scan, middle + (double)distance);
      try_integer(scan, middle - (double)distance);
    }
    span = step > 1 ? 2 * step : 0;
  }
}

// A descent finds a proportional integer once it affects some row, so it needs only starts below and above the costs
// that may mask it.
static void scan_as_cost(Scan *scan) {
  static const double SHARES[] = {0, 0.25, 1, 2};
  const double scale = scan->best->unknowns[scan->position].scale;
  for (size_t share = 0; share < G_N_ELEMENTS(SHARES); share++) try_integer(scan, SHARES[share] * scale);
}

void integer_search(Objective *objective, Fit *fit, int position) {
  g_autoptr(GArray) tried = g_array_new(FALSE, FALSE, sizeof(double));
  Scan scan = {objective, fit, position, tried, NAN};
  is_new(&scan, best_value(&scan));
  (fit->unknowns[position].proportional ? scan_as_cost : scan_range)(&scan);
  for (bool moved = fit->unknowns[position].whole; moved;)
    moved = try_integer(&scan, best_value(&scan) + 1) || try_integer(&scan, best_value(&scan) - 1);
}
