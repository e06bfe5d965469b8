#include "schedule/waiting.h"

#include "base/count.h"
#include "scenario/kernel.h"
#include "schedule/box.h"
#include "schedule/cost.h"

#include <string.h>

static bool has_bit(unsigned bits, int bit) { return (bits >> bit & 1U) != 0; }

static TileOrder order_of_schedule(const Plan *plan) {
  TileOrder order = {0};
  int place = 0;
  for (const int *loop = plan->loop_order; loop < plan->loop_order + plan->scenario->kernel.loop_count; loop++)
    for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
      if (level->loop != *loop) continue;
      order.levels[place++] = level->number;
      order.tile_levels += !plan_stays_on_tile(plan, *loop);
    }
  return order;
}

// Whether some worker may have several tiles of the level.
static bool varies_on_a_worker(const Plan *plan, const Level *level) {
  if (plan->reduces[level->loop]) return true;
  if (schedule_has_grid(&plan->scenario->schedule)) return level->count > plan->grid[level->loop];
  if (plan->tiles % plan->workers != 0) return true;
  const int64_t span = level->span / plan->steps_per_tile;
  return plan_deals_chunks(plan) ? span % (plan->tiles / plan->workers) != 0
                                 : plan->workers % count_multiply(span, level->count) != 0;
}

// Whether the dependence surely leads to another tile of the loop.
static bool always_crosses(const Plan *plan, const Dependence *dependence, int loop) {
  return loop == dependence->carrier && plan->scenario->schedule.tile[loop] == 1;
}

// The directions of the dependences that none of the first so many places of the order decides.
static Dependence undecided_directions(const Plan *plan, const TileOrder *order, int places) {
  const Kernel *kernel = &plan->scenario->kernel;
  Dependence all = {0};
  for (const Dependence *each = kernel->dependences; each < kernel->dependences + kernel->dependence_count; each++) {
    bool decided = false;
    for (int place = 0; place < places; place++)
      decided |= always_crosses(plan, each, plan->levels[order->levels[place]].loop);
    if (decided) continue;
    all.forward |= each->forward;
    all.backward |= each->backward;
  }
  return all;
}

// Fills that place with the first level along which all remaining dependences lead one way. A level on which each
// worker has one tile may move, and count down, since no worker's own order then changes.
static bool choose_level(const Plan *plan, TileOrder *order, int place) {
  const Dependence directions = undecided_directions(plan, order, place);
  bool passed_varying = false;
  for (int from = place; from < order->tile_levels; from++) {
    const Level *level = &plan->levels[order->levels[from]];
    const bool varies = varies_on_a_worker(plan, level), backward = has_bit(directions.backward, level->loop);
    if (varies ? !backward && !passed_varying : !backward || !has_bit(directions.forward, level->loop)) {
      memmove(&order->levels[place + 1], &order->levels[place], (size_t)(from - place) * sizeof *order->levels);
      order->levels[place] = level->number;
      order->reversed |= (unsigned)backward << level->number;
      return true;
    }
    passed_varying |= varies;
  }
  return false;
}

// The schedule's own order, unless only another is sure to suit the dependences.
static TileOrder find_order(const Plan *plan) {
  TileOrder order = order_of_schedule(plan);
  for (int place = 0; place < order.tile_levels; place++)
    if (kernel_is_bounded(&plan->scenario->kernel) || !choose_level(plan, &order, place))
      return order_of_schedule(plan);
  return order;
}

bool waiting_keeps_positions(const Plan *plan) {
  for (int place = 0; place < plan->level_count; place++)
    if (plan->tile_order.levels[place] != place) return false;
  return plan->tile_order.reversed == 0;
}

bool waiting_has_one_worker(const Plan *plan, const Dependence *dependence, int place) {
  if (plan->workers == 1) return true;
  const bool has_grid = schedule_has_grid(&plan->scenario->schedule);
  for (int inner = place; has_grid && inner < plan->level_count; inner++) {
    const int loop = plan->levels[plan->tile_order.levels[inner]].loop;
    if (plan->grid[loop] > 1 && has_bit(dependence->forward | dependence->backward, loop)) return false;
  }
  if (has_grid) return true;
  if (kernel_is_bounded(&plan->scenario->kernel) || !plan_deals_chunks(plan) || !waiting_keeps_positions(plan))
    return false;
  const int64_t cycle = plan->levels[place].span * plan->levels[place].count / plan->steps_per_tile;
  return plan->tiles % count_multiply(plan->workers, cycle) == 0;
}

static bool has_name_of(const Kernel *kernel, int a, int other) {
  return strcmp(kernel->arrays[a].name, kernel->arrays[other].name) == 0;
}

// Whether a worker by itself fetches all that each tile reads of the array, and only after the tile before is put.
static bool fetches_in_turn(const Plan *plan, int written) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Share whole = plan_whole(plan, 1);
  if (plan->scenario->schedule.sharing != SHARING_REPLICATE || kernel_is_bounded(kernel) ||
      cost_is_staged(&plan->scenario->platform))
    return false;
  for (int a = 0; a < kernel->array_count; a++) {
    if (!has_name_of(kernel, a, written)) continue;
    if (plan->arrays[a].depth > 1 || kernel->arrays[a].mixed || box_is_skewed(&whole, &kernel->arrays[a])) return false;
    for (int level = 0; level < plan->output_levels; level++)
      if (!array_uses_loop(&kernel->arrays[a], plan->levels[level].loop)) return false;
  }
  return true;
}

static bool needs_waiting(const Plan *plan, const Dependence *dependence) {
  for (int place = 0; place < plan->tile_order.tile_levels; place++)
    if (has_bit(dependence->forward | dependence->backward, plan->levels[plan->tile_order.levels[place]].loop))
      return !waiting_has_one_worker(plan, dependence, place) ||
             (dependence->kind == DEPENDENCE_FLOW && !fetches_in_turn(plan, dependence->array));
  return false;
}

// Only boxes that move by DMA can wait, and only if their indices tell which of them meet.
static void let_wait(Plan *plan, int written) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (int a = 0; a < kernel->array_count; a++)
    if (has_name_of(kernel, a, written) && (plan->arrays[a].resident || kernel->arrays[a].route != NULL ||
                                            kernel->arrays[a].dimensions != kernel->arrays[written].dimensions))
      return;
  for (int a = 0; a < kernel->array_count; a++) {
    if (!has_name_of(kernel, a, written)) continue;
    plan->waits = plan->arrays[a].waits = true;
    plan->arrays[a].constant &= kernel->arrays[a].direction == DIRECTION_PUT;
  }
}

void waiting_decide(Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  plan->waits = false;
  if (kernel->dependence_count == 0) return;
  if (plan->scenario->schedule.access != ACCESS_DMA || plan->scenario->schedule.never_waits) {
    plan->tile_order = order_of_schedule(plan);
    return;
  }
  plan->tile_order = find_order(plan);
  for (const Dependence *each = kernel->dependences; each < kernel->dependences + kernel->dependence_count; each++)
    if (!plan->arrays[each->array].waits && needs_waiting(plan, each)) let_wait(plan, each->array);
  // A tile that is left and taken up again waits for its own put.
  for (int a = 0; a < kernel->array_count && plan->spills; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT) let_wait(plan, a);
}
