#include "cli/run_timeline.h"

#include "base/file_use.h"
#include "base/outfile.h"
#include "base/text.h"
#include "output/timeline/formats.h"
#include "output/timeline/make.h"
#include "settings/quantity.h"

#include <string.h>

static char **trace_paths, *window_text;
static gboolean wants_gantt;

const GOptionEntry RUN_TIMELINE_OPTIONS[] = {
    {"trace", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &trace_paths,
     "Write the timeline: FILE.json for Perfetto, FILE.svg as a Gantt chart; may be repeated", "FILE"},
    {"gantt", 0, 0, G_OPTION_ARG_NONE, &wants_gantt, "Draw the timeline in the terminal", NULL},
    {"trace-window", 0, 0, G_OPTION_ARG_FILENAME, &window_text,
     "Keep the timeline between two times: 0..50000, 1e9.., 2ms..2.1ms", "FROM..TO"},
    {0},
};

static bool is_wanted(void) { return trace_paths != NULL || wants_gantt; }

// Empty text leaves `cycles` alone.
static bool read_time(const char *text, double clock, double *cycles, GError **error) {
  Quantity time;
  if (*text == '\0') return true;
  if (!quantity_parse(text, &time, error)) return false;
  if (time.real < 0 || (time.unit != UNIT_NONE && time.unit != UNIT_CYCLES && time.unit != UNIT_SECONDS))
    return error_set(error, ERROR_INPUT, "'%s' is not a time in the run", text);
  if (time.unit == UNIT_SECONDS && clock == 0) return error_set(error, ERROR_INPUT, "'%s' needs platform.clock", text);
  *cycles = time.unit == UNIT_SECONDS ? time.real * clock : time.real;
  return true;
}

static bool read_window(const char *text, double clock, Window *window, GError **error) {
  g_auto(GStrv) ends = g_strsplit(text, "..", -1);
  if (g_strv_length(ends) != 2)
    return error_set(error, ERROR_INPUT, "'%s' is not FROM..TO, such as 0..50000 in cycles", text);
  if (!read_time(g_strstrip(ends[0]), clock, &window->from, error) ||
      !read_time(g_strstrip(ends[1]), clock, &window->to, error))
    return false;
  return window->from < window->to || error_set(error, ERROR_INPUT, "'%s' does not end after it begins", text);
}

bool run_timeline_check(const Invocation *invocation, guint scenarios, GError **error) {
  if (!is_wanted())
    return window_text == NULL || error_set(error, ERROR_INPUT, "--trace-window needs --trace or --gantt");
  if (invocation->result.analytic)
    return error_set(error, ERROR_INPUT, "a timeline comes from the simulation, which --analytic skips");
  if (wants_gantt && invocation->format != FORMAT_TEXT)
    return error_set(error, ERROR_INPUT,
                     "--gantt goes only with --format text; --trace FILE.svg writes the chart to a file");
  for (char **path = trace_paths; path != NULL && *path != NULL; path++) {
    // This also saves a scenario that was taken for the option's value.
    const char *extension = text_extension(*path);
    if (*extension != '\0' && g_ascii_strcasecmp(extension, "json") != 0 && g_ascii_strcasecmp(extension, "svg") != 0)
      return error_set(error, ERROR_INPUT, "--trace %s: the name must end in .json or .svg", *path);
    if (scenarios > 1) return error_set(error, ERROR_INPUT, "--trace takes one scenario, and there are %u", scenarios);
    g_autofree char *label = g_strconcat("--trace ", *path, NULL);
    if (!file_use_output(*path, label, error)) return false;
  }
  return true;
}

bool run_timeline_make(const Program *program, const MachineOptions *options, Timeline **timeline, GError **error) {
  if (!is_wanted()) return true;
  Window window = {0, INFINITY};
  if (window_text != NULL && !read_window(window_text, program_platform(program)->clock, &window, error))
    return error_prefix(error, "--trace-window: ");
  *timeline = timeline_make(program, options, window, error);
  return *timeline != NULL;
}

static bool write_file(const Timeline *timeline, const char *title, const char *path, GError **error) {
  g_autoptr(Outfile) file = outfile_open(path, error);
  if (file == NULL) return false;
  if (g_ascii_strcasecmp(text_extension(path), "svg") != 0)
    timeline_write_trace(timeline, title, outfile_stream(file));
  else if (!timeline_write_svg(timeline, title, outfile_stream(file), error))
    return false;
  return outfile_commit(file, error);
}

bool run_timeline_show(const Timeline *timeline, const char *title, GError **error) {
  if (wants_gantt) timeline_write_gantt(timeline, stdout);
  for (char **path = trace_paths; path != NULL && *path != NULL; path++)
    if (!write_file(timeline, title, *path, error)) return false;
  return true;
}
