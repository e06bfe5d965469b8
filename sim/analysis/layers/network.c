#include "analysis/layers/network.h"

#include "analysis/layers/layer_scenario.h"
#include "analysis/layers/network_program.h"
#include "program/groups.h"
#include "result/energy.h"
#include "scenario/copy.h"
#include "scenario/program_write.h"
#include "search/placement.h"
#include "search/program_search.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// A network has dozens of shapes, whose misses average out. One from ONNX has more, and the more cores it has, the
// longer a search goes on.
static const double TOPOLOGY_EFFORT = 0.4, GRAPH_EFFORT = 0.2, CORES_FOR_FULL_EFFORT = 50;

typedef struct {
  const GArray *layers;
  const Scenario *base;
  const int *stages;
  const Groups *groups; // of the program with its intermediates on chip, or NULL
} Source;

static const Layer *layer_at(const GArray *layers, guint number) { return &g_array_index(layers, Layer, number); }

// A layer that is tuned both off chip and on chip has half of this each time.
static double effort_of(const NetworkJob *job) {
  const double cores = (double)(job->base->platform.clusters * job->base->platform.cores);
  return job->effort * (layer_at(job->layers, 0)->operation == NULL
                            ? TOPOLOGY_EFFORT
                            : GRAPH_EFFORT * fmin(1, CORES_FOR_FULL_EFFORT / cores));
}

static const StageGroup *group_of(const Source *source, guint layer) {
  return &source->groups->at[source->stages[layer]];
}

static bool load_off_chip(guint layer, Scenario *scenario, const void *context, GError **error) {
  const Source *source = context;
  return layer_scenario(layer_at(source->layers, layer)->kernel, source->base, scenario, error);
}

// The arrays keep the layer's own names, so that equal layers have equal runs.
static bool load_on_chip(guint layer, Scenario *scenario, const void *context, GError **error) {
  const Scenario *placed = group_of(context, layer)->scenario;
  if (!load_off_chip(layer, scenario, context, error)) return false;
  scenario->platform = placed->platform;
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    Array array = placed->kernel.arrays[a];
    memcpy(array.name, scenario->kernel.arrays[a].name, MAX_NAME);
    scenario->kernel.arrays[a] = array;
  }
  return true;
}

// What tells the layer from itself off chip, after its kernel. NULL if nothing does.
static char *key_on_chip(const Source *source, guint layer) {
  if (source->groups == NULL || source->stages[layer] == NO_LAYER_STAGE) return NULL;
  const StageGroup *group = group_of(source, layer);
  const Kernel *kernel = &group->scenario->kernel;
  GString *key = g_string_new(layer_at(source->layers, layer)->kernel);
  const gsize plain = key->len;
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].home != HOME_MEMORY) g_string_append_printf(key, "%d ", a);
  if (group->held_scratchpad + group->held_middle > 0)
    g_string_append_printf(key, "%" PRId64 " %" PRId64, group->held_scratchpad, group->held_middle);
  return g_string_free(key, key->len == plain);
}

static bool run_off_chip(const NetworkJob *job, const Source *source, Network *network, GError **error) {
  g_autoptr(GArray) tasks = g_array_set_size(layer_tasks_new(), job->layers->len);
  for (guint layer = 0; layer < tasks->len; layer++) {
    g_autofree char *on_chip = key_on_chip(source, layer);
    g_array_index(tasks, LayerTask, layer) =
        (LayerTask){g_strdup(layer_at(job->layers, layer)->kernel), effort_of(job) / (on_chip != NULL ? 2 : 1), NULL};
  }
  return layer_runs_find(network->known, &job->settings, tasks, load_off_chip, source, network->runs, error);
}

static const Point *start_from(const LayerRun *run) { return run != NULL && run->error == NULL ? &run->point : NULL; }

static bool have_same_loops(const char *kernel, const char *other, const Scenario *base) {
  g_autofree Scenario *both = g_new(Scenario, 2);
  bool same = kernel != NULL && other != NULL && layer_scenario(kernel, base, &both[0], NULL) &&
              layer_scenario(other, base, &both[1], NULL) && both[0].kernel.loop_count == both[1].kernel.loop_count;
  for (int loop = 0; same && loop < both->kernel.loop_count; loop++)
    same = both[0].kernel.loops[loop].trips == both[1].kernel.loops[loop].trips;
  return same;
}

// A layer keeps the schedule that it has with others fused into it.
static bool run_alone(const NetworkJob *job, Network *network, GError **error) {
  g_autoptr(GArray) tasks = g_array_set_size(layer_tasks_new(), job->layers->len);
  for (guint layer = 0; layer < tasks->len; layer++) {
    const char *alone = layer_at(job->unfused, layer)->kernel, *fused = layer_at(job->layers, layer)->kernel;
    g_array_index(tasks, LayerTask, layer) = (LayerTask){
        g_strdup(alone), 0, have_same_loops(alone, fused, job->base) ? start_from(network->runs[layer]) : NULL};
  }
  return layer_runs_find(network->known, &job->settings, tasks, load_off_chip,
                         &(Source){.layers = job->unfused, .base = job->base}, network->alone, error);
}

// Of the layers that can run off chip. It is infinite if one of them cannot in `runs`.
static double value_of(const NetworkJob *job, const LayerRun *const *off_chip, const LayerRun *const *runs) {
  double cycles = 0, joules = 0;
  for (guint layer = 0; layer < job->layers->len; layer++) {
    if (start_from(off_chip[layer]) == NULL) continue;
    if (runs[layer]->error != NULL) return INFINITY;
    cycles += result_makespan(&runs[layer]->result);
    joules += runs[layer]->result.dynamic_joules;
  }
  return tune_objective_value(job->settings.objective, &job->base->platform, cycles, joules);
}

// Takes the program over if the network gains by it.
static bool try_on_chip(const NetworkJob *job, const Source *source, Program **placed, Network *network,
                        GError **error) {
  g_autoptr(GArray) tasks = g_array_set_size(layer_tasks_new(), job->layers->len);
  g_autofree const LayerRun **runs = g_memdup2(network->runs, tasks->len * sizeof(LayerRun *));
  for (guint layer = 0; layer < tasks->len; layer++)
    g_array_index(tasks, LayerTask, layer) =
        (LayerTask){key_on_chip(source, layer), effort_of(job) / 2, start_from(runs[layer])};
  if (!layer_runs_find(network->known, &job->settings, tasks, load_on_chip, source, runs, error)) return false;
  if (!(value_of(job, network->runs, runs) < value_of(job, network->runs, network->runs))) return true;
  memcpy(network->runs, runs, tasks->len * sizeof(LayerRun *));
  network->program = g_steal_pointer(placed);
  return true;
}

bool network_run(const NetworkJob *job, Network *network, GError **error) {
  const guint count = job->layers->len;
  *network = (Network){g_new0(const LayerRun *, count), g_new0(const LayerRun *, count), g_new(int, count), NULL,
                       layer_runs_new()};
  const bool has_room = job->on_chip && placement_home(&job->base->platform, MODE_SEQUENCE) != HOME_MEMORY;
  g_autoptr(Program) placed = has_room ? network_program(job->layers, job->base, network->stages, NULL) : NULL;
  g_auto(Groups) groups = {0};
  const bool is_placed = placed != NULL && placement_fill(placed) > 0 && groups_init(&groups, placed, NULL);
  const Source source = {job->layers, job->base, network->stages, is_placed ? &groups : NULL};
  return run_off_chip(job, &source, network, error) && (job->unfused == NULL || run_alone(job, network, error)) &&
         (!is_placed || try_on_chip(job, &source, &placed, network, error));
}

void network_clear(Network *network) {
  g_free(network->runs);
  g_free(network->alone);
  g_free(network->stages);
  g_clear_pointer(&network->program, program_free);
  g_clear_pointer(&network->known, g_hash_table_unref);
}

bool network_keeps_on_chip(const Network *network, guint layer) {
  if (network->program == NULL || network->stages[layer] == NO_LAYER_STAGE) return false;
  const Kernel *kernel = &network->program->stages[network->stages[layer]].scenario->kernel;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->direction == DIRECTION_PUT && array->home != HOME_MEMORY) return true;
  return false;
}

char *network_to_yaml(const NetworkJob *job, const Network *network, GError **error) {
  g_autoptr(Program) program = network->program != NULL
                                   ? program_copy(network->program)
                                   : network_program(job->layers, job->base, network->stages, error);
  if (program == NULL) return NULL;
  for (guint layer = 0; layer < job->layers->len; layer++)
    if (network->runs[layer] != NULL)
      point_apply(&network->runs[layer]->point, &program->stages[network->stages[layer]].scenario->schedule);
  program_fix_choices(program);
  return program_to_yaml(program);
}
