#include "analysis/calibrate/diagnostics.h"

#include "analysis/calibrate/active_bound.h"
#include "analysis/calibrate/cost_selection.h"
#include "analysis/calibrate/identifiability.h"
#include "scenario/program.h"

#include <math.h>

// The interval of a value of 0 is narrow while it spans less than this share of the unknown's scale.
static const double NARROW_SHARE = 0.2;
static const double POOR_SURROGATE = 0.05; // a mean error; it is usually below 1%

const char *fit_status_name(FitStatus status) {
  static const char *const NAMES[] = {"fitted", "weak", "inseparable", "no effect", "at bound", "unfinished"};
  return NAMES[status];
}

static void append_item(GString *list, const char *item) {
  g_string_append_printf(list, list->len ? ", %s" : "%s", item);
}

static char *list_partners(const Fit *fit, const Identifiability *identifiability) {
  GString *list = g_string_new(NULL);
  for (int u = 0; u < fit->count; u++) {
    g_autofree char *label = identifiability->partners[u] ? fit_label(fit, u) : NULL;
    if (label != NULL) append_item(list, label);
  }
  return g_string_free(list, FALSE);
}

static FitStatus classify(const Unknown *unknown, const Identifiability *identifiability, Interval interval) {
  const double size = fabs(unknown->value);
  const bool wide = interval.high - interval.low > (size > 0 ? size : NARROW_SHARE * unknown->scale);
  const bool loose = wide || (size > 0 && (unknown->value < 0 ? -interval.high : interval.low) < size / 4);
  if (!identifiability->shows && (!unknown->whole || (isinf(interval.low) && isinf(interval.high))))
    return FIT_STATUS_NO_EFFECT;
  if (identifiability->unique < INSEPARABLE_SHARE && (wide || unknown->held)) return FIT_STATUS_INSEPARABLE;
  return loose || unknown->held ? FIT_STATUS_WEAK : FIT_STATUS_FITTED;
}

static char *explain(const Fit *fit, int position, const Identifiability *identifiability, FitStatus status) {
  const Unknown *unknown = &fit->unknowns[position];
  const char *origin = unknown->held ? "left as the scenario has it" : "one choice of many that fit as well";
  g_autofree char *partners = list_partners(fit, identifiability);
  switch (status) {
  case FIT_STATUS_NO_EFFECT:
    return g_strdup_printf("no row depends on it; %s", origin);
  case FIT_STATUS_INSEPARABLE:
    return g_strdup_printf("the data cannot tell it apart from %s; %s", partners, origin);
  case FIT_STATUS_WEAK:
    return g_strdup_printf("the data only bound it; %s", origin);
  default:
    return NULL;
  }
}

// An unknown that can compensate for a held value is no better determined than that value, however narrow its own
// interval is.
static void mark_partners_of_held(Calibration *calibration, const Identifiability *identifiabilities) {
  for (int u = 0; u < calibration->fit.count; u++) {
    if (!calibration->fit.unknowns[u].held || calibration->diagnostics[u].status != FIT_STATUS_INSEPARABLE) continue;
    for (int other = 0; other < calibration->fit.count; other++)
      if (identifiabilities[u].partners[other] && identifiabilities[other].unique < INSEPARABLE_SHARE)
        calibration->diagnostics[other].status = FIT_STATUS_INSEPARABLE;
  }
}

static void mark_if_stopped_short(Objective *objective, Calibration *calibration, int position) {
  Diagnostic *diagnostic = &calibration->diagnostics[position];
  if (calibration->fit.unknowns[position].held || diagnostic->status == FIT_STATUS_NO_EFFECT) return;
  const int pressure = calibration->finished ? active_bound_direction(objective, &calibration->fit, position) : 0;
  if (calibration->finished && pressure == 0) return;
  diagnostic->status = calibration->finished ? FIT_STATUS_AT_BOUND : FIT_STATUS_UNFINISHED;
  g_free(diagnostic->note);
  diagnostic->note =
      calibration->finished
          ? g_strdup_printf("the data call for a %s value than it can have, so the scenario may lack a "
                            "cost or overstate another",
                            pressure > 0 ? "larger" : "smaller")
          : g_strdup("the search was still gaining when it reached its limit; calibrate again from these values");
}

void diagnostics_assign(Objective *objective, Calibration *calibration) {
  const Fit *fit = &calibration->fit;
  Fit freed = *fit;
  for (int u = 0; u < fit->count; u++) freed.unknowns[u].held = false;
  g_autofree Identifiability *identifiabilities = identifiability_measure(objective, &freed);
  Diagnostic *diagnostics = calibration->diagnostics;
  for (int u = 0; u < fit->count; u++)
    diagnostics[u].status = classify(&fit->unknowns[u], &identifiabilities[u], diagnostics[u].interval);
  mark_partners_of_held(calibration, identifiabilities);
  for (int u = 0; u < fit->count; u++)
    diagnostics[u].note = explain(fit, u, &identifiabilities[u], diagnostics[u].status);
  for (int u = 0; u < fit->count; u++) mark_if_stopped_short(objective, calibration, u);
  if (!calibration->finished)
    g_ptr_array_add(calibration->remarks, g_strdup("The search stopped short, so these are not the best values."));
}

void diagnostics_remark_on_unchosen(Objective *objective, const Prior *prior, Calibration *calibration) {
  Fit all = calibration->fit;
  for (const char *const *cost = SELECTION_COSTS; *cost != NULL; cost++)
    if (!selection_has_cost(&all, *cost) && !prior_is_overridden(objective, *cost)) prior_add_key(prior, &all, *cost);
  for (int u = calibration->fit.count; u < all.count; u++) {
    all.unknowns[u].held = true;
    all.unknowns[u].value = all.unknowns[u].prior;
  }
  g_autofree Identifiability *identifiabilities = identifiability_measure(objective, &all);
  g_autoptr(GString) unseen = g_string_new(NULL);
  for (int u = calibration->fit.count; u < all.count; u += fit_entries(&all, u)) {
    g_autofree char *partners = list_partners(&all, &identifiabilities[u]);
    if (identifiabilities[u].shows && identifiabilities[u].unique < INSEPARABLE_SHARE)
      g_ptr_array_add(calibration->remarks,
                      g_strdup_printf("The data cannot tell %s apart from %s, so it is left as the scenario has it.",
                                      all.unknowns[u].name, partners));
    else if (all.unknowns[u].prior > 0)
      append_item(unseen, all.unknowns[u].name);
  }
  if (unseen->len > 0)
    g_ptr_array_add(calibration->remarks,
                    g_strdup_printf("Not determined by the data, and left as the scenario has them: %s.", unseen->str));
}

void diagnostics_remark_on_surrogate(const Objective *objective, Calibration *calibration) {
  double error = 0;
  for (int row = 0; row < objective->rows; row++)
    error += fabs(expm1(-objective_correction(objective, &calibration->fit, row))) / objective->rows;
  if (error > POOR_SURROGATE)
    g_ptr_array_add(calibration->remarks,
                    g_strdup_printf("The analytic model guides the search, and is %.0f%% off the simulator on these "
                                    "rows, so better values may exist, even outside the intervals.",
                                    100 * error));
}

void diagnostics_remark_on_directions(Objective *objective, Calibration *calibration) {
  bool moves[DIRECTIONS] = {false}, sets_both = false;
  for (int u = 0; u < calibration->fit.count; u++) sets_both |= calibration->fit.unknowns[u].key->second_field != 0;
  objective_assume(objective, &calibration->fit, NULL);
  for (int row = 0; row < objective->rows; row++) {
    const Scenario *scenario = measurements_kernel(objective->measurements, row, NULL);
    for (Direction direction = DIRECTION_GET; scenario != NULL && direction <= DIRECTION_PUT; direction++)
      moves[direction] |= kernel_moves(&scenario->kernel, direction);
  }
  if (!sets_both || moves[DIRECTION_GET] == moves[DIRECTION_PUT]) return;
  g_ptr_array_add(calibration->remarks,
                  g_strdup(moves[DIRECTION_GET] ? "No row writes, so puts are assumed to cost what gets do."
                                                : "No row reads, so gets are assumed to cost what puts do."));
}
