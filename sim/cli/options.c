#include "cli/options.h"

#include "base/file_use.h"
#include "settings/quantity.h"
#include "settings/spelling.h"
#include "sweep/pool.h"

#include <string.h>

static const char *const FORMATS[] = {[FORMAT_TEXT] = "text", [FORMAT_CSV] = "csv", [FORMAT_JSON] = "json", NULL};

static struct {
  char **sets, **varies, **arguments;
  char *points, *jobs, *format, *output, *tolerance;
  gboolean analytic, every_event, spread_starts, help;
} given;

static const struct {
  SharedOption option; // 0: every command has it
  GOptionEntry entry;
} SHARED[] = {
    {OPTION_POINTS,
     {"vary", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.varies, "Add an axis, or replace the file's for that key",
      "KEY=VALUES"}},
    {OPTION_POINTS,
     {"points", 0, 0, G_OPTION_ARG_FILENAME, &given.points, "Take one point from each row of this file", "FILE.csv"}},
    {OPTION_JOBS,
     {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &given.jobs, "Worker processes (default: one for each processor)", "N"}},
    {OPTION_SET,
     {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.sets, "Override a key; may be repeated", "KEY=VALUE"}},
    {OPTION_FORMAT, {"format", 0, 0, G_OPTION_ARG_FILENAME, &given.format, "How to write results", "text|csv|json"}},
    {OPTION_OUTPUT, {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Write the results to a file", "FILE"}},
    {OPTION_ANALYTIC, {"analytic", 0, 0, G_OPTION_ARG_NONE, &given.analytic, "Predict without simulating", NULL}},
    {OPTION_EVERY_EVENT,
     {"every-event", 0, 0, G_OPTION_ARG_NONE, &given.every_event, "Simulate every event, without skipping ahead",
      NULL}},
    {OPTION_TOLERANCE,
     {"tolerance", 0, 0, G_OPTION_ARG_FILENAME, &given.tolerance,
      "Simulate only part of a long run, and accept about this error, such as 0.1%", "PERCENT"}},
    {OPTION_SPREAD_STARTS,
     {"spread-starts", 0, 0, G_OPTION_ARG_NONE, &given.spread_starts,
      "Also simulate the run with the cores started one after another", NULL}},
    {0, {"help", 'h', 0, G_OPTION_ARG_NONE, &given.help, "Show this help", NULL}},
};

GOptionEntry *options_of(const Command *command) {
  GArray *entries = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
  for (const GOptionEntry *own = command->options; own != NULL && own->long_name != NULL; own++)
    g_array_append_vals(entries, own, 1);
  for (size_t s = 0; s < G_N_ELEMENTS(SHARED); s++) {
    GOptionEntry entry = SHARED[s].entry;
    if (SHARED[s].option == OPTION_OUTPUT && command->output_help != NULL) entry.description = command->output_help;
    if ((command->shared & SHARED[s].option) == SHARED[s].option) g_array_append_val(entries, entry);
  }
  return (GOptionEntry *)g_array_free(entries, FALSE);
}

bool option_integer(const char *option, const char *text, int64_t least, int64_t most, int64_t *value, GError **error) {
  return text == NULL || quantity_parse_integer(text, least, most, value, error) || error_prefix(error, "%s: ", option);
}

bool option_fraction(const char *option, const char *text, double *value, GError **error) {
  return text == NULL || quantity_parse_fraction(text, value, error) || error_prefix(error, "%s: ", option);
}

bool option_quantity(const char *option, const char *text, Quantity *value, GError **error) {
  return text == NULL || quantity_parse(text, value, error) || error_prefix(error, "%s: ", option);
}

bool option_choice(const char *option, const char *text, const char *const *choices, int *value, GError **error) {
  if (text == NULL) return true;
  for (int c = 0; choices[c] != NULL; c++)
    if (g_ascii_strcasecmp(choices[c], text) == 0) {
      *value = c;
      return true;
    }
  g_autofree char *list = g_strjoinv(", ", (char **)choices);
  return error_set(error, ERROR_INPUT, "%s: '%s' is not one of %s", option, text, list);
}

static bool refuse_unknown(const Command *command, const GOptionEntry *entries, const char *word, GError **error) {
  g_autofree char *name = g_strdup(word + strspn(word, "-"));
  name[strcspn(name, "=")] = '\0';
  Nearest nearest = {.word = name};
  for (const GOptionEntry *entry = entries; entry->long_name != NULL; entry++)
    nearest_offer(&nearest, entry->long_name);
  if (*nearest.best != '\0')
    return error_set(error, ERROR_INPUT, "unknown option %s; did you mean --%s?", word, nearest.best);
  return error_set(error, ERROR_INPUT, "unknown option %s; see `dmatile %s --help`", word, command->name);
}

static bool awaits_value(const GOptionEntry *entries, const char *word) {
  for (const GOptionEntry *entry = entries; entry->long_name != NULL && *word == '-'; entry++)
    if (word[1] == '-' ? strcmp(word + 2, entry->long_name) == 0 : strlen(word) == 2 && word[1] == entry->short_name)
      return entry->arg_description != NULL;
  return false;
}

// GOption takes `-j 4` but not `-j4`, which is how most people type it.
static GStrv split_short_options(const GOptionEntry *entries, char **words) {
  g_autoptr(GStrvBuilder) split = g_strv_builder_new();
  g_strv_builder_add(split, "dmatile");
  bool past_options = false, is_value = false;
  for (char **word = words; *word != NULL; word++) {
    past_options |= !is_value && strcmp(*word, "--") == 0;
    const bool joined = !past_options && !is_value && (*word)[0] == '-' && strlen(*word) > 2;
    const GOptionEntry *entry = entries;
    while (entry->long_name != NULL && !(joined && entry->short_name == (*word)[1] && entry->arg_description)) entry++;
    if (entry->long_name != NULL) g_strv_builder_add(split, (char[]){'-', entry->short_name, '\0'});
    g_strv_builder_add(split, entry->long_name != NULL ? *word + 2 : *word);
    is_value = !is_value && awaits_value(entries, *word);
  }
  return g_strv_builder_end(split);
}

static bool read_words(const Command *command, char **words, GError **error) {
  static const GOptionEntry REMAINING[] = {
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.arguments, NULL, NULL}, {0}};
  g_autofree GOptionEntry *entries = options_of(command);
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_help_enabled(context, FALSE);
  g_option_context_set_ignore_unknown_options(context, TRUE);
  g_option_context_add_main_entries(context, entries, NULL);
  g_option_context_add_main_entries(context, REMAINING, NULL);
  g_auto(GStrv) rest = split_short_options(entries, words);
  g_autoptr(GError) fault = NULL;
  if (!g_option_context_parse_strv(context, &rest, &fault)) return error_set(error, ERROR_INPUT, "%s", fault->message);
  for (char **word = rest + 1; *word != NULL; word++)
    if (strcmp(*word, "--") != 0) return refuse_unknown(command, entries, *word, error);
  return true;
}

static bool check_arguments(const Command *command, const Invocation *invocation, GError **error) {
  const char *usage = command->usage != NULL ? command->usage : "";
  if (invocation->argument_count < command->least_arguments)
    return error_set(error, ERROR_INPUT, "an argument is missing: `dmatile %s` takes %s", command->name, usage);
  if (invocation->argument_count > command->most_arguments)
    return error_set(error, ERROR_INPUT, "unexpected argument '%s': `dmatile %s` takes %s",
                     invocation->arguments[command->most_arguments], command->name, *usage ? usage : "only options");
  return true;
}

static bool declare_outputs(const Command *command, GError **error) {
  if ((given.output == NULL || command->prints_report) && !file_use_output("-", NULL, error)) return false;
  if (given.output == NULL) return true;
  g_autofree char *label = g_strconcat("-o ", given.output, NULL);
  return file_use_output(given.output, label, error);
}

static bool read_tolerance(double *tolerance, GError **error) {
  if (!option_fraction("--tolerance", given.tolerance, tolerance, error)) return false;
  if (*tolerance < 1) return true;
  return error_set(error, ERROR_INPUT, "--tolerance: '%s' is 100%% or more; write a percentage such as 0.1%%",
                   given.tolerance);
}

static const char *const *list_or_empty(char **list) {
  static const char *const EMPTY[] = {NULL};
  return list != NULL ? (const char *const *)list : EMPTY;
}

bool options_parse(const Command *command, char **words, int first, Invocation *invocation, bool *wants_help,
                   GError **error) {
  if (!read_words(command, words + first, error)) return false;
  *wants_help = given.help;
  if (given.help) return true;
  int format = (int)command->default_format;
  int64_t workers = 0;
  if (!option_choice("--format", given.format, FORMATS, &format, error) ||
      !option_integer("--jobs", given.jobs, 1, MAX_WORKERS, &workers, error))
    return false;
  *invocation = (Invocation){.command = command->name,
                             .words = (const char *const *)words,
                             .arguments = list_or_empty(given.arguments),
                             .argument_count = given.arguments != NULL ? (int)g_strv_length(given.arguments) : 0,
                             .sets = list_or_empty(given.sets),
                             .varies = list_or_empty(given.varies),
                             .points = given.points,
                             .workers = (int)workers,
                             .format = (Format)format,
                             .output = given.output,
                             .result = {.analytic = given.analytic,
                                        .spread_starts = given.spread_starts,
                                        .machine.every_event = given.every_event}};
  return check_arguments(command, invocation, error) && declare_outputs(command, error) &&
         read_tolerance(&invocation->result.machine.tolerance, error);
}
