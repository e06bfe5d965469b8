#include "schedule/parts.h"

#include "base/count.h"
#include "schedule/grid.h"
#include "schedule/levels.h"

#include <stddef.h>
#include <string.h>

// A range of tiles in each of the whole nest's levels.
typedef struct {
  int64_t first[MAX_LOOPS], count[MAX_LOOPS];
} TileRanges;

// All that decides a part's steps, but for what it receives. It has no padding, so that it compares as bytes.
typedef struct {
  int64_t hands_over, takes;
  struct {
    int64_t count, place;
  } levels[MAX_LOOPS];
} Signature;

// The first worker that has a signature.
typedef struct {
  int64_t worker;
  Signature signature;
} Pattern;

static void find_roles_of_arrays(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    ArrayPlan *planned = &plan->arrays[a];
    if (array->direction == DIRECTION_PUT || planned->resident) continue;
    planned->holds_sums = kernel_writes(kernel, array->name);
    if (planned->holds_sums || plan->scenario->schedule.multicast == MULTICAST_OFF) continue;
    for (int loop = 0; loop < kernel->loop_count; loop++)
      if (plan->grid[loop] > 1 && !array_uses_loop(array, loop)) planned->multicast_loops |= 1U << loop;
    plan->multicasts |= planned->multicast_loops != 0;
  }
}

static void take_from_grid(const Plan *plan, int64_t worker, TileRanges *ranges, Part *part) {
  for (int level = 0; level < plan->level_count; level++) {
    const int loop = plan->levels[level].loop;
    const int64_t tiles = plan->levels[level].count, position = grid_position(plan, worker, loop);
    ranges->first[level] = count_chunk_start(tiles, plan->grid[loop], position);
    ranges->count[level] = count_chunk_start(tiles, plan->grid[loop], position + 1) - ranges->first[level];
    if (ranges->count[level] < count_chunk_start(tiles, plan->grid[loop], 1)) part->short_loops |= 1U << loop;
    part->hands_over |= position > 0 && plan->reduces[loop];
    for (int a = 0; position > 0 && a < plan->scenario->kernel.array_count; a++)
      part->receives |= (plan->arrays[a].multicast_loops >> loop & 1U) << a;
  }
  while (plan->splits && grid_summand(plan, worker, part->takes) != NO_WORKER) part->takes++;
}

// Finds the ranges around the worker's chunk of output tiles.
static void take_chunk(const Plan *plan, int64_t worker, TileRanges *ranges, Part *part) {
  part->first_tile = count_chunk_start(plan->tiles, plan->workers, worker);
  part->tiles = count_chunk_start(plan->tiles, plan->workers, worker + 1) - part->first_tile;
  int64_t enclosed = 1;
  for (int level = 0; level < plan->level_count; level++) {
    const Level *cut = &plan->levels[level];
    ranges->first[level] = 0;
    ranges->count[level] = cut->count;
    if (level >= plan->output_levels) continue;
    const int64_t span = cut->span / plan->steps_per_tile;
    if (enclosed == 1) {
      ranges->first[level] = part->first_tile / span % cut->count;
      ranges->count[level] = (part->first_tile + part->tiles - 1) / span % cut->count - ranges->first[level] + 1;
    }
    enclosed *= ranges->count[level];
  }
  part->irregular = enclosed != part->tiles;
  for (int level = 0; part->irregular && level < plan->output_levels; level++) {
    ranges->first[level] = 0;
    ranges->count[level] = plan->levels[level].count;
  }
}

static void add_level(const Plan *plan, const Level *whole, const TileRanges *ranges, Part *part) {
  const int loop = whole->loop;
  const int64_t first = ranges->first[whole->number], count = ranges->count[whole->number];
  const int64_t size = plan->scenario->schedule.tile[loop], after = whole->count - first - count;
  part->first[loop] = first * size;
  part->trips[loop] = after > 0 ? count * size : part->trips[loop] - part->first[loop];
  if (count == 1) return;
  Level *level = &part->levels[part->level_count++];
  *level = (Level){.loop = loop, .number = whole->number, .count = count, .ragged = whole->ragged && after == 0};
  level_set_apart(level, whole->head - first, whole->tail - after);
  // A sum starts from nothing, and ends with a result. And cores with a tile fewer leave out a sender's last
  // multicasts.
  level_set_apart(level, plan->reduces[loop] && plan->spills,
                  plan->reduces[loop] || (plan->multicasts && whole->count % plan->grid[loop] != 0));
}

static void cut_part(const Plan *plan, const TileRanges *ranges, Part *part) {
  const Scenario *scenario = plan->scenario;
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) part->trips[loop] = scenario->kernel.loops[loop].trips;
  for (int place = 0; place < (plan->spills ? scenario->kernel.loop_count : 1); place++)
    for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++)
      if (!plan->spills || level->loop == plan->loop_order[place]) add_level(plan, level, ranges, part);
  part->steps = levels_set_spans(part->levels, part->level_count);
  if (part->irregular) {
    part->steps = part->tiles * plan->steps_per_tile;
    return;
  }
  int inner = part->level_count - 1;
  while (inner >= 0 && plan_stays_on_tile(plan, part->levels[inner].loop)) inner--;
  part->tiles = inner >= 0 ? part->steps / part->levels[inner].span : 1;
}

static void sign(const Plan *plan, const TileRanges *ranges, const Part *part, Signature *signature) {
  signature->hands_over = part->hands_over;
  signature->takes = part->takes;
  for (int level = 0; level < plan->level_count; level++) {
    const Level *cut = &plan->levels[level];
    const int64_t first = ranges->first[level], count = signature->levels[level].count = ranges->count[level];
    signature->levels[level].place = first < cut->head || first + count > cut->count - cut->tail ? first : -1;
  }
}

// Counts the worker with the first that has its steps, among `first` and its twins. Otherwise it is the last twin.
static void join_alike(Part *parts, int64_t first, int64_t worker) {
  while (parts[first].receives != parts[worker].receives) {
    if (parts[first].twin == 0) {
      parts[first].twin = worker;
      parts[worker].is_twin = true;
    }
    first = parts[first].twin;
  }
  parts[worker].like = first;
  parts[first].alike++;
}

// The steps from one return to an output tile to the next, in an order that is the whole nest's.
static int64_t steps_of_innermost_reductions(const Plan *plan, const Part *part) {
  int inner = part->level_count - 1;
  while (plan->reduces[part->levels[inner].loop]) inner--;
  return part->levels[inner].span;
}

void parts_deal(Plan *plan) {
  find_roles_of_arrays(plan);
  Part *parts = g_new(Part, plan->workers);
  g_autofree Pattern *patterns = g_new(Pattern, plan->workers);
  const size_t signed_bytes =
      offsetof(Signature, levels) + (size_t)plan->level_count * sizeof *patterns->signature.levels;
  Pattern *newest = patterns;
  g_assert(plan->workers > 0);
  for (int64_t worker = 0; worker < plan->workers; worker++) {
    TileRanges ranges;
    Part *part = &parts[worker];
    memset(part, 0, offsetof(Part, trips));
    (schedule_has_grid(&plan->scenario->schedule) ? take_from_grid : take_chunk)(plan, worker, &ranges, part);
    cut_part(plan, &ranges, part);
    plan->uneven |= part->irregular;
    plan->repeats_in_chunks |= plan->uniform && part->irregular;
    plan->uniform &= !part->irregular;
    newest->worker = worker;
    sign(plan, &ranges, part, &newest->signature);
    const Pattern *same = plan->uniform ? patterns : newest;
    while (same < newest && memcmp(&same->signature, &newest->signature, signed_bytes) != 0) same++;
    newest += same == newest;
    join_alike(parts, same->worker, worker);
  }
  g_assert(parts->tiles > 0);
  plan->steps_per_tile = parts->irregular ? steps_of_innermost_reductions(plan, parts) : parts->steps / parts->tiles;
  plan->parts = parts;
}
