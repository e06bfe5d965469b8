#include "analysis/calibrate/prior.h"

#include "scenario/program.h"
#include "scenario/write.h"
#include "settings/config_param.h"

#include <math.h>
#include <string.h>

static const Key *find_key(const char *name) {
  KeyMatch match;
  return key_find(&SCENARIO_KEYS, name, &match, NULL) ? match.key : NULL;
}

static bool keys_overlap(const char *a, const char *b) {
  const Key *first = find_key(a), *second = find_key(b);
  if (first == second) return strcmp(a, b) == 0;
  if (second->flags & KEY_DERIVED) return false;
  return key_sets_field(first, second->field) ||
         (second->second_field != 0 && key_sets_field(first, second->second_field));
}

bool prior_is_overridden(const Objective *objective, const char *name) {
  const Points *points = objective->measurements->points;
  for (int c = 0; c < points_column_count(points); c++) {
    const char *column = points_names(points)[c];
    if (points_slot(points, c) >= 0 && find_key(column) != NULL && keys_overlap(name, column)) return true;
  }
  return false;
}

static bool check_fittable(const Objective *objective, const char *const *names, int index, GError **error) {
  const char *name = names[index];
  KeyMatch match;
  if (!key_find(&SCENARIO_KEYS, name, &match, error)) return false;
  if (match.key->type != KEY_REAL && match.key->type != KEY_TABLE && match.key->type != KEY_INTEGER)
    return error_set(error, ERROR_INPUT, "%s: it is not a number, so it cannot be fitted", name);
  if (g_str_has_prefix(name, "schedule."))
    return error_set(error, ERROR_INPUT, "%s: a measurement is of a known schedule; `dmatile tune` chooses one", name);
  if (prior_is_overridden(objective, name))
    return error_set(error, ERROR_INPUT, "%s: a column of the measurements sets it, so it cannot be fitted", name);
  for (int earlier = 0; earlier < index; earlier++)
    if (strcmp(name, names[earlier]) == 0) return error_set(error, ERROR_INPUT, "%s: it is named twice", name);
  return true;
}

static Unknown placeholder(const char *name) {
  const Key *key = find_key(name);
  const double value = key->unit == UNIT_HERTZ ? 1e9 : key->unit == UNIT_FRACTION ? 0.1 : 1;
  return (Unknown){.name = g_intern_string(name),
                   .key = key,
                   .at = 1,
                   .value = value,
                   .prior = NAN,
                   .scale = value,
                   .whole = key->type == KEY_INTEGER};
}

static const Scenario *resolve_first(Objective *objective, const Fit *fit, GError **error) {
  if (!objective_assume(objective, fit, error)) return NULL;
  const Scenario *scenario = measurements_kernel(objective->measurements, 0, error);
  if (scenario == NULL) measurements_name_error(objective->measurements, 0, error);
  return scenario;
}

static void find_missing(Objective *objective, const char *const *names, Fit *missing) {
  if (resolve_first(objective, missing, NULL) != NULL) return;
  for (; *names != NULL; names++) fit_insert(missing, missing->count, placeholder(*names));
  for (int u = missing->count - 1; u >= 0; u--) {
    Fit fewer = *missing;
    fit_remove(&fewer, u, 1);
    if (resolve_first(objective, &fewer, NULL) != NULL) *missing = fewer;
  }
}

static bool check_one_chip(const Measurements *measurements, GError **error) {
  Points *points = measurements->points;
  const int column = points_find(points, "platform.preset");
  g_autofree char *first = NULL;
  for (int row = 0; column >= 0 && row < measurements->count; row++) {
    if (!points_select(points, row, error)) return false;
    const char *preset = points_cells(points)[column];
    if (first == NULL) first = g_strdup(preset);
    if (strcmp(first, preset) != 0)
      return error_set(error, ERROR_INPUT, "%s:%d: platform.preset: '%s' follows '%s', but a fit describes one chip",
                       points_origin(points).file, points_origin(points).line, preset, first);
  }
  return true;
}

static void read_params(const Config *config, const char *const *names, Fit *params) {
  for (; *names != NULL; names++) {
    Unknown param = placeholder(*names);
    if (!unknown_is_param(&param) || !config_param(config, *names, &param.value)) continue;
    fit_insert(params, params->count, param);
  }
}

// Setting the trips of a mistyped loop would add that loop.
static bool check_loops_exist(const Kernel *kernel, const char *const *names, GError **error) {
  static const char PREFIX[] = "kernel.loops.";
  for (; *names != NULL; names++)
    if (g_str_has_prefix(*names, PREFIX) && kernel_find_loop(kernel, *names + strlen(PREFIX)) < 0)
      return error_set(error, ERROR_INPUT, "--fit: %s: the kernel has no such loop", *names);
  return true;
}

Prior *prior_read(Objective *objective, const char *const *names, GError **error) {
  if (!check_one_chip(objective->measurements, error)) return NULL;
  g_autofree Prior *prior = g_new0(Prior, 1);
  find_missing(objective, names, &prior->missing);
  const Scenario *scenario = resolve_first(objective, &prior->missing, error);
  if (scenario == NULL) return NULL;
  prior->scenario = *scenario;
  if (!check_loops_exist(&scenario->kernel, names, error)) return NULL;
  read_params(objective->measurements->config, names, &prior->params);
  return points_check(objective->measurements->points, NULL, NULL, error) ? g_steal_pointer(&prior) : NULL;
}

bool prior_check_keys(const Objective *objective, const char *const *names, GError **error) {
  for (int k = 0; names[k] != NULL; k++)
    if (!check_fittable(objective, names, k, error)) return error_prefix(error, "--fit: ");
  return g_strv_length((char **)names) <= MAX_UNKNOWNS ||
         error_set(error, ERROR_INPUT, "--fit: at most %d values can be fitted", MAX_UNKNOWNS);
}

static bool read_curve(const Prior *prior, const char *name, Curve *curve) {
  for (int u = 0; u < prior->missing.count; u++)
    if (keys_overlap(name, prior->missing.unknowns[u].name)) return false;
  const int param = fit_find(&prior->params, name);
  if (param >= 0) {
    *curve = fit_curve(&prior->params, param);
    return true;
  }
  return scenario_value_curve(&prior->scenario, name, curve, NULL) && curve->count > 0 &&
         curve->points[0].value >= find_key(name)->least;
}

int prior_add_key(const Prior *prior, Fit *fit, const char *name) {
  Unknown unknown = placeholder(name);
  Curve curve;
  const bool known = read_curve(prior, name, &curve);
  const int first = fit->count, entries = known ? curve.count : 1;
  if (first + entries > MAX_UNKNOWNS) return -1;
  // A first entry of 0 is not fitted, but follows from the others as fit_curve says.
  const bool starts_at_zero = entries > 1 && curve.points[0].value == 0;
  for (int e = starts_at_zero; e < entries; e++) {
    if (known) {
      unknown.at = curve.points[e].at;
      unknown.value = unknown.prior = curve.points[e].value;
      if (fabs(unknown.value) > 0) unknown.scale = fabs(unknown.value);
    }
    fit_insert(fit, fit->count, unknown);
  }
  return first;
}
