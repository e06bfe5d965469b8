#include "search/baselines.h"

#include "base/count.h"
#include "models/granularity.h"
#include "result/result.h"

static const char *propose_saidi(Space *space, Point *point) {
  const Scenario *nest = space_nest(space, point);
  const Granularity optimum = model_granularity(nest);
  if (optimum.status == GRANULARITY_NOT_COVERED) return "";
  if (optimum.status == GRANULARITY_TRANSFER_BOUND)
    return "no tile hides its transfers, since an iteration's data take longer than its computation";
  for (int free = 0; free < space->tiled[TIER_SCRATCHPAD].count; free++) {
    const int loop = space->tiled[TIER_SCRATCHPAD].at[free];
    point->tile[TIER_SCRATCHPAD][loop] = granularity_round(nest, loop, optimum.tile[loop]);
  }
  return NULL;
}

static void fill_from_innermost(Space *space, Point *point) {
  for (int free = space->tiled[TIER_SCRATCHPAD].count - 1; free >= 0; free--) {
    const int loop = space->tiled[TIER_SCRATCHPAD].at[free];
    space_fit_loop(space, point, TIER_SCRATCHPAD, loop, point->tile[TIER_SCRATCHPAD][loop],
                   space_extent(space, point, TIER_SCRATCHPAD, loop));
  }
}

// The iterations in a tile, or 0 if the schedule cannot run.
static int64_t runnable_volume(Space *space, const Point *point) {
  double cycles;
  Point rounded = *point;
  space_round(space, &rounded);
  if (!result_predict(space_nest(space, &rounded), &cycles, NULL)) return 0;
  int64_t volume = 1;
  for (int free = 0; free < space->tiled[TIER_SCRATCHPAD].count; free++)
    volume *= point->tile[TIER_SCRATCHPAD][space->tiled[TIER_SCRATCHPAD].at[free]];
  return volume;
}

// No side can grow any more. Of a square tile and one of whole rows, it takes the one with more iterations.
static const char *propose_largest(Space *space, Point *point) {
  if (space_fits(space, point, TIER_SCRATCHPAD) && runnable_volume(space, point) > 0) return NULL;
  for (int free = 0; free < space->tiled[TIER_SCRATCHPAD].count; free++)
    point->tile[TIER_SCRATCHPAD][space->tiled[TIER_SCRATCHPAD].at[free]] = 1;
  Point square = space_square(space, *point, TIER_SCRATCHPAD);
  fill_from_innermost(space, &square);
  fill_from_innermost(space, point);
  if (runnable_volume(space, &square) > runnable_volume(space, point)) *point = square;
  return NULL;
}

// Under affine bounds a whole tile's boxes are the largest, and planning small tiles would take long.
static bool is_too_large(Space *space, const Point *point) {
  if (kernel_is_bounded(&space->scenario.kernel)) return !space_fits(space, point, TIER_SCRATCHPAD);
  return space_bytes(space, point) > space->scenario.platform.scratchpad.size;
}

// TStream's rule: tile again, from the outermost loop inwards, until the footprint and its buffers fit.
static const char *propose_io_tiling(Space *space, Point *point) {
  for (int free = 0; free < space->tiled[TIER_SCRATCHPAD].count; free++) {
    int64_t *size = &point->tile[TIER_SCRATCHPAD][space->tiled[TIER_SCRATCHPAD].at[free]];
    while (*size > 1 && is_too_large(space, point)) *size = count_divide_up(*size, 2);
  }
  return NULL;
}

const Baseline BASELINES[] = {
    {"thesis", "Saïdi's optimum", propose_saidi},
    {"largest_fit", "largest that fits", propose_largest},
    {"io_tiling", "I/O tiling", propose_io_tiling},
    {NULL, NULL, NULL},
};
