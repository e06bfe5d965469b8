#include "analysis/layers/network.h"

#include "output/schedule_text.h"
#include "result/limit.h"
#include "scenario/write.h"
#include "search/tune.h"
#include "sweep/parallel.h"

#include <string.h>

// A network has dozens of shapes, whose misses average out.
static const double LAYER_EFFORT = 0.4;

typedef struct {
  const NetworkJob *job;
  GHashTable *numbers; // from a kernel to its place among the distinct ones
  GPtrArray *kernels;  // the distinct ones, in order of first use
  GArray *runs;        // LayerRun, for the first so many of those
  guint reported;      // layers
} Network;

// Frees `text`, which may be NULL for none.
static void keep_choice(LayerRun *run, LayerChoice choice, char *text) {
  g_strlcpy(run->choices[choice], text != NULL ? text : "", LAYER_CHOICE_SIZE);
  g_free(text);
}

static void keep_choices(LayerRun *run, const Scenario *scenario) {
  const Schedule *schedule = &scenario->schedule;
  keep_choice(run, LAYER_LIMIT, g_strdup(limit_describe(scenario, &run->result).text));
  run->cores = schedule->cores;
  run->buffers = schedule->buffers;
  keep_choice(run, LAYER_SUMMARY, schedule_text(scenario));
  keep_choice(run, LAYER_TILE, schedule_tile_text(&scenario->kernel, schedule->tile));
  keep_choice(run, LAYER_ORDER, scenario_value_text(scenario, "schedule.order"));
  keep_choice(run, LAYER_SHARING, scenario_value_text(scenario, "schedule.sharing"));
  keep_choice(run, LAYER_FETCH, scenario_value_text(scenario, "schedule.fetch"));
  keep_choice(run, LAYER_GRID, schedule_has_grid(schedule) ? schedule_grid_text(scenario) : NULL);
  keep_choice(run, LAYER_MULTICAST, scenario_value_text(scenario, "schedule.multicast"));
  keep_choice(run, LAYER_PARTIAL_SUMS, scenario_value_text(scenario, "schedule.partial_sums"));
  keep_choice(run, LAYER_ARRAY_BUFFERS, schedule_array_buffers_text(scenario));
  if (!schedule->uses_middle) return;
  keep_choice(run, LAYER_MIDDLE_TILE, schedule_tile_text(&scenario->kernel, schedule->middle_tile));
  keep_choice(run, LAYER_MIDDLE_BUFFERS, scenario_value_text(scenario, "schedule.middle.buffers"));
}

static bool run_kernel(int item, GByteArray *reply, void *context, GError **error) {
  const Network *network = context;
  const NetworkJob *job = network->job;
  LayerRun run = {0};
  g_autofree Scenario *scenario = g_new(Scenario, 1);
  if (!layer_scenario(network->kernels->pdata[item], job->base, scenario, error)) return false;
  const TuneOptions options = {.free = choices_open(scenario),
                               .objective = job->objective,
                               .effort = LAYER_EFFORT,
                               .analytic = job->options.analytic};
  if (!tune_schedule(scenario, &options, error) || !result_evaluate(scenario, &job->options, &run.result, error))
    return false;
  keep_choices(&run, scenario);
  g_byte_array_append(reply, (const guint8 *)&run, sizeof run);
  return true;
}

// Reports layers in order, up to the first whose run has not arrived.
static void report_ready(Network *network) {
  const NetworkJob *job = network->job;
  for (; network->reported < job->layers->len; network->reported++) {
    const Layer *layer = &g_array_index(job->layers, Layer, network->reported);
    if (layer->kernel == NULL) {
      job->report(layer, NULL, job->context);
      continue;
    }
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(network->numbers, layer->kernel));
    if (number >= network->runs->len) return;
    job->report(layer, &g_array_index(network->runs, LayerRun, number), job->context);
  }
}

static bool report_layers(const ItemReply *reply, void *context, GError **error G_GNUC_UNUSED) {
  Network *network = context;
  LayerRun run = {0};
  if (reply->error != NULL)
    run.error = g_error_copy(reply->error);
  else
    memcpy(&run, reply->bytes, sizeof run);
  g_array_append_val(network->runs, run);
  report_ready(network);
  return true;
}

static void clear_run(void *run) { g_clear_error(&((LayerRun *)run)->error); }

bool network_run(const NetworkJob *job, GError **error) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) kernels = g_ptr_array_new();
  g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(LayerRun));
  for (guint layer = 0; layer < job->layers->len; layer++) {
    char *kernel = g_array_index(job->layers, Layer, layer).kernel;
    if (kernel == NULL || g_hash_table_contains(numbers, kernel)) continue;
    g_hash_table_insert(numbers, kernel, GUINT_TO_POINTER(kernels->len));
    g_ptr_array_add(kernels, kernel);
  }
  g_array_set_clear_func(runs, clear_run);
  Network network = {.job = job, .numbers = numbers, .kernels = kernels, .runs = runs};
  report_ready(&network);
  return kernels->len == 0 || parallel_run((ParallelOptions){.workers = job->workers, .unit = "shapes", .prints = true},
                                           (int)kernels->len, run_kernel, report_layers, &network, error);
}
