#include "program/live_tiles.h"

#include "base/count.h"
#include "scenario/kernel.h"
#include "schedule/step_walk.h"

enum { MOST_RANKED_STEPS = 1 << 24 };

struct StepRanks {
  const Precedence *precedence;
  GPtrArray *stages; // for each, the rank of each step of each worker in turn
  int32_t next;
};

static int32_t *rank_of(const StepRanks *ranks, int stage, int64_t worker, int64_t index) {
  return (int32_t *)ranks->stages->pdata[stage] + precedence_steps_before(ranks->precedence, stage, worker) + index;
}

static void rank_step(StepId step, GArray *const awaited[DIRECTIONS] G_GNUC_UNUSED, void *context) {
  StepRanks *ranks = context;
  *rank_of(ranks, step.stage, step.worker, step.index) = ranks->next++;
}

StepRanks *step_ranks_new(const Precedence *precedence, GError **error) {
  g_autoptr(StepRanks) ranks = g_new(StepRanks, 1);
  *ranks = (StepRanks){precedence, g_ptr_array_new_with_free_func(g_free), 0};
  int64_t steps = 0;
  for (int stage = 0; stage < precedence_stages(precedence); stage++) {
    if ((steps = count_add(steps, precedence_plan(precedence, stage)->steps)) > MOST_RANKED_STEPS) {
      error_format(error, ERROR_INPUT,
                   "program.mode: a pipeline with an intermediate on chip may have at most %d steps; use larger tiles",
                   MOST_RANKED_STEPS);
      return NULL;
    }
    g_ptr_array_add(ranks->stages, g_new(int32_t, precedence_plan(precedence, stage)->steps));
  }
  if (step_walk(precedence, &(StepWalk){.visit = rank_step, .context = ranks})) return g_steal_pointer(&ranks);
  error_format(error, ERROR_FAILURE, "the tiles deadlock: some wait for each other in a circle");
  return NULL;
}

void step_ranks_free(StepRanks *ranks) {
  g_ptr_array_unref(ranks->stages);
  g_free(ranks);
}

// By the ranks of the step that puts it and of the last that reads it.
typedef struct {
  int64_t index;
  int32_t written, read;
} LiveTile;

static int compare_last_reads(const void *first, const void *second) {
  const LiveTile *a = first, *b = second;
  return a->read != b->read ? count_compare(a->read, b->read) : count_compare(a->index, b->index);
}

static GArray *list_tiles(const StepRanks *ranks, TransferId put) {
  const Plan *plan = precedence_plan(ranks->precedence, put.stage);
  const Share *share = precedence_share(ranks->precedence, put.stage, put.worker);
  g_autoptr(GArray) readers = g_array_new(FALSE, FALSE, sizeof(TransferId));
  GArray *tiles = g_array_new(FALSE, FALSE, sizeof(LiveTile));
  for (put.index = 0; put.index < share->steps; put.index++) {
    Step step;
    plan_step(plan, share, put.index, &step);
    if (step.moved[put.array].bytes == 0) continue;
    LiveTile tile = {.index = put.index};
    tile.read = tile.written = *rank_of(ranks, put.stage, put.worker, put.index);
    precedence_list_readers(ranks->precedence, put, g_array_set_size(readers, 0));
    for (const TransferId *get = (TransferId *)readers->data; get < (TransferId *)readers->data + readers->len; get++)
      tile.read = MAX(tile.read, *rank_of(ranks, get->stage, get->worker, get->index));
    g_array_append_val(tiles, tile);
  }
  return tiles;
}

// Slots are reused in the order in which their tiles die. Returns how many the worker needs.
static int64_t assign_slots(GArray *tiles, int64_t spare, int64_t *replaced) {
  g_autoptr(GArray) by_death = g_array_copy(tiles);
  g_array_sort(by_death, compare_last_reads);
  int64_t slots = 0;
  for (guint t = 0, dead = 0; t < tiles->len; t++) {
    while (g_array_index(by_death, LiveTile, dead).read < g_array_index(tiles, LiveTile, t).written) dead++;
    slots = MAX(slots, (int64_t)t + 1 - dead);
  }
  slots = MIN(slots + spare, tiles->len);
  for (int64_t t = slots; t < tiles->len; t++)
    replaced[g_array_index(tiles, LiveTile, t).index] = g_array_index(by_death, LiveTile, t - slots).index;
  return slots;
}

int64_t live_tiles_assign(Precedence *precedence, const StepRanks *ranks, int stage, int a) {
  const Plan *plan = precedence_plan(precedence, stage);
  const Array *array = &plan->scenario->kernel.arrays[a];
  int64_t *replaced = g_new(int64_t, plan->steps), slots = 0;
  for (int64_t step = 0; step < plan->steps; step++) replaced[step] = NO_TILE;
  for (int64_t worker = 0; worker < plan->workers; worker++) {
    g_autoptr(GArray) tiles = list_tiles(ranks, (TransferId){stage, a, worker, 0});
    slots += assign_slots(tiles, plan->arrays[a].depth, replaced + precedence_steps_before(precedence, stage, worker));
  }
  precedence_reuse_room(precedence, stage, a, replaced);
  return count_multiply(
      slots, count_multiply(count_divide_up(plan->arrays[a].buffer_bytes, array_local_element(array)), array->element));
}
