#include "analysis/calibrate/preset_text.h"
#include "base/outfile.h"
#include "cli/measured_files.h"
#include "output/terminal.h"

static char **fit_texts;

static const GOptionEntry OPTIONS[] = {
    {"fit", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &fit_texts, "The keys to fit (the costs that the data determine)",
     "KEY[,KEY...]"},
    {0},
};

// Text gives the two errors and the notes apart from the table.
enum { TEXT_COLUMNS = 6 };
static const char *const COLUMNS[] = {"key",
                                      "value",
                                      "low",
                                      "high",
                                      "unit",
                                      "verdict",
                                      "note",
                                      "training_error_percent",
                                      "cross_validated_error_percent"};

static void print_values(const Calibration *calibration, Format format) {
  g_autoptr(Table) table =
      table_new(stdout, format, COLUMNS, format == FORMAT_TEXT ? TEXT_COLUMNS : G_N_ELEMENTS(COLUMNS));
  for (int u = 0; u < calibration->fit.count; u++) {
    const Unknown *unknown = &calibration->fit.unknowns[u];
    const Diagnostic *diagnostic = &calibration->diagnostics[u];
    g_autofree char *label = fit_label(&calibration->fit, u);
    const Cell cells[] = {cell_text(label),
                          cell_number(unknown->value),
                          cell_number(diagnostic->interval.low),
                          cell_number(diagnostic->interval.high),
                          cell_text(unit_symbol(unknown->key->unit)),
                          cell_text(fit_status_name(diagnostic->status)),
                          cell_text(diagnostic->note),
                          cell_number(calibration->training.mean),
                          cell_number(calibration->cross_validated.mean)};
    table_add(table, cells, NULL);
  }
  table_end(table);
}

static void print_accuracy(const char *name, const Accuracy *accuracy) {
  printf("  %-16s mean %.2f%%, median %.2f%%, 90th percentile %.2f%%, worst %.2f%%\n", name, accuracy->mean,
         accuracy->median, accuracy->p90, accuracy->worst);
}

static void print_text(const Calibration *calibration) {
  terminal_print(stdout, STYLE_BOLD, "Values with their 95%% intervals\n");
  print_values(calibration, FORMAT_TEXT);
  for (int u = 0; u < calibration->fit.count; u++) {
    g_autofree char *label = fit_label(&calibration->fit, u);
    if (calibration->diagnostics[u].note != NULL)
      terminal_print(stdout, STYLE_WARNING, "%s is not determined: %s.\n", label, calibration->diagnostics[u].note);
  }
  for (guint r = 0; r < calibration->remarks->len; r++)
    terminal_print(stdout, STYLE_PLAIN, "%s\n", (const char *)calibration->remarks->pdata[r]);
  terminal_print(stdout, STYLE_BOLD, "\nThe simulator's error over %zu rows\n", calibration->training.rows);
  print_accuracy("training", &calibration->training);
  print_accuracy("cross-validated", &calibration->cross_validated);
}

static void print_report(const Calibration *calibration, Format format) {
  if (format == FORMAT_TEXT) {
    print_text(calibration);
    return;
  }
  print_values(calibration, format);
  for (guint r = 0; r < calibration->remarks->len; r++)
    terminal_note("%s", (const char *)calibration->remarks->pdata[r]);
}

static bool write_preset(Objective *objective, const Calibration *calibration, const char *measured_path, Outfile *file,
                         GError **error) {
  g_autofree char *text = preset_text(objective, calibration, measured_path, error);
  if (text == NULL) return false;
  fputs(text, outfile_stream(file));
  return outfile_commit(file, error);
}

static bool run(const Invocation *invocation, GError **error) {
  const char *path = invocation->arguments[0];
  g_auto(GStrv) keys = option_items(fit_texts);
  if (fit_texts != NULL && (keys[0] == NULL || g_strv_contains((const char *const *)keys, "")))
    return error_set(error, ERROR_INPUT, "--fit: a key is empty; write KEY[,KEY...]");
  g_autoptr(Measurements) measurements = invocation_measurements(
      invocation, invocation->arguments[1], (PointsRequest){.path = path, .rows_only = true}, error);
  if (measurements == NULL || !measurements_require(measurements, path, error)) return false;
  g_autoptr(Outfile) file = invocation->output != NULL ? outfile_open(invocation->output, error) : NULL;
  if (invocation->output != NULL && file == NULL) return false;
  g_auto(Objective) objective;
  objective_init(&objective, measurements, &invocation->result, invocation->workers);
  g_autoptr(Calibration) calibration = calibration_run(&objective, (const char *const *)keys, error);
  if (calibration == NULL) return false;
  if (!outfile_names_stdout(invocation->output)) print_report(calibration, invocation->format);
  return file == NULL || write_preset(&objective, calibration, path, file, error);
}

const Command calibrate_command = {
    .name = "calibrate",
    .usage = "MEASURED.csv [SCENARIO]",
    .summary = "Fit a platform's costs to measurements, and write them as a preset",
    .description = "Each row of MEASURED.csv sets some keys, and has its time in the column\n"
                   "measured_cycles or measured_seconds. The report gives each fitted cost with a\n"
                   "95% interval, and names the costs that the data cannot tell apart. It also gives\n"
                   "the simulator's error, both on the rows that were fitted and on rows held out.\n"
                   "\n"
                   "To fit a table of α with --fit, give the scenario a table with the entries you\n"
                   "want.",
    .example = "dmatile calibrate measured.csv chip.yaml -o fitted.yaml\n"
               "dmatile calibrate measured.csv chip.yaml --fit platform.dma.setup,kernel.compute",
    .least_arguments = 1,
    .most_arguments = 2,
    .shared = OPTION_JOBS | OPTION_SET | OPTION_FORMAT | OPTION_OUTPUT | OPTION_EVERY_EVENT | OPTION_TOLERANCE,
    .output_help = "Write the fitted preset to this YAML file",
    .prints_report = true,
    .options = OPTIONS,
    .run = run,
};
