#include "schedule/levels.h"

#include "base/count.h"
#include "schedule/box.h"

#include <stdlib.h>

enum { MOST_KINDS = 1 << 20 };

void level_set_apart(Level *level, int64_t head, int64_t tail) {
  level->head = MIN(MAX(level->head, head), level->count);
  level->tail = MIN(MAX(level->tail, tail), level->count - level->head);
}

int64_t levels_set_spans(Level *levels, int count) {
  int64_t positions = 1;
  for (int level = count - 1; level >= 0; level--) {
    levels[level].span = positions;
    positions = count_multiply(positions, levels[level].count);
  }
  return positions;
}

// Sets apart the tiles whose box, with some tiles of the other loops, reaches past the array's true shape.
static void set_padded_apart(const Scenario *scenario, const Array *array, Level *level) {
  const Kernel *kernel = &scenario->kernel;
  const int64_t size = scenario->schedule.tile[level->loop], trips = kernel->loops[level->loop].trips;
  const Tile nest = tile_of_nest(kernel);
  const Index *indices;
  for (int r = 0; (indices = array_reference(kernel, array, r)) != NULL; r++)
    for (int d = 0; d < array->dimensions; d++) {
      const int64_t slope = indices[d].low.per_loop[level->loop];
      if (slope == 0) continue;
      const Range range = index_range(&indices[d], kernel->loop_count, &nest);
      // The iterations at either end of the index that can touch padding.
      const int64_t below = count_divide_up(MAX(-range.low, 0), llabs(slope));
      const int64_t above = count_divide_up(MAX(range.high - (array->shape[d] - 1), 0), llabs(slope));
      const int64_t leading = slope > 0 ? below : above, trailing = slope > 0 ? above : below;
      level_set_apart(level, count_divide_up(leading, size),
                      trailing > 0 ? level->count - MAX(trips - trailing, 0) / size : 0);
    }
}

static void add_level(Plan *plan, int loop) {
  const Kernel *kernel = &plan->scenario->kernel;
  const int64_t trips = kernel->loops[loop].trips, size = plan->scenario->schedule.tile[loop];
  if (size >= trips) return;
  Level *level = &plan->levels[plan->level_count];
  *level = (Level){
      .loop = loop, .number = plan->level_count++, .count = count_divide_up(trips, size), .ragged = trips % size != 0};
  level->tail = level->ragged || plan->reduces[loop];
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array_has_shape(array) && array->direction == DIRECTION_GET) set_padded_apart(plan->scenario, array, level);
}

static bool orders_reduction_outside(const Plan *plan) {
  const Scenario *scenario = plan->scenario;
  bool after_reduction = false;
  for (const int *loop = scenario->schedule.order; loop < scenario->schedule.order + scenario->kernel.loop_count;
       loop++) {
    if (scenario->schedule.tile[*loop] >= scenario->kernel.loops[*loop].trips) continue;
    if (after_reduction && !plan->reduces[*loop]) return true;
    after_reduction |= plan->reduces[*loop];
  }
  return false;
}

void levels_cut(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  const int *order = plan->scenario->schedule.order;
  const bool orders_reductions = plan->scenario->schedule.partial_sums == PARTIAL_SUMS_SPILL;
  plan->level_count = 0;
  plan->iterations = plan->tiles = plan->steps_per_tile = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    plan->reduces[loop] = kernel_reduces(kernel, loop);
    plan->iterations = count_multiply(plan->iterations, kernel->loops[loop].trips);
  }
  for (int place = 0; place < kernel->loop_count; place++)
    if (!plan->reduces[order[place]]) add_level(plan, order[place]);
  plan->output_levels = plan->level_count;
  for (int place = 0; place < kernel->loop_count; place++) {
    const int loop = orders_reductions ? order[place] : place;
    if (plan->reduces[loop]) add_level(plan, loop);
  }
  plan->steps = levels_set_spans(plan->levels, plan->level_count);
  for (int level = 0; level < plan->level_count; level++) {
    int64_t *factor = level < plan->output_levels ? &plan->tiles : &plan->steps_per_tile;
    *factor = count_multiply(*factor, plan->levels[level].count);
  }
  plan->spills = orders_reductions && orders_reduction_outside(plan);
}

bool levels_have_few_kinds(const Plan *plan) {
  int64_t kinds = 1;
  // A part may set its first and its last tile apart too.
  const int64_t least = plan->spills || schedule_has_grid(&plan->scenario->schedule);
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++)
    kinds = count_multiply(kinds, MAX(level->head, least) + MAX(level->tail, least) + 1);
  return kinds <= MOST_KINDS;
}
