#include "analysis/calibrate/preset_text.h"

#include "base/number.h"
#include "base/text.h"
#include "result/fitted_range.h"
#include "scenario/program.h"
#include "scenario/write.h"

#include <math.h>
#include <string.h>

enum { MAX_LISTED_VALUES = 8 };

static void G_GNUC_PRINTF(2, 3) comment(GString *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  text_append_printable(g_string_append(text, *line ? "# " : "#"), line);
  g_string_append_c(text, '\n');
}

// The first few values that a column holds, and the ends of its range if all are numbers of one unit.
typedef struct {
  GPtrArray *values;
  char *ends[2];
  Quantity least, most;
  bool numeric;
} ColumnValues;

static void column_values_clear(ColumnValues *seen) {
  g_ptr_array_unref(seen->values);
  g_free(seen->ends[0]);
  g_free(seen->ends[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ColumnValues, column_values_clear)

static void column_values_add(ColumnValues *seen, const char *cell) {
  Quantity number;
  if (seen->values->len <= MAX_LISTED_VALUES &&
      !g_ptr_array_find_with_equal_func(seen->values, cell, g_str_equal, NULL))
    g_ptr_array_add(seen->values, g_strdup(cell));
  if (*cell == '\0') return;
  seen->numeric &= quantity_parse(cell, &number, NULL) &&
                   (seen->ends[0] == NULL || unit_as_plain(number.unit) == unit_as_plain(seen->least.unit));
  for (int end = 0; seen->numeric && end < 2; end++) {
    Quantity *known = end == 0 ? &seen->least : &seen->most;
    if (seen->ends[end] != NULL && (end == 0 ? number.real >= known->real : number.real <= known->real)) continue;
    *known = number;
    g_free(seen->ends[end]);
    seen->ends[end] = g_strdup(cell);
  }
}

static ColumnValues column_values(const Measurements *measurements, int column) {
  ColumnValues seen = {.values = g_ptr_array_new_with_free_func(g_free), .numeric = true};
  for (int row = 0; row < measurements->count && points_select(measurements->points, row, NULL); row++)
    column_values_add(&seen, points_cells(measurements->points)[column]);
  return seen;
}

static void comment_on_column(GString *text, const Measurements *measurements, int column) {
  g_auto(ColumnValues) seen = column_values(measurements, column);
  g_autoptr(GString) values = g_string_new(NULL);
  if (seen.numeric && seen.values->len > MAX_LISTED_VALUES / 2)
    g_string_printf(values, "%s to %s", seen.ends[0], seen.ends[1]);
  else
    for (guint v = 0; v < seen.values->len; v++) {
      const char *value = v < MAX_LISTED_VALUES ? seen.values->pdata[v] : "...";
      if (*value) g_string_append_printf(values, values->len ? ", %s" : "%s", value);
    }
  if (values->len > 0) comment(text, "  %s: %s", points_names(measurements->points)[column], values->str);
}

static void comment_on_range(GString *text, const Measurements *measurements) {
  comment(text, "The rows cover this range, and anything outside it is an extrapolation:");
  for (int c = 0; c < points_column_count(measurements->points); c++) {
    const char *name = points_names(measurements->points)[c];
    if (points_slot(measurements->points, c) >= 0 ? strcmp(name, "platform.preset") != 0
                                                  : g_ascii_strncasecmp(name, "measured_", strlen("measured_")) == 0)
      comment_on_column(text, measurements, c);
  }
}

static void comment_on_values(GString *text, const Calibration *calibration) {
  comment(text, "Each value with its 95%% interval. Any other below is the scenario's own:");
  for (int u = 0; u < calibration->fit.count; u++) {
    const Diagnostic *diagnostic = &calibration->diagnostics[u];
    g_autofree char *label = fit_label(&calibration->fit, u);
    const double value = calibration->fit.unknowns[u].value;
    comment(text, "  %s: %s (%s to %s), %s%s", label, isnan(value) ? "unknown" : number_brief(value).text,
            isinf(diagnostic->interval.low) ? "any" : number_brief(diagnostic->interval.low).text,
            isinf(diagnostic->interval.high) ? "any" : number_brief(diagnostic->interval.high).text,
            diagnostic->note ? "NOT DETERMINED: " : "fitted", diagnostic->note ? diagnostic->note : "");
  }
  for (guint r = 0; r < calibration->remarks->len; r++) comment(text, "%s", (char *)calibration->remarks->pdata[r]);
}

// A column describes the machine only if all rows agree on it. Capacity never does: no time depends on it, and
// benchmarks raise it to give each command a buffer.
static bool describes_machine(const Measurements *measurements, int column) {
  g_auto(ColumnValues) seen = column_values(measurements, column);
  return seen.values->len == 1 && strcmp(points_names(measurements->points)[column], "platform.scratchpad.size") != 0;
}

// The first row's scenario, without the platform columns that it does not need.
static const Scenario *resolve_machine(const Measurements *measurements, GError **error) {
  Points *points = measurements->points;
  g_autofree bool *kept = g_new0(bool, points_column_count(points));
  for (int c = 0; c < points_column_count(points); c++)
    kept[c] = points_slot(points, c) < 0 || !g_str_has_prefix(points_names(points)[c], "platform.") ||
              describes_machine(measurements, c);
  if (points_resolve(points, 0, error) == NULL) return NULL;
  for (int c = 0; c < points_column_count(points); c++) {
    if (kept[c]) continue;
    config_fill_slot(measurements->config, points_slot(points, c), NULL, points_origin(points), NULL);
    if (config_resolve(measurements->config, NULL) == NULL)
      config_fill_slot(measurements->config, points_slot(points, c), points_cells(points)[c], points_origin(points),
                       NULL);
  }
  return program_only_kernel(config_resolve(measurements->config, error), error);
}

static bool fits_section(const Fit *fit, const char *prefix) {
  for (int u = 0; u < fit->count; u++)
    if (g_str_has_prefix(fit->unknowns[u].name, prefix)) return true;
  return false;
}

static bool measure_range(const Measurements *measurements, FittedRange *range, GError **error) {
  for (int row = 0; row < measurements->count; row++) {
    const Scenario *scenario = measurements_kernel(measurements, row, error);
    Result result;
    if (scenario == NULL || !result_evaluate(scenario, &(ResultOptions){.analytic = true}, &result, error))
      return false;
    fitted_range_include(range, &result);
  }
  return true;
}

char *preset_text(Objective *objective, const Calibration *calibration, const char *measured_path, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autofree char *file = g_path_get_basename(measured_path);
  comment(text, "Fitted by `dmatile calibrate` to the %d measurements of %s.", objective->rows, file);
  comment(text, "The simulator's mean error on them is %.2f%%, and %.2f%% under %d-fold cross-validation.",
          calibration->training.mean, calibration->cross_validated.mean, calibration->folds);
  comment_on_range(text, objective->measurements);
  comment_on_values(text, calibration);
  if (!objective_assume(objective, &calibration->fit, error)) return NULL;
  FittedRange range = {0};
  if (!measure_range(objective->measurements, &range, error)) return NULL;
  const Scenario *machine = resolve_machine(objective->measurements, error);
  if (machine == NULL) return NULL;
  g_autofree Scenario *scenario = g_memdup2(machine, sizeof *machine);
  // A fit of the kernel alone leaves the platform with the range that it had.
  if (fits_section(&calibration->fit, "platform.")) scenario->platform.fitted = range;
  g_autofree char *platform = scenario_to_yaml(scenario, "platform");
  g_string_append(text, platform);
  if (fits_section(&calibration->fit, "kernel.")) {
    g_autofree char *kernel = scenario_to_yaml(scenario, "kernel");
    comment(text, "The first row's kernel, with its fitted values. Name this file as kernel.preset to use it.");
    comment(text, "A scenario's own keys override a preset's, so take the fitted ones out of the scenario.");
    g_string_append(text, kernel);
  }
  return g_string_free(g_steal_pointer(&text), FALSE);
}
