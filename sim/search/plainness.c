#include "search/plainness.h"

bool plainness_is_round(const Space *space, const Point *point, Tier tier, int loop, int64_t size) {
  const int64_t units = size / space->unit[loop];
  return space_extent(space, point, tier, loop) % size == 0 ||
         (size % space->unit[loop] == 0 && (units & (units - 1)) == 0);
}

static int doublings_beyond_two(int32_t buffers) {
  return buffers > 2 ? (int)g_bit_storage((gulong)buffers - 1) - 1 : 0;
}

int plainness_complexity(const Space *space, const Point *point) {
  int complexity = 0;
  for (Tier tier = 0; tier < (Tier)TIERS; tier++) {
    for (const int *loop = space->tiled[tier].at; loop < space->tiled[tier].at + space->tiled[tier].count; loop++)
      complexity += !plainness_is_round(space, point, tier, *loop, point->tile[tier][*loop]);
    complexity += doublings_beyond_two(point->buffers[tier]);
  }
  for (const int *a = space->buffered.at; a < space->buffered.at + space->buffered.count; a++)
    complexity += (point->array_buffers[*a] > 0) + doublings_beyond_two(point->array_buffers[*a]);
  for (Option option = OPTION_ALLOCATION; option < (Option)OPTIONS; option++) complexity += point->option[option] != 0;
  return complexity;
}
