#include "analysis/validate/validation_tables.h"
#include "base/outfile.h"
#include "cli/measured_files.h"
#include "cli/scenario_files.h"
#include "output/terminal.h"

enum { MAX_NAMED_FAILURES = 10 };

static char **by_texts;
static char *max_error_text, *worst_text;
static gboolean summary_only;

static const GOptionEntry OPTIONS[] = {
    {"by", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &by_texts, "Also give the errors for each value of a column or key",
     "COLUMN"},
    {"max-error", 0, 0, G_OPTION_ARG_FILENAME, &max_error_text, "Exit 1 if the mean error is above this, such as 5%",
     "PERCENT"},
    {"worst", 0, 0, G_OPTION_ARG_FILENAME, &worst_text, "How many of the worst rows to show (5)", "N"},
    {"summary", 0, 0, G_OPTION_ARG_NONE, &summary_only, "With --format csv, give the summary in place of the rows",
     NULL},
    {0},
};

typedef struct {
  const char *measured_path, *scenario_path;
  double max_error; // a fraction, or NaN
  int64_t worst;
  GStrv by;
} Request;

static void request_clear(Request *request) { g_strfreev(request->by); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool read_request(const Invocation *invocation, Request *request, GError **error) {
  for (const char *const *path = invocation->arguments; *path != NULL; path++) {
    const bool is_scenario =
        request->measured_path != NULL || (request->scenario_path == NULL && scenario_files_is_yaml(*path));
    *(is_scenario ? &request->scenario_path : &request->measured_path) = *path;
  }
  const bool has_sweep = invocation->varies[0] != NULL || invocation->points != NULL;
  if (request->measured_path != NULL && has_sweep)
    return error_set(error, ERROR_INPUT, "--vary and --points make a sweep, and cannot go with %s",
                     request->measured_path);
  if (invocation->argument_count == 0 && !has_sweep)
    return error_set(error, ERROR_INPUT, "give a file of measurements, or a scenario with a sweep");
  if (!option_fraction("--max-error", max_error_text, &request->max_error, error)) return false;
  if (request->max_error >= 1 && strchr(max_error_text, '%') == NULL)
    return error_set(error, ERROR_INPUT, "--max-error %s: write %s%% if you mean percent", max_error_text,
                     max_error_text);
  return option_integer("--worst", worst_text, 0, G_MAXINT, &request->worst, error);
}

static Measurements *open_points(const Invocation *invocation, const Request *request, GError **error) {
  const char *path = request->measured_path != NULL ? request->measured_path : invocation->points;
  const PointsRequest points = {
      .path = path, .varies = invocation->varies, .rows_only = request->measured_path != NULL};
  g_autoptr(Measurements) measurements = invocation_measurements(invocation, request->scenario_path, points, error);
  if (measurements == NULL || request->measured_path == NULL) return g_steal_pointer(&measurements);
  // A gate that has lost its measurements must not pass on the analytic model's merits.
  if (max_error_text != NULL && !measurements_require(measurements, path, error)) return NULL;
  if (measurements->measured == NULL)
    terminal_note("%s has no column measured_cycles or measured_seconds, so the simulator is the reference", path);
  return g_steal_pointer(&measurements);
}

static const char *const NO_NAMES[] = {NULL};

static bool print_text(const Validation *validation, const Request *request, const GArray *worst, GError **error) {
  const bool measured = validation->first_model == MODEL_SIMULATOR;
  terminal_print(stdout, STYLE_BOLD, "Error against %s, over %d %s", measured ? "the measurements" : "the simulator",
                 validation->count - validation->failures, measured ? "rows" : "points");
  if (validation->failures > 0) terminal_print(stdout, STYLE_WARNING, "; %d more gave no result", validation->failures);
  putchar('\n');
  validation_write_summary(validation, NO_NAMES, stdout, FORMAT_TEXT);
  if (request->by[0] != NULL) {
    putchar('\n');
    validation_write_summary(validation, (const char *const *)request->by, stdout, FORMAT_TEXT);
  }
  if (worst->len == 0) return true;
  terminal_print(stdout, STYLE_BOLD, "\nThe %s's worst rows\n", measured ? "simulator" : "analytic model");
  return validation_write_brief_rows(validation, worst, stdout, error);
}

static bool print_json(const Validation *validation, const Request *request, const GArray *worst, GError **error) {
  printf("{\"reference\": \"%s\", \"without_result\": %d,\n\"summary\": ",
         validation->first_model == MODEL_SIMULATOR ? "measured" : "simulator", validation->failures);
  validation_write_summary(validation, NO_NAMES, stdout, FORMAT_JSON);
  if (request->by[0] != NULL) {
    fputs(", \"by\": ", stdout);
    validation_write_summary(validation, (const char *const *)request->by, stdout, FORMAT_JSON);
  }
  fputs(", \"worst\": ", stdout);
  if (!validation_write_rows(validation, worst, stdout, FORMAT_JSON, error)) return false;
  if (!summary_only) {
    fputs(", \"rows\": ", stdout);
    if (!validation_write_rows(validation, NULL, stdout, FORMAT_JSON, error)) return false;
  }
  puts("}");
  return true;
}

static bool print_report(const Validation *validation, const Request *request, Format format, GError **error) {
  g_autoptr(GArray) worst = validation_worst_first(validation);
  g_array_set_size(worst, MIN(worst->len, (guint)request->worst));
  if (format == FORMAT_TEXT) return print_text(validation, request, worst, error);
  if (format == FORMAT_JSON) return print_json(validation, request, worst, error);
  if (!summary_only && request->by[0] == NULL) return validation_write_rows(validation, NULL, stdout, format, error);
  validation_write_summary(validation, (const char *const *)request->by, stdout, format);
  return true;
}

// A point of a sweep may be infeasible. A row that was measured did run, so there it is an error.
static bool check_failures(const Validation *validation, GError **error) {
  const bool measured = validation->first_model == MODEL_SIMULATOR;
  int faults = 0;
  ErrorKind kind = ERROR_INPUT;
  for (int row = 0; row < validation->count; row++) {
    const GError *failure = validation->rows[row].error;
    if (failure == NULL || (!measured && failure->code == ERROR_INFEASIBLE)) continue;
    if (failure->code == ERROR_FAILURE || !measured) kind = ERROR_FAILURE;
    if (++faults > MAX_NAMED_FAILURES) continue;
    g_autoptr(GError) named = g_error_copy(failure);
    measurements_name_error(validation->measurements, row, &named);
    terminal_note("%s", named->message);
  }
  if (faults > 0) return error_set(error, kind, "%d of %d rows gave no result", faults, validation->count);
  if (validation->failures > 0)
    terminal_note("%d of %d points are infeasible, and do not count", validation->failures, validation->count);
  return validation->failures < validation->count || error_set(error, ERROR_INPUT, "there is nothing to compare");
}

static bool check_gate(const Validation *validation, double max_error, GError **error) {
  g_autoptr(GArray) all = validation_groups(validation, -1);
  const double mean = validation_accuracy(validation, &g_array_index(all, Group, 0), validation->first_model).mean;
  return isnan(max_error) || mean <= 100 * max_error + 1e-9 ||
         error_set(error, ERROR_FAILURE, "the %s's mean error is %.4g%%, which is above %g%%",
                   validation->first_model == MODEL_SIMULATOR ? "simulator" : "analytic model", mean, 100 * max_error);
}

static bool run(const Invocation *invocation, GError **error) {
  g_auto(Request) request = {.max_error = NAN, .worst = 5, .by = option_items(by_texts)};
  if (!read_request(invocation, &request, error)) return false;
  g_autoptr(Measurements) measurements = open_points(invocation, &request, error);
  if (measurements == NULL) return false;
  g_autoptr(Outfile) file = invocation->output != NULL ? outfile_open(invocation->output, error) : NULL;
  if (invocation->output != NULL && file == NULL) return false;
  g_autoptr(Validation) validation =
      validation_run(measurements, &invocation->result, (const char *const *)request.by, invocation->workers, error);
  if (validation == NULL) return false;
  const bool has_results = validation->failures < validation->count;
  if (file != NULL && has_results &&
      !(validation_write_rows(validation, NULL, outfile_stream(file), FORMAT_CSV, error) &&
        outfile_commit(file, error)))
    return false;
  const bool reports = has_results && !outfile_names_stdout(invocation->output);
  if (reports && !print_report(validation, &request, invocation->format, error)) return false;
  fflush(stdout);
  return check_failures(validation, error) && check_gate(validation, request.max_error, error);
}

const Command validate_command = {
    .name = "validate",
    .usage = "[MEASURED.csv] [SCENARIO]",
    .summary = "Compare the simulator and the models with measurements",
    .description = "Each row of MEASURED.csv sets some keys, and has its time in the column\n"
                   "measured_cycles or measured_seconds. The report gives the error of the\n"
                   "simulator, of the analytic model and, where it applies, of Saïdi's formula\n"
                   "(`paper`). --format csv gives every row, or the summary if you add --by or\n"
                   "--summary.\n"
                   "\n"
                   "Without measurements, as with --vary or --points, it compares the models with\n"
                   "the simulator.",
    .example = "dmatile validate measured.csv chip.yaml --by schedule.cores --max-error 5%\n"
               "dmatile validate scenarios/examples/mean-filter.yaml --vary schedule.tile.i=1..32",
    .least_arguments = 0,
    .most_arguments = 2,
    .shared = OPTION_POINTS | OPTION_JOBS | OPTION_SET | OPTION_FORMAT | OPTION_OUTPUT | OPTION_EVERY_EVENT |
              OPTION_TOLERANCE,
    .output_help = "Also write every row to this CSV file",
    .prints_report = true,
    .options = OPTIONS,
    .run = run,
};
