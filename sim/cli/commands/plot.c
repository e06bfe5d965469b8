#include "output/plot/plot.h"
#include "base/file_use.h"
#include "base/outfile.h"
#include "base/text.h"
#include "cli/command.h"

#include <string.h>

static char *kind_text, *x_column, *y_column, *z_column, *log_text, *maximise_text, *title;
static char **series_columns, **filters;

static const GOptionEntry OPTIONS[] = {
    {"kind", 0, 0, G_OPTION_ARG_FILENAME, &kind_text, "The figure, in place of the one that the columns choose",
     "curve|heatmap|measured|breakdown|bars|roofline|pareto"},
    {"x", 'x', 0, G_OPTION_ARG_FILENAME, &x_column, "The column that runs across, or that names the bars", "COLUMN"},
    {"y", 'y', 0, G_OPTION_ARG_FILENAME, &y_column, "The column to draw (the makespan), or a heat map's second side",
     "COLUMN"},
    {"z", 'z', 0, G_OPTION_ARG_FILENAME, &z_column, "The column that colours a heat map (the makespan)", "COLUMN"},
    {"series", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &series_columns, "A series for each of its values; may be repeated",
     "COLUMN"},
    {"where", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &filters, "Keep only such rows; may be repeated", "COLUMN=VALUE"},
    {"log", 0, 0, G_OPTION_ARG_FILENAME, &log_text, "The logarithmic axes", "none|x|y|xy"},
    {"maximise", 0, 0, G_OPTION_ARG_FILENAME, &maximise_text, "The axes of a Pareto front along which more is better",
     "none|x|y|xy"},
    {"title", 0, 0, G_OPTION_ARG_FILENAME, &title, "The figure's title", "TEXT"},
    {0},
};

static bool read_picture(const char *path, Picture *picture, bool *script_only, GError **error) {
  static const char *const EXTENSIONS[] = {[PICTURE_SVG] = "svg", [PICTURE_PNG] = "png", [PICTURE_PDF] = "pdf", NULL};
  if (path == NULL)
    return error_set(error, ERROR_INPUT, "name the figure's file with -o FILE.svg, or `-o -` for standard output");
  const char *extension = text_extension(path);
  int choice = PICTURE_SVG;
  *script_only = g_ascii_strcasecmp(extension, "gp") == 0;
  if (*extension != '\0' && !*script_only && !option_choice("-o", extension, EXTENSIONS, &choice, NULL))
    return error_set(error, ERROR_INPUT, "-o %s: the name must end in .svg, .png, .pdf or .gp", path);
  *picture = (Picture)choice;
  return true;
}

static bool run(const Invocation *invocation, GError **error) {
  static const char *const NONE[] = {NULL};
  PlotRequest request = {.x = x_column,
                         .y = y_column,
                         .z = z_column,
                         .series = series_columns != NULL ? (const char *const *)series_columns : NONE,
                         .filters = filters != NULL ? (const char *const *)filters : NONE,
                         .title = title};
  int kind = PLOT_ANY, axes = AXES_ANY, maximised = AXES_NONE;
  bool script_only = false;
  if (!option_choice("--kind", kind_text, PLOT_KIND_NAMES, &kind, error) ||
      !option_choice("--log", log_text, AXES_NAMES, &axes, error) ||
      !option_choice("--maximise", maximise_text, AXES_NAMES, &maximised, error) ||
      !read_picture(invocation->output, &request.picture, &script_only, error))
    return false;
  if (z_column != NULL && kind != PLOT_ANY && kind != PLOT_HEATMAP)
    return error_set(error, ERROR_INPUT, "--z goes only with a heat map");
  if (maximise_text != NULL && kind != PLOT_PARETO)
    return error_set(error, ERROR_INPUT, "--maximise goes only with --kind pareto");
  request.maximised = (Axes)maximised;
  request.kind = (PlotKind)kind;
  request.log = (Axes)axes;
  if (!file_use_input(invocation->arguments[0], "the results", error)) return false;
  g_autofree char *script = plot_script(invocation->arguments[0], &request, error);
  if (script == NULL) return false;
  if (script_only) return outfile_write(invocation->output, script, strlen(script), error);
  g_autoptr(GBytes) picture = plot_render(script, error);
  return picture != NULL &&
         outfile_write(invocation->output, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture), error);
}

const Command plot_command = {
    .name = "plot",
    .usage = "RESULTS.csv",
    .summary = "Draw results as SVG, PNG or PDF, through gnuplot",
    .description = "The swept columns choose the figure: a heat map for two sides of a tile, curves\n"
                   "for any other number, measured against simulated if there are measurements, and\n"
                   "otherwise where the time went. Where several rows would be drawn in one place,\n"
                   "it draws the fastest and says so.\n"
                   "\n"
                   "`--kind pareto` draws the trade-off between the columns -x and -y, where less of\n"
                   "each is better. It is the default for the output of `dmatile tune --pareto`.",
    .example = "dmatile sweep scenarios/thesis/granularity.yaml | dmatile plot - -o sweep.svg\n"
               "dmatile plot results.csv --kind roofline --where schedule.cores=8 -o roof.pdf\n"
               "dmatile plot results.csv --kind pareto -x scratchpad_bytes -o front.pdf",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_OUTPUT,
    .output_help = "The figure: FILE.svg, .png or .pdf, or its gnuplot script as FILE.gp",
    .options = OPTIONS,
    .run = run,
};
