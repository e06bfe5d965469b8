#include "analysis/layers/layer_run.h"

#include "output/schedule_text.h"
#include "result/limit.h"
#include "scenario/write.h"
#include "search/screening.h"
#include "search/tune.h"
#include "sweep/parallel.h"

#include <string.h>

// For a layer that is only compared with: the work to judge its start, and the effort if that cannot run.
static const double COMPARISON_WORK = 10e3, LEAST_EFFORT = 0.05;

typedef struct {
  GHashTable *known;
  const LayerSettings *settings;
  const GArray *tasks;
  LayerSource *source;
  const void *context;
  GArray *layers; // the first with each new key
} Batch;

// Frees `text`, which may be NULL for none.
static void keep_choice(LayerRun *run, LayerChoice choice, char *text) {
  g_strlcpy(run->choices[choice], text != NULL ? text : "", LAYER_CHOICE_SIZE);
  g_free(text);
}

static void keep_choices(LayerRun *run, const Scenario *scenario) {
  const Schedule *schedule = &scenario->schedule;
  keep_choice(run, LAYER_LIMIT, g_strdup(limit_describe(scenario, &run->result).text));
  run->point = point_of(schedule);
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

static const LayerTask *task_of(const Batch *batch, int item) {
  return &g_array_index(batch->tasks, LayerTask, g_array_index(batch->layers, guint, item));
}

static bool evaluate(const LayerSettings *settings, const LayerTask *task, const Scenario *scenario, Result *result,
                     GError **error) {
  return task->effort > 0 || settings->options.analytic ? result_evaluate(scenario, &settings->options, result, error)
                                                        : screening_evaluate(scenario, COMPARISON_WORK, result, error);
}

static bool run_task(int item, GByteArray *reply, void *context, GError **error) {
  const Batch *batch = context;
  const LayerSettings *settings = batch->settings;
  const LayerTask *task = task_of(batch, item);
  LayerRun run = {0};
  g_autofree Scenario *scenario = g_new(Scenario, 1);
  if (!batch->source(g_array_index(batch->layers, guint, item), scenario, batch->context, error)) return false;
  const TuneOptions options = {.free = choices_open(scenario),
                               .objective = settings->objective,
                               .effort = MAX(task->effort, LEAST_EFFORT),
                               .start = task->start,
                               .analytic = settings->options.analytic};
  if (task->start != NULL) point_apply(task->start, &scenario->schedule);
  const bool keeps_start =
      task->effort == 0 && task->start != NULL && evaluate(settings, task, scenario, &run.result, NULL);
  if (!keeps_start &&
      !(tune_schedule(scenario, &options, error) && evaluate(settings, task, scenario, &run.result, error)))
    return false;
  keep_choices(&run, scenario);
  g_byte_array_append(reply, (const guint8 *)&run, sizeof run);
  return true;
}

static bool receive_run(const ItemReply *reply, void *context, GError **error G_GNUC_UNUSED) {
  const Batch *batch = context;
  LayerRun *run = g_hash_table_lookup(batch->known, task_of(batch, reply->item)->key);
  if (reply->error != NULL)
    run->error = g_error_copy(reply->error);
  else
    memcpy(run, reply->bytes, sizeof *run);
  return true;
}

static void free_run(void *run) {
  g_clear_error(&((LayerRun *)run)->error);
  g_free(run);
}

GHashTable *layer_runs_new(void) { return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_run); }

bool layer_runs_find(GHashTable *known, const LayerSettings *settings, const GArray *tasks, LayerSource *source,
                     const void *context, const LayerRun **runs, GError **error) {
  g_autoptr(GArray) layers = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint layer = 0; layer < tasks->len; layer++) {
    const char *key = g_array_index(tasks, LayerTask, layer).key;
    if (key == NULL) continue;
    if (!g_hash_table_contains(known, key)) {
      g_hash_table_insert(known, g_strdup(key), g_new0(LayerRun, 1));
      g_array_append_val(layers, layer);
    }
    runs[layer] = g_hash_table_lookup(known, key);
  }
  return layers->len == 0 ||
         parallel_run((ParallelOptions){.workers = settings->workers, .unit = "shapes"}, (int)layers->len, run_task,
                      receive_run, &(Batch){known, settings, tasks, source, context, layers}, error);
}

static void clear_task(void *task) { g_free(((LayerTask *)task)->key); }

GArray *layer_tasks_new(void) {
  GArray *tasks = g_array_new(FALSE, TRUE, sizeof(LayerTask));
  g_array_set_clear_func(tasks, clear_task);
  return tasks;
}
