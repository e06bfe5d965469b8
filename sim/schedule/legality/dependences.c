// Whether the order of steps keeps the kernel's dependences. Each must lead forwards in the plan's tile order. Unless
// its array waits, it must also stay within an output tile or lead to a later tile of the same worker.
#include "schedule/legality/hazard.h"

#include "base/count.h"
#include "scenario/dependence.h"
#include "schedule/domain.h"
#include "schedule/polyhedra.h"
#include "schedule/waiting.h"

#include <isl/aff.h>
#include <isl/space.h>
#include <isl/val.h>
#include <string.h>

static bool has_loop(unsigned loops, int loop) { return (loops >> loop & 1U) != 0; }

static Hazard hazard_of(HazardKind kind, const Dependence *dependence, int loop) {
  return (Hazard){kind, dependence->array, loop, dependence, dependence->carrier};
}

// Whether a worker ends one tile before it begins the next. Without DMA it may hold several at once.
static bool runs_tiles_in_turn(const Scenario *scenario) {
  return scenario->schedule.access == ACCESS_DMA || scenario->platform.lanes.resident_tiles <= 1;
}

// Whether each tile gets its whole boxes of the array, and only after the puts of the tile before have completed.
static bool gets_after_puts(const Plan *plan, const Dependence *dependence) {
  const Scenario *scenario = plan->scenario;
  const Kernel *kernel = &scenario->kernel;
  for (int a = 0; a < kernel->array_count && scenario->schedule.access != ACCESS_DIRECT; a++) {
    if (strcmp(kernel->arrays[a].name, kernel->arrays[dependence->array].name) != 0 || plan->arrays[a].resident)
      continue;
    if (plan->arrays[a].carried_over || (scenario->schedule.access == ACCESS_DMA && plan->arrays[a].depth > 1))
      return false;
  }
  return true;
}

static bool has_grid(const Plan *plan) { return schedule_has_grid(&plan->scenario->schedule); }

// For a dependence that leads to a later output tile.
static HazardKind hazard_across_tiles(const Plan *plan, const Dependence *dependence, bool same_worker) {
  if (plan->arrays[dependence->array].waits) return HAZARD_NONE;
  if (!same_worker || !runs_tiles_in_turn(plan->scenario)) return HAZARD_CORES;
  return dependence->kind == DEPENDENCE_FLOW && !gets_after_puts(plan, dependence) ? HAZARD_PREFETCH : HAZARD_NONE;
}

// The iterations of a step that lie along loops without any dependence, and so can go to different cores.
static int64_t independent_parts(const Scenario *scenario) {
  const Kernel *kernel = &scenario->kernel;
  unsigned dependent = 0;
  for (const Dependence *other = kernel->dependences; other < kernel->dependences + kernel->dependence_count; other++)
    if (scenario->schedule.tile[other->carrier] > 1) dependent |= other->forward | other->backward;
  int64_t parts = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++)
    if (!has_loop(dependent, loop)) parts = count_multiply(parts, scenario->schedule.tile[loop]);
  return parts;
}

// The first loop along which the dependence may join different work-items of one tile, or -1.
static int loop_across_items(const Plan *plan, const Dependence *dependence) {
  const int64_t *tile = plan->scenario->schedule.tile;
  if (!plan->reduces[dependence->carrier] && tile[dependence->carrier] == 1) return -1;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++)
    if (!plan->reduces[loop] && tile[loop] > 1 && has_loop(dependence->forward | dependence->backward, loop))
      return loop;
  return -1;
}

static Hazard suspect_within_tile(const Plan *plan, const Dependence *dependence) {
  const Scenario *scenario = plan->scenario;
  if (scenario->schedule.access != ACCESS_DMA) {
    const Lanes *lanes = &scenario->platform.lanes;
    const int loop = loop_across_items(plan, dependence);
    return hazard_of(loop >= 0 && MAX(lanes->count, lanes->resident_items) > 1 ? HAZARD_LANES : HAZARD_NONE, dependence,
                     loop);
  }
  const bool splits =
      scenario->schedule.tile[dependence->carrier] > 1 && independent_parts(scenario) < plan_share(plan, 0).team;
  return hazard_of(splits ? HAZARD_TEAM : HAZARD_NONE, dependence, dependence->carrier);
}

static Hazard suspect_across_steps(const Plan *plan, const Dependence *dependence) {
  const TileOrder *order = &plan->tile_order;
  Hazard hazard = {.kind = HAZARD_NONE};
  for (int place = 0; place < plan->level_count; place++) {
    const int loop = plan->levels[order->levels[place]].loop;
    const bool reversed = has_loop(order->reversed, order->levels[place]);
    if (has_loop(reversed ? dependence->forward : dependence->backward, loop))
      return hazard_of(HAZARD_ORDER, dependence, loop);
    if (!has_loop(dependence->forward | dependence->backward, loop)) continue;
    if (place < order->tile_levels && hazard.kind == HAZARD_NONE)
      hazard = hazard_of(hazard_across_tiles(plan, dependence, waiting_has_one_worker(plan, dependence, place)),
                         dependence, loop);
    // The carrier's values differ, so with a tile for each of them this level decides the order.
    if (loop == dependence->carrier && plan->scenario->schedule.tile[loop] == 1) break;
  }
  return hazard;
}

static int64_t first_cell(const Plan *plan, int64_t worker) {
  const int64_t position = plan_share(plan, worker).first;
  const int64_t cell = plan->domain != NULL ? domain_site(plan->domain, position).cell : position;
  return plan->output_levels > 0 ? cell - cell % plan->levels[plan->output_levels - 1].span : 0;
}

// From a step's digits to its cell on the grid.
static isl_map *cells_of_digits(const Plan *plan, isl_space *digits) {
  isl_ctx *context = isl_space_get_ctx(digits);
  isl_aff *cell = isl_aff_zero_on_domain(isl_local_space_from_space(digits));
  for (int level = 0; context != NULL && level < plan->level_count; level++)
    cell = isl_aff_set_coefficient_val(cell, isl_dim_in, level, isl_val_int_from_si(context, plan->levels[level].span));
  return isl_map_from_aff(cell);
}

// Whether some pair has its step `from` below that value of one dimension, and the other step at it or above.
static bool crosses(isl_map *pairs, enum isl_dim_type from, int dimension, int64_t value) {
  isl_ctx *context = isl_map_get_ctx(pairs);
  isl_map *below =
      isl_map_upper_bound_val(isl_map_copy(pairs), from, dimension, isl_val_int_from_si(context, value - 1));
  return !integer_sets_is_empty(isl_map_lower_bound_val(below, from == isl_dim_in ? isl_dim_out : isl_dim_in, dimension,
                                                        isl_val_int_from_si(context, value)));
}

static bool stay_in_place_on_grid(const Plan *plan, isl_map *steps) {
  for (int level = 0; level < plan->level_count; level++) {
    const int loop = plan->levels[level].loop;
    for (int64_t position = 1; position < plan->grid[loop]; position++) {
      const int64_t start = count_chunk_start(plan->levels[level].count, plan->grid[loop], position);
      if (crosses(steps, isl_dim_in, level, start) || crosses(steps, isl_dim_out, level, start)) return false;
    }
  }
  return true;
}

// Whether no pair of steps, each leading to a later one, spans the start of a worker's share.
static bool stay_with_their_workers(const Plan *plan, isl_map *steps) {
  if (plan->workers == 1) return true;
  if (steps == NULL || !plan_deals_chunks(plan)) return false;
  if (has_grid(plan)) return stay_in_place_on_grid(plan, steps);
  if (!waiting_keeps_positions(plan)) return false;
  isl_map *to_cell = cells_of_digits(plan, isl_space_domain(isl_map_get_space(steps)));
  isl_map *from_cells = isl_map_apply_domain(isl_map_copy(steps), isl_map_copy(to_cell));
  g_autoptr(isl_map) cells = isl_map_apply_range(from_cells, to_cell);
  for (int64_t worker = 1; worker < plan->workers; worker++)
    if (crosses(cells, isl_dim_in, 0, first_cell(plan, worker))) return false;
  return true;
}

static Hazard find_across_steps(const Plan *plan, const Dependence *dependence, isl_map *pairs) {
  g_autoptr(isl_map) undecided = polyhedra_between_tiles(plan, plan->level_count, isl_map_copy(pairs));
  Hazard hazard = {.kind = HAZARD_NONE};
  for (int place = 0; place < plan->level_count; place++) {
    const int level = plan->tile_order.levels[place], loop = plan->levels[level].loop;
    const bool reversed = has_loop(plan->tile_order.reversed, level);
    const enum isl_dim_type lower = reversed ? isl_dim_out : isl_dim_in, higher = reversed ? isl_dim_in : isl_dim_out;
    if (!integer_sets_is_empty(isl_map_order_gt(isl_map_copy(undecided), lower, level, higher, level)))
      return hazard_of(HAZARD_ORDER, dependence, loop);
    g_autoptr(isl_map) later = isl_map_order_lt(isl_map_copy(undecided), lower, level, higher, level);
    if (place < plan->tile_order.tile_levels && hazard.kind == HAZARD_NONE && !plan->arrays[dependence->array].waits &&
        isl_map_is_empty(later) != isl_bool_true)
      hazard = hazard_of(hazard_across_tiles(plan, dependence, stay_with_their_workers(plan, later)), dependence, loop);
    undecided = isl_map_equate(undecided, isl_dim_in, level, isl_dim_out, level);
  }
  return hazard;
}

// Whether some pair lies within a step or, for the lanes, joins different work-items of an output tile.
static bool occurs_within_tile(const Plan *plan, HazardKind kind, isl_map *pairs) {
  const int levels = kind == HAZARD_LANES ? plan->output_levels : plan->level_count;
  isl_map *candidates = isl_map_copy(pairs);
  if (kind == HAZARD_LANES) candidates = dependence_without_terms(candidates, &plan->given->kernel);
  isl_map *tiles = polyhedra_between_tiles(plan, levels, candidates);
  for (int level = 0; level < levels; level++) tiles = isl_map_equate(tiles, isl_dim_in, level, isl_dim_out, level);
  return !integer_sets_is_empty(tiles);
}

// With a context, isl decides on each suspect.
static Hazard check_dependence(const Plan *plan, int number, isl_ctx *context) {
  const Dependence *dependence = &plan->scenario->kernel.dependences[number];
  Hazard across = suspect_across_steps(plan, dependence), within = suspect_within_tile(plan, dependence);
  if (context != NULL && (across.kind != HAZARD_NONE || within.kind != HAZARD_NONE)) {
    const Kernel *given = &plan->given->kernel;
    g_autoptr(isl_map) pairs = dependence_pairs(context, given, &given->dependences[number]);
    if (across.kind != HAZARD_NONE) across = find_across_steps(plan, dependence, pairs);
    if (within.kind != HAZARD_NONE && !occurs_within_tile(plan, within.kind, pairs)) within.kind = HAZARD_NONE;
  }
  return across.kind != HAZARD_NONE ? across : within;
}

// A wrong order comes first, since no number of cores or buffers mends it.
static Hazard check_all(const Plan *plan, isl_ctx *context) {
  Hazard first = {.kind = HAZARD_NONE};
  for (int number = 0; number < plan->scenario->kernel.dependence_count; number++) {
    const Dependence *dependence = &plan->scenario->kernel.dependences[number];
    if (first.kind != HAZARD_NONE && suspect_across_steps(plan, dependence).kind != HAZARD_ORDER) continue;
    const Hazard hazard = check_dependence(plan, number, context);
    if (hazard.kind == HAZARD_ORDER) return hazard;
    if (first.kind == HAZARD_NONE) first = hazard;
  }
  return first;
}

Hazard hazard_suspect_dependence(const Plan *plan) { return check_all(plan, NULL); }

Hazard hazard_find_dependence(const Plan *plan) {
  if (hazard_suspect_dependence(plan).kind == HAZARD_NONE) return (Hazard){.kind = HAZARD_NONE};
  g_autoptr(isl_ctx) context = integer_sets_context();
  return check_all(plan, context);
}
