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
  for (int p = 0; p < kernel->producer_count; p++)
    set_padded_apart(plan->scenario, &kernel->producers[p].iterations, level);
}

static bool is_cut(const Scenario *scenario, int loop) {
  return scenario->schedule.tile[loop] < scenario->kernel.loops[loop].trips;
}

// The innermost loop that indexes no output and yet cannot run within the output tiles, or -1. Such a loop, like the
// time loop of a stencil in place, makes a tile depend on those after it.
static int last_time_loop(const Plan *plan) {
  const Scenario *scenario = plan->scenario;
  const Kernel *kernel = &scenario->kernel;
  int last = -1;
  for (const Dependence *each = kernel->dependences; each < kernel->dependences + kernel->dependence_count; each++)
    for (int loop = 0; loop < kernel->loop_count && plan->reduces[each->carrier]; loop++)
      if ((each->backward >> loop & 1U) != 0 && !plan->reduces[loop] && is_cut(scenario, loop))
        last = MAX(last, each->carrier);
  return last >= 0 && kernel->has_sequential_loops && kernel_is_rectangular(kernel) &&
                 scenario->schedule.access == ACCESS_DMA && !scenario->schedule.never_waits
             ? last
             : -1;
}

// Unless partial sums spill, a loop that indexes no output runs innermost, or else outside the loops that it encloses.
static void order_loops(Plan *plan) {
  const Schedule *schedule = &plan->scenario->schedule;
  const int loops = plan->scenario->kernel.loop_count, last_outside = last_time_loop(plan);
  const bool as_given = schedule->partial_sums == PARTIAL_SUMS_SPILL;
  int *next = plan->loop_order, unplaced = 0;
  for (const int *loop = schedule->order; loop < schedule->order + loops; loop++) {
    if (!as_given && plan->reduces[*loop]) continue;
    for (; !as_given && unplaced <= MIN(last_outside, *loop); unplaced++)
      if (plan->reduces[unplaced]) *next++ = unplaced;
    *next++ = *loop;
  }
  for (; !as_given && unplaced < loops; unplaced++)
    if (plan->reduces[unplaced]) *next++ = unplaced;
}

// Those that are cut, index no output, and run outside an output loop that is cut.
static unsigned reductions_outside(const Plan *plan) {
  unsigned passed = 0, outside = 0;
  for (const int *loop = plan->loop_order; loop < plan->loop_order + plan->scenario->kernel.loop_count; loop++) {
    if (!is_cut(plan->scenario, *loop)) continue;
    if (plan->reduces[*loop])
      passed |= 1U << *loop;
    else
      outside = passed;
  }
  return outside;
}

void levels_cut(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  const int *order = plan->loop_order;
  plan->level_count = 0;
  plan->iterations = plan->tiles = plan->steps_per_tile = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    plan->reduces[loop] = kernel_reduces(kernel, loop);
    plan->iterations = count_multiply(plan->iterations, kernel->loops[loop].trips);
  }
  order_loops(plan);
  for (int place = 0; place < kernel->loop_count; place++)
    if (!plan->reduces[order[place]]) add_level(plan, order[place]);
  plan->output_levels = plan->level_count;
  for (int place = 0; place < kernel->loop_count; place++)
    if (plan->reduces[order[place]]) add_level(plan, order[place]);
  plan->steps = levels_set_spans(plan->levels, plan->level_count);
  for (int level = 0; level < plan->level_count; level++) {
    int64_t *factor = level < plan->output_levels ? &plan->tiles : &plan->steps_per_tile;
    *factor = count_multiply(*factor, plan->levels[level].count);
  }
  const unsigned outside = reductions_outside(plan);
  plan->spills = outside != 0;
  plan->outer_loops = kernel->dependence_count > 0 ? outside : 0;
}

bool levels_have_few_kinds(const Plan *plan) {
  int64_t kinds = 1;
  // A part may set its first and its last tile apart too.
  const int64_t least = plan->spills || schedule_has_grid(&plan->scenario->schedule);
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++)
    kinds = count_multiply(kinds, MAX(level->head, least) + MAX(level->tail, least) + 1);
  return kinds <= MOST_KINDS;
}
