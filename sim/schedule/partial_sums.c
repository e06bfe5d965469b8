#include "schedule/partial_sums.h"

#include "base/count.h"
#include "scenario/copy.h"

static bool lacks_reload(const Kernel *kernel, const Array *array) {
  return array->direction == DIRECTION_PUT && array->home != HOME_SCRATCHPAD &&
         kernel_find_read(kernel, array->name) == NULL;
}

void partial_sums_add_reloads(Plan *plan) {
  Scenario *scenario = plan->scenario != plan->given ? (Scenario *)plan->scenario : scenario_copy(plan->given);
  Kernel *kernel = &scenario->kernel;
  plan->scenario = scenario;
  for (int a = 0, given = kernel->array_count; a < given; a++) {
    if (!lacks_reload(&plan->given->kernel, &kernel->arrays[a]) || kernel->array_count == MAX_ARRAYS) continue;
    const int added = kernel->array_count++;
    kernel->arrays[added] = kernel->arrays[a];
    kernel->arrays[added].direction = DIRECTION_GET;
    kernel->arrays[added].is_reload = true;
    scenario->schedule.array_buffers[added] = scenario->schedule.array_buffers[a];
    plan->arrays[added].source = plan->arrays[a].source;
  }
}

bool partial_sums_can_reload(const Kernel *kernel) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (lacks_reload(kernel, array)) return false;
  return true;
}

// A worker stays with an output tile for `steps` steps, and comes back to it `tiles` tiles later at the soonest.
typedef struct {
  int64_t steps, tiles;
} Return;

// `tiles` is 1 if it never does.
static Return find_return(const Plan *plan, const Part *part) {
  Return back = {1, 1};
  int level = part->level_count - 1;
  for (; level >= 0 && plan->reduces[part->levels[level].loop]; level--) back.steps *= part->levels[level].count;
  for (; level >= 0 && !plan->reduces[part->levels[level].loop]; level--) back.tiles *= part->levels[level].count;
  if (level < 0) return (Return){1, 1};
  if (!part->irregular) return back;
  // A chunk may begin or end with a piece of such a round of tiles. One of a single tile is never left.
  const int64_t round = back.tiles, opening = MIN(round - part->first_tile % round, part->tiles);
  const int64_t closing = (part->tiles - opening) % round;
  back.tiles = MIN(back.tiles, part->tiles);
  if (opening > 1) back.tiles = MIN(back.tiles, opening);
  if (closing > 1) back.tiles = MIN(back.tiles, closing);
  return back;
}

// A get runs d − 1 steps ahead, and must follow its tile's put. By then the core has waited for the puts of all but its
// last so many tiles.
static void limit_depths(Plan *plan, Return back) {
  ArrayPlan *const end = plan->arrays + plan->scenario->kernel.array_count;
  int64_t tiles_ahead = 0;
  for (ArrayPlan *array = plan->arrays; array < end; array++) {
    if (!array->holds_sums) continue;
    array->depth = MIN(array->depth, count_multiply(back.tiles - 1, back.steps) + 1);
    tiles_ahead = MAX(tiles_ahead, count_divide_up(array->depth, back.steps));
  }
  for (ArrayPlan *array = plan->arrays; array < end; array++)
    if (array->direction == DIRECTION_PUT && !array->resident)
      array->depth = MIN(array->depth, MAX(1, back.tiles - tiles_ahead));
}

void partial_sums_limit_depths(Plan *plan) {
  for (const Part *part = plan->parts; plan->spills && !plan->waits && part < plan->parts + plan->workers; part++) {
    const Return back = find_return(plan, part);
    if (back.tiles > 1) limit_depths(plan, back);
  }
}
