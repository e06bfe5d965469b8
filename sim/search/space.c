#include "search/space.h"

#include "base/count.h"
#include "result/result.h"
#include "scenario/choices.h"
#include "scenario/copy.h"
#include "schedule/access/check.h"
#include "schedule/box.h"
#include "schedule/capacity.h"
#include "schedule/middle.h"

#include <math.h>
#include <string.h>

// References that move apart get a box each, except under direct access.
static bool boxes_keep_shape(const Scenario *scenario, const Array *array, int loop) {
  if (scenario->schedule.access == ACCESS_DIRECT) return array_keeps_shape(array, loop);
  const Index *indices;
  for (int r = 0; (indices = array_reference(&scenario->kernel, array, r)) != NULL; r++)
    for (int d = 0; d < array->dimensions; d++)
      if (indices[d].low.per_loop[loop] != indices[d].high.per_loop[loop]) return false;
  return true;
}

static void add_if(Subset *subset, bool condition, int number) {
  if (condition) subset->at[subset->count++] = number;
}

static void narrow_choices(Space *space) {
  Choices *free = &space->free;
  const Offers *offers = &space->offers;
  const Kernel *kernel = &space->scenario.kernel;
  const bool dma = offers_include(&space->offers, OPTION_ACCESS, ACCESS_DMA),
             middle = offers_include(&space->offers, OPTION_MIDDLE, 1);
  if (!dma) free->buffers = free->sharing = free->fetch = false;
  free->access &= offers->values[OPTION_ACCESS] != 1U << ACCESS_DMA;
  free->allocation &= offers_choice(offers, OPTION_ALLOCATION);
  free->multicast &= offers_choice(offers, OPTION_MULTICAST);
  free->partial_sums &= offers_choice(offers, OPTION_PARTIAL_SUMS);
  free->middle_buffers &= middle;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    free->grid[loop] &= offers_include(&space->offers, OPTION_GRID, 1);
    free->middle_tile[loop] &= middle;
    const bool can_be_cut = kernel->loops[loop].trips > 1;
    add_if(&space->tiled[TIER_SCRATCHPAD], free->tile[loop] && can_be_cut, loop);
    add_if(&space->tiled[TIER_MIDDLE], free->middle_tile[loop] && can_be_cut, loop);
    add_if(&space->gridded, free->grid[loop] && (offers->grid_loops >> loop & 1U) != 0, loop);
  }
  const bool several = strcmp(kernel->arrays[0].name, kernel->arrays[MAX(kernel->array_count, 1) - 1].name) != 0;
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    free->array_buffers[a] &= dma && array->home != HOME_SCRATCHPAD && (several || !free->buffers);
    add_if(&space->buffered, free->array_buffers[a] && (a == 0 || strcmp(array[-1].name, array->name) != 0), a);
  }
}

Scenario *space_nest(Space *space, const Point *point) {
  point_apply(point, &space->scenario.schedule);
  if (!point->option[OPTION_MIDDLE]) return &space->scenario;
  middle_outer(&space->scenario, &space->outer);
  g_auto(Plan) plan;
  plan_lay_out(&plan, &space->outer);
  middle_inner(&space->scenario, &plan, 0, &space->inner);
  space->layouts += 2;
  return &space->inner;
}

static Hazard suspect(Space *space, const Point *point) {
  g_auto(Plan) plan;
  plan_lay_out(&plan, space_nest(space, point));
  space->layouts++;
  Hazard hazard = legality_suspect(&plan);

  hazard.dependence = NULL; // it may point into the plan, which ends here
  return hazard;
}

void space_init(Space *space, const Scenario *scenario, const Choices *free) {
  memset(&space->free, 0, sizeof *space - offsetof(Space, free));
  space->scenario = *scenario;
  space->original = scenario->schedule;
  space->free = *free;
  space->offers = offers_find(scenario, free);
  narrow_choices(space);
  space->grid_sets_cores = free->cores || scenario->schedule.omitted.cores || space->gridded.count == 0;
  space->most_cores =
      space->grid_sets_cores ? scenario->platform.clusters * scenario->platform.cores : scenario->schedule.cores;
  space->scenario.schedule.never_waits = choices_avoid_coupling(scenario);
  space->given = point_of(&scenario->schedule);
  space->given.option[OPTION_ACCESS] = (uint8_t)g_bit_nth_lsf(space->offers.values[OPTION_ACCESS], -1);
  const Kernel *kernel = &scenario->kernel;
  space->uniform = !kernel_is_routed(kernel);
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    space->reduces[loop] = kernel_reduces(kernel, loop);
    space->unit[loop] = kernel_tile_unit(kernel, loop);
    if (free->middle_tile[loop] || !scenario->schedule.uses_middle)
      space->given.tile[TIER_MIDDLE][loop] = kernel->loops[loop].trips;
    if (free->tile[loop]) space->given.tile[TIER_SCRATCHPAD][loop] = space->given.tile[TIER_MIDDLE][loop];
    for (int a = 0; a < kernel->array_count; a++)
      space->uniform = space->uniform && boxes_keep_shape(scenario, &kernel->arrays[a], loop);
  }
  Point smallest = space->given;
  for (int loop = 0; loop < kernel->loop_count; loop++) smallest.tile[TIER_SCRATCHPAD][loop] = space->unit[loop];
  space->hazardous = kernel->dependence_count > 0 || suspect(space, &smallest).kind != HAZARD_NONE;
}

Scenario *space_given_scenario(const Space *space) {
  Scenario *scenario = scenario_copy(&space->scenario);
  scenario->schedule = space->original;
  return scenario;
}

int64_t space_count(const Space *space, const Point *point, Tier tier, int loop) {
  return count_divide_up(space_extent(space, point, tier, loop), point->tile[tier][loop]);
}

static int64_t count_tiles(const Space *space, const Point *point, bool with_reductions) {
  int64_t count = 1;
  for (int loop = 0; loop < space->scenario.kernel.loop_count; loop++)
    if (with_reductions || !space->reduces[loop])
      count = count_multiply(count, space_count(space, point, TIER_SCRATCHPAD, loop));
  return count;
}

int64_t space_tiles(const Space *space, const Point *point) { return count_tiles(space, point, false); }

int64_t space_steps(const Space *space, const Point *point) { return count_tiles(space, point, true); }

int64_t space_workers(const Space *space, const Point *point) {
  return point->option[OPTION_FETCH] == FETCH_COLLABORATIVE
             ? count_divide_up(point->cores, space->scenario.platform.cores)
             : point->cores;
}

void space_round(const Space *space, Point *point) {
  for (int tier = TIERS - 1; tier >= 0; tier--)
    for (const int *loop = space->tiled[tier].at; loop < space->tiled[tier].at + space->tiled[tier].count; loop++) {
      const int64_t extent = space_extent(space, point, (Tier)tier, *loop);
      int64_t *size = &point->tile[tier][*loop];
      const bool stays_whole = tier == TIER_MIDDLE
                                   ? !point->option[OPTION_MIDDLE]
                                   : space->reduces[*loop] && point->option[OPTION_SHARING] == SHARING_EXCHANGE;
      *size = stays_whole ? extent : MIN(count_round_up(*size, space->unit[*loop]), extent);
    }
}

static bool is_cut(const Space *space, const Point *point, int loop) {
  return MIN(point->tile[TIER_SCRATCHPAD][loop], point->tile[TIER_MIDDLE][loop]) <
         space->scenario.kernel.loops[loop].trips;
}

static bool puts_reduction_outside(const Space *space, const Point *point) {
  bool outside = false;
  for (const uint8_t *loop = point->order; loop < point->order + space->scenario.kernel.loop_count; loop++) {
    if (!is_cut(space, point, *loop)) continue;
    if (outside && !space->reduces[*loop]) return true;
    outside |= space->reduces[*loop];
  }
  return false;
}

// Only the order among the loops that obey it and are cut matters, so all other loops keep their own places.
static void normalise_order(const Space *space, Point *point) {
  const int loop_count = space->scenario.kernel.loop_count;
  bool matters[MAX_LOOPS];
  uint8_t order[MAX_LOOPS];
  for (int loop = 0; loop < loop_count; loop++)
    matters[loop] = (!space->reduces[loop] || point->option[OPTION_PARTIAL_SUMS]) && is_cut(space, point, loop);
  memcpy(order, point->order, sizeof order);
  for (int place = 0, next = 0; place < loop_count; place++) {
    while (matters[place] && !matters[order[next]]) next++;
    point->order[place] = matters[place] ? order[next++] : (uint8_t)place;
  }
}

Hazard space_suspect(Space *space, const Point *point) {
  return space->hazardous ? suspect(space, point) : (Hazard){.kind = HAZARD_NONE};
}

bool space_waits(Space *space, const Point *point) {
  g_auto(Plan) plan;
  plan_lay_out(&plan, space_nest(space, point));
  space->layouts++;
  return plan.waits;
}

// Outside the search, a schedule waits as soon as a dependence is in doubt.
bool space_would_wait(Space *space, const Point *point) {
  if (!space->scenario.schedule.never_waits || space->scenario.kernel.dependence_count == 0) return false;
  if (space_suspect(space, point).dependence != NULL) return true;
  space->scenario.schedule.never_waits = false;
  const bool waits = space_waits(space, point);
  space->scenario.schedule.never_waits = true;
  return waits;
}

static bool give_up(const Space *space, Point *point, Option option) {
  if (point->option[option] == 0 || !offers_include(&space->offers, option, 0)) return false;
  offers_select(&space->offers, point, option, 0);
  return true;
}

// Tiles that would wait for each other can be mended by leaving the loop whole, or else by giving each iteration of the
// dependence's carrier a tile of its own. That is the only way for a time loop, and for a loop that is too long to fit.
static bool cuts_carrier_finely(Space *space, const Hazard *hazard, const Point *point) {
  if (!space->free.tile[hazard->carrier] || point->tile[TIER_SCRATCHPAD][hazard->carrier] == 1) return false;
  Point whole = *point;
  whole.tile[TIER_SCRATCHPAD][hazard->loop] = space_extent(space, point, TIER_SCRATCHPAD, hazard->loop);
  return space->reduces[hazard->carrier] != space->reduces[hazard->loop] || !space->free.tile[hazard->loop] ||
         !space_fits(space, &whole, TIER_SCRATCHPAD);
}

// Changes one free key so as to avoid the hazard, if there is one to change.
static bool avoid(Space *space, const Hazard *hazard, Point *point) {
  const Point before = *point;
  const bool across_tiles = hazard->kind == HAZARD_CORES || hazard->kind == HAZARD_PREFETCH;
  const int loop = hazard->loop;
  if ((hazard->kind == HAZARD_TEAM && give_up(space, point, OPTION_FETCH)) ||
      (across_tiles && give_up(space, point, OPTION_SHARING)))
    return true;
  if (hazard->kind == HAZARD_PREFETCH && space->free.buffers) {
    point->buffers[TIER_SCRATCHPAD] = 1;
    memcpy(point->array_buffers, space->given.array_buffers, sizeof point->array_buffers);
  } else if (hazard->kind == HAZARD_CORES && point->option[OPTION_GRID]) {
    return give_up(space, point, OPTION_GRID);
  } else if (hazard->kind == HAZARD_CORES && space->free.cores && point->cores > 1) {
    do point->cores--;
    while (space_tiles(space, point) % point->cores != 0);
  } else if (hazard->kind == HAZARD_ORDER && cuts_carrier_finely(space, hazard, point)) {
    point->tile[TIER_SCRATCHPAD][hazard->carrier] = 1;
  } else if (loop >= 0 && space->free.tile[loop]) {
    const bool within_tile = hazard->kind == HAZARD_TEAM || hazard->kind == HAZARD_LANES;
    point->tile[TIER_SCRATCHPAD][loop] = within_tile ? 1 : space_extent(space, point, TIER_SCRATCHPAD, loop);
  }
  return !point_equal(&before, point);
}

// Two hazards can ask for opposite changes, so the changes are limited.
static void avoid_hazards(Space *space, Point *point) {
  enum { MOST_CHANGES = 64 };
  for (int changes = 0; changes < MOST_CHANGES; changes++) {
    const Hazard hazard = space_suspect(space, point);
    if (hazard.kind == HAZARD_NONE || !avoid(space, &hazard, point)) return;
  }
}

// A grid of one core is none. One that cannot have the given number of cores is given up.
static void normalise_cores(const Space *space, Point *point) {
  int64_t cores = 1;
  for (int loop = 0; loop < space->scenario.kernel.loop_count && point->option[OPTION_GRID]; loop++) {
    if (space->free.grid[loop] && space->grid_sets_cores)
      point->grid[loop] = (int32_t)MIN(point->grid[loop], space_count(space, point, TIER_SCRATCHPAD, loop));
    cores *= point->grid[loop];
  }
  if (point->option[OPTION_GRID] && space->grid_sets_cores) point->cores = (int32_t)cores;
  if (cores == 1 || cores != point->cores) give_up(space, point, OPTION_GRID);
  if (point->option[OPTION_GRID]) return;
  memcpy(point->grid, space->given.grid, sizeof point->grid);
  if (!space->free.cores)
    point->cores = space->given.cores;
  else if (point->option[OPTION_FETCH] == FETCH_LIBERAL)
    point->cores = (int32_t)MIN(point->cores, space_tiles(space, point));
}

// The steps of the worker that has the most.
static int64_t longest_share(const Space *space, const Point *point) {
  const int64_t tiles = space_tiles(space, point);
  if (!point->option[OPTION_GRID])
    return count_multiply(count_divide_up(tiles, space_workers(space, point)), space_steps(space, point) / tiles);
  int64_t steps = 1;
  for (int loop = 0; loop < space->scenario.kernel.loop_count; loop++)
    steps = count_multiply(steps, count_divide_up(space_count(space, point, TIER_SCRATCHPAD, loop), point->grid[loop]));
  return steps;
}

static void normalise_buffers(const Space *space, Point *point) {
  const Kernel *kernel = &space->scenario.kernel;
  const bool dma = point->option[OPTION_ACCESS] == ACCESS_DMA;
  const int32_t most = (int32_t)MIN(longest_share(space, point), MAX_BUFFERS);
  int32_t *buffers = &point->buffers[TIER_SCRATCHPAD];
  bool all_have_own = space->free.buffers && space->buffered.count > 0;
  for (const int *a = space->buffered.at; a < space->buffered.at + space->buffered.count; a++)
    all_have_own &= point->array_buffers[*a] > 0;
  if (all_have_own) *buffers = point->array_buffers[space->buffered.at[0]];
  if (space->free.buffers) *buffers = dma ? MIN(*buffers, most) : space->given.buffers[TIER_SCRATCHPAD];
  for (int a = 0; a < kernel->array_count; a++) {
    int32_t *own = &point->array_buffers[a];
    if (!space->free.array_buffers[a]) continue;
    *own = a > 0 && strcmp(kernel->arrays[a - 1].name, kernel->arrays[a].name) == 0 ? own[-1] : MIN(*own, most);
    if (*own == *buffers || !dma) *own = 0;
  }
  if (!point->option[OPTION_MIDDLE]) point->buffers[TIER_MIDDLE] = space->given.buffers[TIER_MIDDLE];
}

void space_normalise(Space *space, Point *point) {
  space_round(space, point);
  avoid_hazards(space, point);
  space_round(space, point);
  normalise_cores(space, point);
  normalise_buffers(space, point);
  if (!puts_reduction_outside(space, point)) give_up(space, point, OPTION_PARTIAL_SUMS);
  if (space->free.order) normalise_order(space, point);
}

int64_t space_bytes(Space *space, const Point *point) {
  const Scenario *nest = space_nest(space, point);
  if (nest->schedule.access == ACCESS_DMA) return capacity_needed(nest);
  Result result;
  result_evaluate(nest, &(ResultOptions){.analytic = true}, &result, NULL);
  return result.tiles > 0 ? result.scratchpad_bytes : COUNT_OVERFLOW;
}

// The bytes that are left in the tier's memory. It is negative if the tile does not fit.
static double spare_bytes(Space *space, const Point *point, Tier tier) {
  Point rounded = *point;
  space_round(space, &rounded);
  const Scenario *nest = &space->outer;
  if (tier == TIER_SCRATCHPAD) {
    nest = space_nest(space, &rounded);
  } else {
    if (!point->option[OPTION_MIDDLE]) return 0;
    point_apply(&rounded, &space->scenario.schedule);
    middle_outer(&space->scenario, &space->outer);
  }
  g_auto(Plan) plan;
  plan_lay_out(&plan, nest);
  space->layouts += 1 + (plan.parts != NULL ? plan.workers / 8 : 0);
  const double spare = (double)(nest->platform.scratchpad.size - plan.scratchpad_bytes);
  return spare >= 0 && !access_check_work_group(&plan, NULL) ? -1 : spare;
}

bool space_fits(Space *space, const Point *point, Tier tier) { return spare_bytes(space, point, tier) >= 0; }

bool space_fit_loop(Space *space, Point *point, Tier tier, int loop, int64_t least, int64_t most) {
  const int64_t unit = space->unit[loop], extent = space_extent(space, point, tier, loop);
  int64_t *size = &point->tile[tier][loop];
  int64_t fitting = count_divide_up(least, unit), too_many = count_divide_up(most, unit);
  *size = MIN(count_multiply(too_many, unit), extent);
  double lacking = -spare_bytes(space, point, tier);
  if (lacking <= 0) return true;
  *size = MIN(count_multiply(fitting, unit), extent);
  double spare = spare_bytes(space, point, tier);
  if (spare < 0) return false;
  // Room mostly grows in proportion to a side, so interpolation finds the size at once. Bisection covers the rest.
  for (int tries = 0; fitting + 1 < too_many; tries++) {
    const double fraction = tries < 2 ? spare / (spare + lacking) : 0.5;
    const int64_t units =
        MIN(fitting + MAX(1, (int64_t)(fraction * 0.999999 * (double)(too_many - fitting))), too_many - 1);
    *size = units * unit;
    const double left = spare_bytes(space, point, tier);
    *(left >= 0 ? &fitting : &too_many) = units;
    *(left >= 0 ? &spare : &lacking) = fabs(left);
  }
  *size = fitting * unit;
  return true;
}

Point space_square(Space *space, Point point, Tier tier) {
  const Subset *tiled = &space->tiled[tier];
  for (int free = 0; free < tiled->count; free++) point.tile[tier][tiled->at[free]] = space->unit[tiled->at[free]];
  for (bool grew = true; grew;) {
    grew = false;
    for (int free = tiled->count - 1; free >= 0; free--) {
      const int loop = tiled->at[free];
      Point larger = point;
      larger.tile[tier][loop] = MIN(count_multiply(point.tile[tier][loop], 2), space_extent(space, &point, tier, loop));
      if (larger.tile[tier][loop] == point.tile[tier][loop] || !space_fits(space, &larger, tier)) continue;
      point = larger;
      grew = true;
    }
  }
  return point;
}

int space_corner_count(const Space *space) {
  return (offers_choice(&space->offers, OPTION_FETCH) ? 2 : 1) << space->tiled[TIER_SCRATCHPAD].count;
}

Point space_corner(const Space *space, int number) {
  const Subset *tiled = &space->tiled[TIER_SCRATCHPAD];
  Point point = space->given;
  for (int free = 0; free < tiled->count; free++)
    if ((number >> free & 1) == 0) point.tile[TIER_SCRATCHPAD][tiled->at[free]] = space->unit[tiled->at[free]];
  const Subset *middle = &space->tiled[TIER_MIDDLE];
  for (const int *loop = middle->at; loop < middle->at + middle->count && point.option[OPTION_MIDDLE]; loop++)
    point.tile[TIER_MIDDLE][*loop] = MAX(point.tile[TIER_SCRATCHPAD][*loop], space->unit[*loop]);
  if (number >> tiled->count != 0) point.option[OPTION_FETCH] = FETCH_COLLABORATIVE;
  if (space->free.cores && !point.option[OPTION_GRID]) point.cores = 1;
  if (space->free.buffers) point.buffers[TIER_SCRATCHPAD] = 1;
  return point;
}
