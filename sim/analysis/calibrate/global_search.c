#include "analysis/calibrate/global_search.h"

#include "analysis/calibrate/descent.h"
#include "analysis/calibrate/identifiability.h"
#include "analysis/calibrate/integer_search.h"
#include "analysis/calibrate/param_kind.h"
#include "analysis/calibrate/surrogate_correction.h"
#include "sweep/parallel.h"

#include <math.h>

enum { STARTS = 8, ESCAPE_ROUNDS = 4, SLOPE_ROUNDS = 6, FINISH_ROUNDS = 8 };
static const double SCALE_SHARE = 0.5, REVEAL_SHARE = 0.15;
static const double ROUGH_PRECISION = 0.1, FINAL_PRECISION = 1e-3;
static const double CLEAR_GAIN = 4; // in units of noise: two standard errors, which is the end of an interval

static Fit without_costs(Objective *objective, const Fit *fit) {
  Fit costless = *fit;
  params_neutralise(objective, &costless);
  for (Unknown *unknown = costless.unknowns; unknown < costless.unknowns + fit->count; unknown++)
    if (unknown_is_cost(unknown) && !unknown_is_param(unknown)) unknown->value = unknown_allowed(unknown, 0);
  for (int u = 0; u < fit->count; u++) {
    Fit trial = costless;
    trial.unknowns[u].value = 0;
    if (fit->unknowns[u].proportional && isfinite(objective_score(objective, &trial))) costless = trial;
  }
  return costless;
}

// A param that only multiplies other costs has no effect without them, so it is measured once they have their scales.
static void measure_scales_of_factors(Objective *objective, Fit *fit, const Fit *costless, const bool *measured) {
  Fit scaled = *costless;
  for (int u = 0; u < fit->count; u++)
    if (measured[u] || (fit->unknowns[u].proportional && fit->unknowns[u].whole))
      scaled.unknowns[u].value = fit->unknowns[u].scale;
  for (int u = 0; u < fit->count; u++) {
    Unknown *unknown = &fit->unknowns[u];
    if (measured[u] || !unknown_is_cost(unknown) || !unknown_is_param(unknown)) continue;
    const double reach = objective_reach(objective, &scaled, u, SCALE_SHARE);
    unknown->scale = isnan(reach) ? 1 : reach;
  }
}

static void measure_scales(Objective *objective, Fit *fit) {
  params_classify(objective, fit);
  const Fit costless = without_costs(objective, fit);
  bool measured[MAX_UNKNOWNS];
  for (int u = 0; u < fit->count; u++) {
    // A header or a fraction only multiplies other costs, and would seem to need a huge value without them.
    const Unit unit = fit->unknowns[u].key->unit;
    const Fit *beside = unit == UNIT_FRACTION || unit == UNIT_BYTES ? fit : &costless;
    const double reach = unknown_is_cost(&fit->unknowns[u]) ? objective_reach(objective, beside, u, SCALE_SHARE) : NAN;
    if (!isnan(reach)) fit->unknowns[u].scale = reach;
    measured[u] = !isnan(reach);
  }
  measure_scales_of_factors(objective, fit, &costless, measured);
}

typedef struct {
  Objective *objective;
  const Fit *fit;
  const Identifiability *identifiabilities; // at that fit, for an escape
} Trials;

// Start 0 is the scenario's own values. The entries of a table share one draw, which keeps its shape.
static bool descend_from_start(int start, void *output, void *context, G_GNUC_UNUSED GError **error) {
  const Trials *trials = context;
  Fit *fit = output;
  *fit = *trials->fit;
  g_autoptr(GRand) random = g_rand_new_with_seed(start);
  double factor = 1;
  for (Unknown *unknown = fit->unknowns; unknown < fit->unknowns + fit->count; unknown++) {
    if (unknown->at == 1 && start > 1) factor = exp(g_rand_double_range(random, -2.5, 0.5));
    if ((unknown_is_cost(unknown) || unknown->proportional) && (start > 0 || isnan(unknown->prior)))
      unknown->value = unknown_allowed(unknown, factor * unknown->scale);
  }
  descent_run(trials->objective, fit, ROUGH_PRECISION);
  return true;
}

static void keep_better(Fit *best, const Fit *trial, double margin) {
  if (trial->loss < best->loss - margin) *best = *trial;
}

bool search_from_many_starts(Objective *objective, Fit *fit, GError **error) {
  measure_scales(objective, fit);
  g_autofree Fit *ends = g_new(Fit, STARTS);
  if (!parallel_map((ParallelOptions){.workers = objective->workers, .unit = "searches"}, STARTS, descend_from_start,
                    &(Trials){objective, fit, NULL}, ends, sizeof *ends, error))
    return false;
  *fit = ends[0];
  for (int start = 1; start < STARTS; start++) keep_better(fit, &ends[start], 0);
  return true;
}

bool search_reveal(Objective *objective, Fit *fit, int position) {
  const double reach = objective_reach(objective, fit, position, REVEAL_SHARE);
  if (isnan(reach)) return false;
  fit->unknowns[position].value = reach;
  return true;
}

double search_far_value(const Unknown *unknown, int index) { return unknown->scale * (index + 1) * 0.6; }

// The value is held while the other unknowns are refitted, since a descent would otherwise undo the change.
static void try_value(const Trials *trials, int position, double value, Fit *best) {
  Fit trial = *trials->fit;
  trial.unknowns[position].value = unknown_allowed(&trial.unknowns[position], value);
  trial.unknowns[position].held = true;
  // A cost that this one was masking may become the limit when this one is lowered.
  for (int u = 0; value < trials->fit->unknowns[position].value && u < trial.count; u++)
    if (!trials->identifiabilities[u].shows && unknown_is_cost(&trial.unknowns[u]))
      search_reveal(trials->objective, &trial, u);
  descent_run(trials->objective, &trial, ROUGH_PRECISION);
  trial.unknowns[position].held = false;
  if (trial.loss < 2 * trials->fit->loss) descent_run(trials->objective, &trial, ROUGH_PRECISION);
  keep_better(best, &trial, 0);
}

static bool escape_along(int position, void *output, void *context, G_GNUC_UNUSED GError **error) {
  const Trials *trials = context;
  Fit *best = output;
  *best = *trials->fit;
  const Unknown *unknown = &trials->fit->unknowns[position];
  if (unknown_needs_scan(unknown)) integer_search(trials->objective, best, position);
  if (!unknown_is_cost(unknown)) return true;
  const double reach = objective_reach(trials->objective, trials->fit, position, REVEAL_SHARE);
  if (reach > unknown->value) try_value(trials, position, reach, best);
  if (fabs(unknown->value) > 0) try_value(trials, position, unknown_is_alpha(unknown) ? unknown->value / 8 : 0, best);
  if (trials->identifiabilities[position].unique > RIDGE_SHARE) return true;
  for (int far = 0; far < FAR_VALUES; far++) try_value(trials, position, search_far_value(unknown, far), best);
  return true;
}

// Leaves the fit as it is unless some trial gains more than `precision` times the noise.
static bool escape_once(Objective *objective, Fit *fit, double precision, GError **error) {
  g_autofree Identifiability *identifiabilities = identifiability_measure(objective, fit);
  g_autofree Fit *ends = g_new(Fit, fit->count);
  if (!parallel_map((ParallelOptions){.workers = objective->workers, .unit = "searches"}, fit->count, escape_along,
                    &(Trials){objective, fit, identifiabilities}, ends, sizeof *ends, error))
    return false;
  const Fit *best = fit;
  for (int u = 0; u < fit->count; u++) best = ends[u].loss < best->loss ? &ends[u] : best;
  keep_better(fit, best, precision * objective_noise(objective, best));
  return true;
}

bool search_escape(Objective *objective, Fit *fit, GError **error) {
  // The first correction needs rows that run, and an integer's placeholder value may prevent that.
  for (int u = 0; u < fit->count && isinf(fit->loss); u++)
    if (fit->unknowns[u].whole) integer_search(objective, fit, u);
  correction_renew_budget(objective);
  if (!correction_set(objective, fit, error)) return false;
  for (int round = 0; round < ESCAPE_ROUNDS && (round == 0 || correction_budget_covers(objective, 3)); round++) {
    Fit trial = *fit;
    descent_run(objective, &trial, ROUGH_PRECISION);
    if (!escape_once(objective, &trial, 1, error)) return false;
    if (trial.loss > fit->loss - objective_noise(objective, &trial)) break;
    bool moved = false;
    if (!correction_move_if_better(objective, fit, &trial, &moved, error)) return false;
    if (!moved) break;
  }
  return true;
}

bool search_refine(Objective *objective, Fit *fit, bool *finished, GError **error) {
  for (int round = 0; round < SLOPE_ROUNDS; round++) {
    const double before = fit->loss;
    correction_renew_budget(objective);
    correction_add_slopes(objective, fit);
    if (!descent_run_corrected(objective, fit, error)) return false;
    const double gain = (before - fit->loss) / objective_noise(objective, fit);
    *finished = !(gain > CLEAR_GAIN);
    if (!(gain > CLEAR_GAIN / 2)) break;
  }
  return true;
}

static bool integers_differ(const Fit *a, const Fit *b) {
  for (int u = 0; u < a->count; u++)
    if (a->unknowns[u].whole && a->unknowns[u].value != b->unknowns[u].value) return true;
  return false;
}

// A change of an integer is accepted for any gain, since its last digit is reported as if it were exact.
bool search_finish(Objective *objective, Fit *fit, bool *finished, GError **error) {
  for (int round = 0;; round++) {
    Fit trial = *fit;
    const bool settled = descent_run(objective, &trial, FINAL_PRECISION);
    if (!escape_once(objective, &trial, FINAL_PRECISION, error)) return false;
    const double gain = (fit->loss - trial.loss) / objective_noise(objective, &trial);
    *finished = settled && !(gain > CLEAR_GAIN);
    const bool is_worth_simulating = !*finished || (integers_differ(fit, &trial) && gain > FINAL_PRECISION);
    if (!is_worth_simulating || round == FINISH_ROUNDS || objective->step_budget <= 0) return true;
    bool moved = false;
    if (!correction_move_if_better(objective, fit, &trial, &moved, error)) return false;
    // A gain that the simulator denies may only mean that the slope corrections are out of date.
    if (!moved) return *finished || !settled || search_refine(objective, fit, finished, error);
  }
}
