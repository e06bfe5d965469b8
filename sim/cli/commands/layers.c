#include "analysis/layers/layer_scenario.h"
#include "analysis/layers/layers_table.h"
#include "analysis/layers/onnx/graph.h"
#include "analysis/layers/topology.h"
#include "analysis/layers/topology_nest.h"
#include "base/outfile.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/scenario_files.h"
#include "output/terminal.h"
#include "scenario/keys.h"
#include "search/tune.h"
#include "search/tune_options.h"
#include "settings/quantity.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_ELEMENT_BYTES = 1 << 20 };

static gboolean list, unfused, on_chip, off_chip;
static char *element_text, *accumulator_text, *mac_text, *depthwise_text, *elementwise_text, *objective_text,
    *effort_text;
static char **dimension_texts;

static bool is_onnx(const char *path) { return g_ascii_strcasecmp(text_extension(path), "onnx") == 0; }

// Keeps `*cycles` if the option is not given.
static bool read_cycles(const char *option, const char *text, double *cycles, GError **error) {
  if (text != NULL && !quantity_parse_number(text, cycles, error)) return error_prefix(error, "%s: ", option);
  return *cycles >= 0 || error_set(error, ERROR_INPUT, "%s: must not be negative", option);
}

static bool read_costs(const char *path, LayerCosts *costs, GError **error) {
  if (!is_onnx(path) && (element_text == NULL || mac_text == NULL))
    return error_set(error, ERROR_INPUT,
                     "a topology file holds neither the size of an element nor the time of a multiply-accumulate; "
                     "give both, as in --element 2 --mac-cycles 0.25");
  if (mac_text == NULL)
    return error_set(error, ERROR_INPUT,
                     "an ONNX file does not hold the time of a multiply-accumulate; give it, as in --mac-cycles 0.25");
  if (!read_cycles("--mac-cycles", mac_text, &costs->mac_cycles, error)) return false;
  costs->depthwise_cycles = costs->elementwise_cycles = costs->mac_cycles;
  return option_integer("--element", element_text, 1, MOST_ELEMENT_BYTES, &costs->element, error) &&
         option_integer("--accumulator", accumulator_text, 1, MOST_ELEMENT_BYTES, &costs->accumulator, error) &&
         read_cycles("--depthwise-cycles", depthwise_text, &costs->depthwise_cycles, error) &&
         read_cycles("--elementwise-cycles", elementwise_text, &costs->elementwise_cycles, error);
}

// A name may itself hold `=`.
static bool read_sizes(GArray *sizes, GStringChunk *names, GError **error) {
  for (char **text = dimension_texts; text != NULL && *text != NULL; text++) {
    char *equals = strrchr(*text, '=');
    NamedSize named;
    if (equals == NULL) return error_set(error, ERROR_INPUT, "--dim: '%s' is not NAME=SIZE", *text);
    if (!option_integer("--dim", equals + 1, 1, INT32_MAX, &named.size, error)) return false;
    named.name = g_string_chunk_insert_len(names, *text, equals - *text);
    g_array_append_val(sizes, named);
  }
  return true;
}

static GArray *read_network(const char *path, const LayerCosts *costs, GError **error) {
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(NamedSize));
  g_autoptr(GStringChunk) names = g_string_chunk_new(MAX_NAME);
  if (is_onnx(path)) return read_sizes(sizes, names, error) ? graph_read(path, sizes, costs, error) : NULL;
  if (dimension_texts != NULL || elementwise_text != NULL || unfused) {
    error_format(error, ERROR_INPUT,
                 "--dim, --elementwise-cycles and --no-fusion are for a file whose name ends in .onnx");
    return NULL;
  }
  GArray *layers = topology_read(path, terminal_note, error);
  for (guint number = 0; layers != NULL && number < layers->len && !list; number++)
    topology_lower(&g_array_index(layers, Layer, number), costs);
  if (layers != NULL && on_chip && !list) topology_link(layers);
  return layers;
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
  return program_only_kernel(config_resolve(config, error), error);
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
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint number = 0; number < job->layers->len; number++) {
    char *kernel = g_array_index(job->layers, Layer, number).kernel;
    if (kernel == NULL || g_hash_table_contains(seen, kernel) || !layer_scenario(kernel, job->base, scenario, NULL))
      continue;
    g_hash_table_add(seen, kernel);
    const Choices chosen = tune_choices(scenario);
    ignored_keys_add(ignored, config, PROGRAM_OF(scenario), &chosen);
    // Most platforms describe no network, so what needs one is not worth a note.
    Choices notable = choices_open(scenario);
    notable.sharing = notable.multicast = false;
    memset(notable.grid, false, sizeof notable.grid);
    if (g_hash_table_size(seen) == 1) tune_note_skipped(scenario, &notable);
  }
  ignored_keys_note(ignored, terminal_note);
}

static bool list_layers(const Invocation *invocation, GError **error) {
  g_autoptr(GArray) layers = read_network(invocation->arguments[0], &(LayerCosts){.unfused = unfused}, error);
  if (layers != NULL) layers_list(stdout, invocation->format, layers);
  return layers != NULL;
}

static bool run_job(const Invocation *invocation, const NetworkJob *job, GError **error) {
  g_auto(Network) network;
  if (!network_run(job, &network, error)) return false;
  const bool prints_program = outfile_names_stdout(invocation->output);
  if (!layers_print(prints_program ? stderr : stdout, invocation->format, job, &network, error))
    return invocation->output != NULL && error_prefix(error, "%s was not written, since ", invocation->output);
  if (invocation->output == NULL) return true;
  g_autofree char *yaml = network_to_yaml(job, &network, error);
  return yaml != NULL && outfile_write(invocation->output, yaml, strlen(yaml), error);
}

static bool run(const Invocation *invocation, GError **error) {
  if (on_chip && off_chip) return error_set(error, ERROR_INPUT, "--on-chip and --off-chip contradict each other");
  if (list && invocation->output != NULL)
    return error_set(error, ERROR_INPUT, "--list tunes nothing, so -o has nothing to write");
  if (list) return list_layers(invocation, error);
  const char *path = invocation->arguments[0];
  LayerCosts costs = {.unfused = unfused};
  int objective = OBJECTIVE_MAKESPAN;
  int64_t effort = 1;
  if (!option_integer("--effort", effort_text, 1, MOST_EFFORT, &effort, error) || !read_costs(path, &costs, error) ||
      !option_choice("--objective", objective_text, OBJECTIVE_NAMES, &objective, error))
    return false;
  g_autoptr(Config) config = invocation_load(invocation, &SCENARIO_KIND, invocation->arguments[1], error);
  const Scenario *base = config != NULL ? resolve_without_kernel(config, error) : NULL;
  if (base == NULL || !tune_objective_check((TuneObjective)objective, &base->platform, error)) return false;
  const Platform *platform = &base->platform;
  costs.core_bytes = platform->scratchpad.size / (platform->scratchpad.scope == SCOPE_CLUSTER ? platform->cores : 1);
  g_autoptr(GArray) layers = read_network(path, &costs, error);
  if (layers == NULL) return false;
  const bool compares = is_onnx(path) ? !(unfused && off_chip) : on_chip;
  costs.unfused = true;
  g_autoptr(GArray) alone = !compares ? NULL : is_onnx(path) ? read_network(path, &costs, error) : g_array_ref(layers);
  if (compares && alone == NULL) return false;
  const NetworkJob job = {layers,         alone,
                          base,           {invocation->result, (TuneObjective)objective, invocation->workers},
                          (double)effort, is_onnx(path) ? !off_chip : on_chip};
  note_what_is_not_modelled(path, layers);
  note_what_is_left_out(config, &job);
  return run_job(invocation, &job, error);
}

static const GOptionEntry ENTRIES[] = {
    {"list", 0, 0, G_OPTION_ARG_NONE, &list, "Only show the layers as they were read", NULL},
    {"element", 0, 0, G_OPTION_ARG_FILENAME, &element_text, "The size of every input, weight and output", "BYTES"},
    {"accumulator", 0, 0, G_OPTION_ARG_FILENAME, &accumulator_text, "The size of a sum in the scratchpad", "BYTES"},
    {"mac-cycles", 0, 0, G_OPTION_ARG_FILENAME, &mac_text, "A core's time for one multiply-accumulate", "CYCLES"},
    {"depthwise-cycles", 0, 0, G_OPTION_ARG_FILENAME, &depthwise_text, "That time in a depthwise convolution",
     "CYCLES"},
    {"elementwise-cycles", 0, 0, G_OPTION_ARG_FILENAME, &elementwise_text,
     "The time for any other operation on one element", "CYCLES"},
    {"dim", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &dimension_texts, "Set a symbolic dimension; may be repeated",
     "NAME=SIZE"},
    {"no-fusion", 0, 0, G_OPTION_ARG_NONE, &unfused, "Run each element-wise node as a layer of its own", NULL},
    {"on-chip", 0, 0, G_OPTION_ARG_NONE, &on_chip, "Keep outputs on chip where they fit, as for ONNX", NULL},
    {"off-chip", 0, 0, G_OPTION_ARG_NONE, &off_chip, "Write every output off chip, as for a topology file", NULL},
    {"objective", 0, 0, G_OPTION_ARG_FILENAME, &objective_text, "What to minimise in each layer",
     "makespan|energy|edp"},
    {"effort", 0, 0, G_OPTION_ARG_FILENAME, &effort_text, "Search N times as long as usual", "N"},
    G_OPTION_ENTRY_NULL,
};

const Command layers_command = {
    .name = "layers",
    .usage = "NETWORK [SCENARIO]",
    .summary = "Tune and simulate each layer of a neural network",
    .description = "NETWORK is an ONNX file, whose name ends in .onnx, or a topology file of\n"
                   "SCALE-Sim, in its convolution form or its M, N, K form. The platform comes from\n"
                   "SCENARIO or from --set. There is one row for each layer, and then their total.",
    .example = "dmatile layers scenarios/networks/small-cnn.csv --list\n"
               "dmatile layers scenarios/networks/small-cnn.csv --element 2 --mac-cycles 0.25 \\\n"
               "  --set platform.preset=cell --set platform.dma.per_line=50",
    .least_arguments = 1,
    .most_arguments = 2,
    .shared = OPTION_JOBS | OPTION_SET | OPTION_FORMAT | OPTION_OUTPUT | OPTIONS_SIMULATION,
    .output_help = "Write the tuned network to this file, as a program",
    .prints_report = true,
    .options = ENTRIES,
    .run = run,
};
