#include "analysis/localmem/gain.h"
#include "analysis/localmem/recognise.h"
#include "base/number.h"
#include "cli/localmem_shared.h"
#include "cli/scenario_files.h"
#include "output/terminal.h"
#include "scenario/keys.h"

#include <inttypes.h>

static char *platform, *maps_text, *size_text, *time_text;

static const GOptionEntry OPTIONS[] = {
    LOCALMEM_PLATFORM_OPTION(platform),
    {"maps", 0, 0, G_OPTION_ARG_FILENAME, &maps_text, "The kernel's patterns, in place of a scenario", "MAP[,MAP...]"},
    {"size", 0, 0, G_OPTION_ARG_FILENAME, &size_text, "The side of the grid of work-items (the scenario's)", "N"},
    {"time", 0, 0, G_OPTION_ARG_FILENAME, &time_text, "The kernel's time without local memory, such as 10.6ms", "TIME"},
    G_OPTION_ENTRY_NULL,
};

static bool parse_time(double *seconds, GError **error) {
  static const double MOST_SECONDS = 1e12;
  if (time_text == NULL) return true;
  Quantity time;
  if (!option_quantity("--time", time_text, &time, error)) return false;
  *seconds = time.real;
  if (time.unit == UNIT_SECONDS && time.real > 0 && time.real <= MOST_SECONDS) return true;
  return error_set(error, ERROR_INPUT, "--time: give a time above 0 with its unit, such as 10.6ms, not `%s`",
                   time_text);
}

// 0 if there are several.
static int64_t only_size(const Database *database) {
  for (guint place = 1; place < database->len; place++)
    if (database_entry(database, place)->size != database_entry(database, 0)->size) return 0;
  return database_entry(database, 0)->size;
}

static bool workload_from_maps(int64_t size, Workload *workload, GError **error) {
  if (size == 0) return error_set(error, ERROR_INPUT, "--size: the database holds several sizes, so --maps needs one");
  g_auto(GStrv) maps = g_strsplit(maps_text, ",", -1);
  if (*maps == NULL || g_strv_length(maps) > MAX_ARRAYS)
    return error_set(error, ERROR_INPUT, "--maps: name from 1 to %d patterns", MAX_ARRAYS);
  *workload = (Workload){.size = size, .work_items = (double)size * (double)size};
  const Geometry geometry = geometry_standard(size);
  for (char **map = maps; *map != NULL; map++) {
    Use *use = &workload->uses[workload->count++];
    if (!pattern_parse(g_strstrip(*map), &use->pattern, error)) return error_prefix(error, "--maps: ");
    use->reads = (double)pattern_reads(&use->pattern, &geometry);
  }
  return true;
}

static bool workload_from_scenario(const Invocation *invocation, Workload *workload, GPtrArray *notes, GError **error) {
  g_autoptr(Config) config = NULL;
  const Scenario *scenario = invocation_resolve_kernel(invocation, invocation->arguments[1], &config, error);
  if (scenario == NULL) return false;
  if (recognise_kernel(scenario, workload, notes, error)) return true;
  config_locate_error(config, error);
  return false;
}

static bool find_workload(const Invocation *invocation, const Database *database, Workload *workload, GPtrArray *notes,
                          GError **error) {
  int64_t size = 0;
  if (!option_integer("--size", size_text, 1, MAX_PATTERN_SIZE, &size, error)) return false;
  const bool has_scenario = invocation->argument_count > 1 || *invocation->sets != NULL;
  if (has_scenario == (maps_text != NULL))
    return error_set(error, ERROR_INPUT, "give the kernel either as a scenario or as its patterns, with --maps");
  if (!has_scenario) return workload_from_maps(size > 0 ? size : only_size(database), workload, error);
  if (!workload_from_scenario(invocation, workload, notes, error)) return false;
  if (size > 0 && size != workload->size)
    g_ptr_array_add(notes, g_strdup_printf("the kernel's own size is %" PRId64, workload->size));
  if (size > 0) workload->size = size;
  return true;
}

typedef struct {
  const char *maps, *notes;
  int64_t size;
  Prediction prediction;
} Answer;

static void print_answer(const Answer *answer) {
  const Prediction *prediction = &answer->prediction;
  terminal_print(stdout, STYLE_PLAIN, "patterns   %s at size %" PRId64 " (rule: %s)\n", answer->maps, answer->size,
                 prediction->rule);
  terminal_print(stdout, STYLE_PLAIN, "bandwidth  %s GB/s direct, %s GB/s with local memory\n",
                 number_brief(prediction->direct).text, number_brief(prediction->local).text);
  terminal_print(stdout, STYLE_PLAIN, "ratio      %s\n", number_brief(prediction->ratio).text);
  terminal_print(stdout, STYLE_PLAIN, "time       %s ms direct (%s), %s ms with local memory\n",
                 number_brief(1e3 * prediction->direct_seconds).text,
                 time_text != NULL ? "given" : "from the bandwidth",
                 number_brief(1e3 * prediction->direct_seconds / prediction->ratio).text);
  terminal_print(stdout, prediction->ratio > 1 ? STYLE_GOOD : STYLE_WARNING, "verdict    %s\n",
                 gain_label(prediction->ratio));
  if (*answer->notes != '\0') terminal_print(stdout, STYLE_PLAIN, "note       %s\n", answer->notes);
}

static void write_answer(const Answer *answer, Format format) {
  static const char *const NAMES[] = {"maps",           "size",
                                      "rule",           "direct_gb_per_s",
                                      "local_gb_per_s", "bandwidth_ratio",
                                      "direct_seconds", "predicted_seconds",
                                      "verdict",        "note"};
  const Prediction *prediction = &answer->prediction;
  const Cell cells[] = {cell_text(answer->maps),
                        cell_count(answer->size),
                        cell_text(prediction->rule),
                        cell_number(prediction->direct),
                        cell_number(prediction->local),
                        cell_number(prediction->ratio),
                        cell_number(prediction->direct_seconds),
                        cell_number(prediction->direct_seconds / prediction->ratio),
                        cell_text(gain_label(prediction->ratio)),
                        cell_text(answer->notes)};
  g_autoptr(Table) table = table_new(stdout, format, NAMES, G_N_ELEMENTS(NAMES));
  table_add(table, cells, NULL);
  table_end(table);
}

static bool run(const Invocation *invocation, GError **error) {
  double seconds = 0;
  if (!parse_time(&seconds, error)) return false;
  g_autoptr(Database) database = database_read(invocation->arguments[0], platform, error);
  g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
  Workload workload;
  if (database == NULL || !find_workload(invocation, database, &workload, notes, error)) return false;
  Answer answer = {.size = workload.size};
  if (!predict_gain(database, &workload, &answer.prediction, notes, error))
    return error_prefix(error, "%s: ", invocation->arguments[0]);
  if (seconds > 0) answer.prediction.direct_seconds = seconds;
  g_autoptr(GString) maps = g_string_new(NULL);
  for (int use = 0; use < workload.count; use++)
    g_string_append_printf(maps, "%s%d", use > 0 ? " " : "", workload.uses[use].pattern.number);
  g_ptr_array_add(notes, NULL);
  g_autofree char *joined_notes = g_strjoinv("; ", (char **)notes->pdata);
  answer.maps = maps->str;
  answer.notes = joined_notes;
  if (invocation->format == FORMAT_TEXT)
    print_answer(&answer);
  else
    write_answer(&answer, invocation->format);
  return true;
}

const Command localmem_predict_command = {
    .name = "localmem predict",
    .usage = "DATABASE.csv [SCENARIO]",
    .summary = "Predict from a database whether a kernel gains from local memory",
    .description = "The database is simulated (`localmem build`) or measured. The kernel's patterns\n"
                   "are recognised in the scenario, or named with --maps. The predicted time is the\n"
                   "time without local memory divided by the bandwidth ratio.",
    .example = "dmatile localmem predict c2050.csv scenarios/localmem/transpose.yaml\n"
               "dmatile localmem predict c2050.csv --maps 205,302 --size 4096 --time 1898ms",
    .least_arguments = 1,
    .most_arguments = 2,
    .shared = OPTION_SET | OPTION_FORMAT,
    .options = OPTIONS,
    .run = run,
};
