#include "search/space.h"

#include "base/count.h"
#include "result/result.h"
#include "schedule/box.h"
#include "schedule/capacity.h"
#include "schedule/clip.h"
#include "schedule/first_nest.h"
#include "schedule/routed.h"

#include <math.h>

#include <string.h>

// Where planning visits every step, a search tries tiles down to this fraction of the largest, or to this many visits.
enum { VISITS_BEYOND_SQUARE = 4, LEAST_VISITS = 4096 };

G_STATIC_ASSERT(sizeof(Point) == MAX_LOOPS * 9 + 12);

Point point_of(const Schedule *schedule) {
  Point point = {.cores = (int32_t)schedule->cores,
                 .buffers = (int32_t)schedule->buffers,
                 .sharing = (uint16_t)schedule->sharing,
                 .fetch = (uint16_t)schedule->fetch};
  memcpy(point.tile, schedule->tile, sizeof point.tile);
  for (int place = 0; place < MAX_LOOPS; place++) point.order[place] = (uint8_t)schedule->order[place];
  return point;
}

void point_apply(const Point *point, Schedule *schedule) {
  schedule->cores = point->cores;
  schedule->buffers = point->buffers;
  schedule->sharing = (Sharing)point->sharing;
  schedule->fetch = (Fetch)point->fetch;
  memcpy(schedule->tile, point->tile, sizeof point->tile);
  for (int place = 0; place < MAX_LOOPS; place++) schedule->order[place] = point->order[place];
}

const char *sharing_unknown_cost(const Platform *platform, Sharing sharing) {
  if (sharing == SHARING_BUFFER && isnan(platform->core.copy_per_byte)) return "platform.core.copy_per_byte";
  if (sharing != SHARING_EXCHANGE) return NULL;
  if (isnan(platform->network.per_byte)) return "platform.network.per_byte";
  return isnan(platform->network.synchronisation) ? "platform.network.synchronisation" : NULL;
}

const char *fetch_unknown_cost(const Platform *platform, Fetch fetch) {
  const Curve *barrier = &platform->cluster.barrier;
  const bool unknown = barrier->count > 0 && isnan(barrier->points[0].value);
  return fetch == FETCH_COLLABORATIVE && unknown ? "platform.cluster.barrier" : NULL;
}

static void list_strategies(Space *space) {
  const Platform *platform = &space->nest.platform;
  space->sharings[space->sharing_count++] = (Sharing)space->given.sharing;
  for (Sharing sharing = SHARING_EXCHANGE; space->free.sharing && sharing <= SHARING_BUFFER; sharing++)
    if (sharing != space->given.sharing && sharing_unknown_cost(platform, sharing) == NULL)
      space->sharings[space->sharing_count++] = sharing;
  space->fetches[space->fetch_count++] = (Fetch)space->given.fetch;
  if (space->free.fetch && platform->scratchpad.scope == SCOPE_CLUSTER &&
      fetch_unknown_cost(platform, FETCH_COLLABORATIVE) == NULL)
    space->fetches[space->fetch_count++] = FETCH_COLLABORATIVE;
}

// References that move apart get a box each, except under direct access.
static bool boxes_keep_shape(const Scenario *scenario, const Array *array, int loop) {
  if (scenario->schedule.access == ACCESS_DIRECT) return array_keeps_shape(array, loop);
  const Index *indices;
  for (int r = 0; (indices = array_reference(&scenario->kernel, array, r)) != NULL; r++)
    for (int d = 0; d < array->dimensions; d++)
      if (indices[d].low.per_loop[loop] != indices[d].high.per_loop[loop]) return false;
  return true;
}

void space_round(const Space *space, Point *point) {
  for (const int *loop = space->loops; loop < space->loops + space->loop_count; loop++)
    if (space->unit[*loop] > 1)
      point->tile[*loop] = MIN(count_round_up(point->tile[*loop], space->unit[*loop]), space_trips(space, *loop));
}

static void move_nest_to(Space *space, Point point) {
  space_round(space, &point);
  point_apply(&point, &space->nest.schedule);
}

static Hazard suspect(Space *space, const Point *point) {
  move_nest_to(space, *point);
  g_auto(Plan) plan;
  plan_lay_out(&plan, &space->nest);
  Hazard hazard = legality_suspect(&plan);
  hazard.dependence = NULL; // it may point into the plan, which ends here
  return hazard;
}

void space_init(Space *space, const Scenario *scenario, const Choices *free) {
  memset(space, 0, sizeof *space);
  first_nest(scenario, &space->nest);
  space->free = *free;
  if (scenario->schedule.access != ACCESS_DMA) space->free.buffers = space->free.sharing = space->free.fetch = false;
  if (schedule_has_grid(&scenario->schedule)) space->free.cores = space->free.fetch = false;
  space->has_middle = scenario->schedule.uses_middle;
  space->given = point_of(&scenario->schedule);
  space->most_cores = scenario->platform.clusters * scenario->platform.cores;
  list_strategies(space);
  const Kernel *kernel = &space->nest.kernel;
  space->uniform = !kernel_is_bounded(kernel) && !kernel_is_routed(kernel);
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    space->reduces[loop] = kernel_reduces(kernel, loop);
    space->obeys_order[loop] = !space->reduces[loop] || scenario->schedule.partial_sums == PARTIAL_SUMS_SPILL;
    space->unit[loop] = kernel_tile_unit(kernel, loop);
    if (free->tile[loop]) space->given.tile[loop] = space_trips(space, loop);
    if (free->tile[loop] && space_trips(space, loop) > 1) space->loops[space->loop_count++] = loop;
    for (int a = 0; a < kernel->array_count; a++)
      space->uniform = space->uniform && boxes_keep_shape(&space->nest, &kernel->arrays[a], loop);
  }
  Point smallest = space->given;
  for (int loop = 0; loop < kernel->loop_count; loop++) smallest.tile[loop] = 1;
  space->hazardous = kernel->dependence_count > 0 || suspect(space, &smallest).kind != HAZARD_NONE;
  const Point square = space_square(space);
  space->most_visits = MAX(LEAST_VISITS, count_multiply(space_visits(space, &square), VISITS_BEYOND_SQUARE));
}

static int64_t count_tiles(const Space *space, const Point *point, bool with_reductions) {
  int64_t count = 1;
  for (int loop = 0; loop < space->nest.kernel.loop_count; loop++)
    if (with_reductions || !space->reduces[loop])
      count = count_multiply(count, count_divide_up(space_trips(space, loop), point->tile[loop]));
  return count;
}

int64_t space_tiles(const Space *space, const Point *point) { return count_tiles(space, point, false); }

int64_t space_steps(const Space *space, const Point *point) { return count_tiles(space, point, true); }

int64_t space_workers(const Space *space, const Point *point) {
  return point->fetch == FETCH_COLLABORATIVE ? count_divide_up(point->cores, space->nest.platform.cores) : point->cores;
}

// Only the order among the loops that obey it and are cut matters, so all other loops keep their own places.
static void normalise_order(const Space *space, Point *point) {
  const int loop_count = space->nest.kernel.loop_count;
  bool matters[MAX_LOOPS];
  uint8_t order[MAX_LOOPS];
  for (int loop = 0; loop < loop_count; loop++)
    matters[loop] = space->obeys_order[loop] && point->tile[loop] < space_trips(space, loop);
  memcpy(order, point->order, sizeof order);
  for (int place = 0, next = 0; place < loop_count; place++) {
    while (matters[place] && !matters[order[next]]) next++;
    point->order[place] = matters[place] ? order[next++] : (uint8_t)place;
  }
}

Hazard space_suspect(Space *space, const Point *point) {
  return space->hazardous ? suspect(space, point) : (Hazard){.kind = HAZARD_NONE};
}

// Changes one free key so as to avoid the hazard, if there is one to change.
static bool avoid(const Space *space, const Hazard *hazard, Point *point) {
  const Point before = *point;
  const bool across_tiles = hazard->kind == HAZARD_CORES || hazard->kind == HAZARD_PREFETCH;
  if (hazard->kind == HAZARD_TEAM && space->free.fetch)
    point->fetch = FETCH_LIBERAL;
  else if (across_tiles && space->free.sharing && point->sharing != SHARING_REPLICATE)
    point->sharing = SHARING_REPLICATE;
  else if (hazard->kind == HAZARD_PREFETCH && space->free.buffers)
    point->buffers = 1;
  else if (hazard->kind == HAZARD_CORES && space->free.cores && point->cores > 1)
    do point->cores--;
    while (space_tiles(space, point) % point->cores != 0);
  else if (hazard->kind != HAZARD_NONE && hazard->loop >= 0 && space->free.tile[hazard->loop])
    point->tile[hazard->loop] =
        hazard->kind == HAZARD_TEAM || hazard->kind == HAZARD_LANES ? 1 : space_trips(space, hazard->loop);
  return memcmp(&before, point, sizeof before) != 0;
}

// Two hazards can ask for opposite changes, so the changes are limited.
static void avoid_hazards(Space *space, Point *point) {
  enum { MOST_CHANGES = 64 };
  for (int changes = 0; changes < MOST_CHANGES; changes++) {
    const Hazard hazard = space_suspect(space, point);
    if (hazard.kind == HAZARD_NONE || !avoid(space, &hazard, point)) return;
  }
}

// The steps of the worker that has the most.
static int64_t longest_share(const Space *space, const Point *point) {
  const int64_t tiles = space_tiles(space, point), *grid = space->nest.schedule.grid;
  if (!schedule_has_grid(&space->nest.schedule))
    return count_multiply(count_divide_up(tiles, space_workers(space, point)), space_steps(space, point) / tiles);
  int64_t steps = 1;
  for (int loop = 0; loop < space->nest.kernel.loop_count; loop++)
    steps *= count_divide_up(count_divide_up(space_trips(space, loop), point->tile[loop]), grid[loop]);
  return steps;
}

void space_normalise(Space *space, Point *point) {
  space_round(space, point);
  avoid_hazards(space, point);
  space_round(space, point);
  const int64_t tiles = space_tiles(space, point);
  if (space->free.cores && point->fetch == FETCH_LIBERAL) point->cores = (int32_t)MIN(point->cores, tiles);
  if (space->free.buffers) point->buffers = (int32_t)MIN(point->buffers, longest_share(space, point));
  if (space->free.order && !space->has_middle) normalise_order(space, point);
}

int64_t space_visits(const Space *space, const Point *point) {
  const Kernel *kernel = &space->nest.kernel;
  if (space->uniform) return 0;
  const int64_t steps = space_steps(space, point);
  int64_t rows = 1; // of a gathered tile, or of all shapes on the boundary
  for (int loop = 0; loop < kernel->loop_count - 1; loop++)
    if (kernel_is_routed(kernel))
      rows = count_multiply(rows, point->tile[loop]);
    else if (kernel_bounds_others(kernel, loop))
      rows = count_multiply(rows, space_trips(space, loop));
  return kernel_is_routed(kernel) ? count_multiply(steps, rows) : count_add(steps, rows);
}

int64_t space_bytes(Space *space, const Point *point) {
  move_nest_to(space, *point);
  if (space->nest.schedule.access == ACCESS_DMA) return capacity_needed(&space->nest);
  Result result;
  result_evaluate(&space->nest, &(ResultOptions){.analytic = true}, &result, NULL);
  return result.tiles > 0 ? result.scratchpad_bytes : COUNT_OVERFLOW;
}

bool space_fits(Space *space, const Point *point) {
  if (space->nest.schedule.access != ACCESS_DMA) return true;
  g_auto(Plan) plan;
  move_nest_to(space, *point);
  plan_lay_out(&plan, &space->nest);
  return plan.scratchpad_bytes <= space->nest.platform.scratchpad.size;
}

bool space_fit_loop(Space *space, Point *point, int loop, int64_t least, int64_t most) {
  int64_t *tile = &point->tile[loop];
  *tile = most;
  if (space_fits(space, point)) return true;
  *tile = least;
  if (!space_fits(space, point)) return false;
  while (least + 1 < most) {
    *tile = least + (most - least) / 2;
    *(space_fits(space, point) ? &least : &most) = *tile;
  }
  *tile = least;
  return true;
}

Point space_square(Space *space) {
  Point point = space->given;
  for (int free = 0; free < space->loop_count; free++) point.tile[space->loops[free]] = space->unit[space->loops[free]];
  for (bool grew = true; grew;) {
    grew = false;
    for (int free = space->loop_count - 1; free >= 0; free--) {
      const int loop = space->loops[free];
      Point larger = point;
      larger.tile[loop] = MIN(count_multiply(point.tile[loop], 2), space_trips(space, loop));
      if (larger.tile[loop] == point.tile[loop] || !space_fits(space, &larger)) continue;
      point = larger;
      grew = true;
    }
  }
  return point;
}

int space_corner_count(const Space *space) { return space->fetch_count << space->loop_count; }

Point space_corner(const Space *space, int number) {
  Point point = space->given;
  for (int free = 0; free < space->loop_count; free++)
    if ((number >> free & 1) == 0) point.tile[space->loops[free]] = space->unit[space->loops[free]];
  point.fetch = (uint16_t)space->fetches[number >> space->loop_count];
  if (space->free.cores) point.cores = 1;
  if (space->free.buffers) point.buffers = 1;
  return point;
}
