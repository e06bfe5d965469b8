#include "analysis/layers/layers_table.h"
#include "cli/command.h"
#include "cli/scenario_files.h"
#include "output/terminal.h"
#include "scenario/keys.h"
#include "search/tune.h"
#include "settings/quantity.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_ELEMENT_BYTES = 1 << 20 };

static gboolean list;
static char *element_text, *mac_text, *objective_text;

static bool read_costs(LayerSetting *setting, GError **error) {
  if (element_text == NULL || mac_text == NULL)
    return error_set(error, ERROR_INPUT,
                     "a topology file holds neither the size of an element nor the time of a multiply-accumulate; "
                     "give both, as in --element 2 --mac-cycles 0.25");
  if (!option_integer("--element", element_text, 1, MOST_ELEMENT_BYTES, &setting->element, error)) return false;
  if (!quantity_parse_number(mac_text, &setting->mac_cycles, error)) {
    g_prefix_error(error, "--mac-cycles: ");
    return false;
  }
  return setting->mac_cycles >= 0 || error_set(error, ERROR_INPUT, "--mac-cycles: must not be negative");
}

// Each layer brings its own loops, so whatever the scenario says about loops is set aside.
static const Scenario *resolve_without_kernel(Config *config, GError **error) {
  static const char *const SET_ASIDE[] = {"kernel",        "schedule.tile",          "schedule.order",
                                          "schedule.grid", "schedule.array_buffers", "schedule.middle.tile"};
  for (size_t key = 0; key < G_N_ELEMENTS(SET_ASIDE); key++)
    if (config_drop(config, SET_ASIDE[key]))
      terminal_note("`layers` ignores %s: each layer has its own", SET_ASIDE[key]);
  if (config_drop(config, "schedule.access"))
    terminal_note("`layers` ignores schedule.access: layers move their data by DMA");
  if (!config_set(config, "kernel.preset", "fetch", error) || !config_set(config, "kernel.loops.i", "1", error))
    return NULL;
  return config_resolve(config, error);
}

static void note_what_is_not_modelled(const char *path, const GArray *layers) {
  const Layer *first = NULL;
  guint count = 0;
  for (guint number = layers->len; number-- > 0;) {
    if (g_array_index(layers, Layer, number).not_modelled == NULL) continue;
    first = &g_array_index(layers, Layer, number);
    count++;
  }
  if (first != NULL)
    terminal_note("%s:%" PRId64 ": not modelled: %.200s (%u of %u layers have such cells; --list shows them)", path,
                  first->row, first->not_modelled, count, layers->len);
}

// The options that the tuner skips follow from the platform, so those of the first layer stand for all.
static void note_what_is_left_out(const Config *config, const NetworkJob *job) {
  g_autoptr(IgnoredKeys) ignored = ignored_keys_new();
  g_autofree Scenario *scenario = g_new(Scenario, 1);
  for (guint number = 0; number < job->layers->len; number++) {
    if (!layer_scenario(&g_array_index(job->layers, Layer, number).shape, &job->setting, scenario, NULL)) continue;
    const Choices chosen = tune_choices(scenario);
    ignored_keys_add(ignored, config, scenario, &chosen);
    // Most platforms describe no network, so what needs one is not worth a note.
    Choices notable = choices_open(scenario);
    notable.sharing = notable.multicast = false;
    memset(notable.grid, false, sizeof notable.grid);
    if (number == 0) tune_note_skipped(scenario, &notable);
  }
  ignored_keys_note(ignored, terminal_note);
}

static bool run_layers(const Invocation *invocation, const GArray *layers, GError **error) {
  NetworkJob job = {.layers = layers, .options = invocation->result, .report = layers_table_add};
  int objective = OBJECTIVE_MAKESPAN;
  if (!read_costs(&job.setting, error) ||
      !option_choice("--objective", objective_text, OBJECTIVE_NAMES, &objective, error))
    return false;
  job.objective = (TuneObjective)objective;
  g_autoptr(Config) config = invocation_load(invocation, &SCENARIO_KIND, invocation->arguments[1], error);
  job.setting.base = config != NULL ? resolve_without_kernel(config, error) : NULL;
  if (job.setting.base == NULL || !tune_objective_check(job.objective, &job.setting.base->platform, error))
    return false;
  note_what_is_not_modelled(invocation->arguments[0], layers);
  note_what_is_left_out(config, &job);
  g_autoptr(LayersTable) table = layers_table_new(stdout, invocation->format, &invocation->result);
  job.workers = invocation->workers;
  job.context = table;
  return network_run(&job, error) && layers_table_end(table, error);
}

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(GArray) layers = topology_read(invocation->arguments[0], terminal_note, error);
  if (layers == NULL) return false;
  if (!list) return run_layers(invocation, layers, error);
  layers_list(stdout, invocation->format, layers);
  return true;
}

static const GOptionEntry OPTIONS[] = {
    {"list", 0, 0, G_OPTION_ARG_NONE, &list, "Only show the layers as they were read", NULL},
    {"element", 0, 0, G_OPTION_ARG_FILENAME, &element_text, "The size of every input, weight and output", "BYTES"},
    {"mac-cycles", 0, 0, G_OPTION_ARG_FILENAME, &mac_text, "A core's time for one multiply-accumulate", "CYCLES"},
    {"objective", 0, 0, G_OPTION_ARG_FILENAME, &objective_text, "What to minimise in each layer",
     "makespan|energy|edp"},
    G_OPTION_ENTRY_NULL,
};

const Command layers_command = {
    .name = "layers",
    .usage = "NETWORK.csv [SCENARIO]",
    .summary = "Tune and simulate each layer of a neural network",
    .description = "NETWORK.csv is a topology file of SCALE-Sim, in its convolution form or its\n"
                   "M, N, K form. The platform comes from SCENARIO or from --set. There is one row\n"
                   "for each layer, and then their total.",
    .example = "dmatile layers scenarios/networks/small-cnn.csv --list\n"
               "dmatile layers scenarios/networks/small-cnn.csv --element 2 --mac-cycles 0.25 \\\n"
               "  --set platform.preset=cell --set platform.dma.per_line=50",
    .least_arguments = 1,
    .most_arguments = 2,
    .shared = OPTION_JOBS | OPTION_SET | OPTION_FORMAT | OPTIONS_SIMULATION,
    .options = OPTIONS,
    .run = run,
};
