#include "search/point.h"

#include "base/mix.h"

#include <string.h>

enum { WORDS = sizeof(Point) / sizeof(uint64_t) };
G_STATIC_ASSERT(sizeof(Point) == offsetof(Point, option) + OPTIONS);

Point point_of(const Schedule *schedule) {
  Point point = {.cores = (int32_t)schedule->cores,
                 .buffers = {(int32_t)schedule->buffers, (int32_t)schedule->middle_buffers},
                 .option = {[OPTION_ACCESS] = (uint8_t)schedule->access,
                            [OPTION_ALLOCATION] = (uint8_t)schedule->allocation,
                            [OPTION_MIDDLE] = schedule->uses_middle,
                            [OPTION_GRID] = schedule_has_grid(schedule),
                            [OPTION_MULTICAST] = (uint8_t)schedule->multicast,
                            [OPTION_PARTIAL_SUMS] = (uint8_t)schedule->partial_sums,
                            [OPTION_SHARING] = (uint8_t)schedule->sharing,
                            [OPTION_FETCH] = (uint8_t)schedule->fetch}};
  memcpy(point.tile[TIER_SCRATCHPAD], schedule->tile, sizeof schedule->tile);
  memcpy(point.tile[TIER_MIDDLE], schedule->middle_tile, sizeof schedule->middle_tile);
  for (int loop = 0; loop < MAX_LOOPS; loop++) {
    point.grid[loop] = (int32_t)MAX(schedule->grid[loop], 1);
    point.order[loop] = (uint8_t)schedule->order[loop];
  }
  for (int a = 0; a < MAX_ARRAYS; a++) point.array_buffers[a] = (int32_t)schedule->array_buffers[a];
  return point;
}

void point_apply(const Point *point, Schedule *schedule) {
  schedule->cores = point->cores;
  schedule->buffers = point->buffers[TIER_SCRATCHPAD];
  schedule->middle_buffers = point->buffers[TIER_MIDDLE];
  schedule->access = (Access)point->option[OPTION_ACCESS];
  schedule->allocation = (Allocation)point->option[OPTION_ALLOCATION];
  schedule->uses_middle = point->option[OPTION_MIDDLE];
  schedule->multicast = (Multicasting)point->option[OPTION_MULTICAST];
  schedule->partial_sums = (PartialSums)point->option[OPTION_PARTIAL_SUMS];
  schedule->sharing = (Sharing)point->option[OPTION_SHARING];
  schedule->fetch = (Fetch)point->option[OPTION_FETCH];
  memcpy(schedule->tile, point->tile[TIER_SCRATCHPAD], sizeof schedule->tile);
  memcpy(schedule->middle_tile, point->tile[TIER_MIDDLE], sizeof schedule->middle_tile);
  for (int loop = 0; loop < MAX_LOOPS; loop++) {
    schedule->grid[loop] = point->option[OPTION_GRID] && schedule->tile[loop] > 0 ? point->grid[loop] : 0;
    schedule->order[loop] = point->order[loop];
  }
  for (int a = 0; a < MAX_ARRAYS; a++) schedule->array_buffers[a] = point->array_buffers[a];
}

guint point_hash(gconstpointer point) {
  uint64_t words[WORDS], hash = 0;
  memcpy(words, point, sizeof words);
  for (int word = 0; word < WORDS; word++) hash = (hash ^ words[word] ^ hash >> 32) * MIX_STEP;
  return (guint)(hash >> 32);
}

gboolean point_equal(gconstpointer a, gconstpointer b) { return memcmp(a, b, sizeof(Point)) == 0; }
