#include "schedule/middle.h"

#include "schedule/clip.h"
#include "schedule/routed.h"

#include <math.h>
#include <string.h>

void middle_outer(const Scenario *scenario, Scenario *outer) {
  const Platform *whole = &scenario->platform;
  outer->kernel = scenario->kernel;
  outer->platform = (Platform){.clock = whole->clock,
                               .clusters = 1,
                               .cores = 1,
                               .scratchpad = {.size = whole->middle.size},
                               .dma = whole->dma,
                               .bus = whole->bus,
                               .variation = whole->variation};
  outer->platform.host.staging = whole->host.staging;
  outer->platform.dma.shared_channels = 0;
  outer->platform.variation.compute = 0; // the inner runs vary by themselves
  outer->schedule = (Schedule){.cores = 1, .buffers = scenario->schedule.middle_buffers};
  memcpy(outer->schedule.tile, scenario->schedule.middle_tile, sizeof outer->schedule.tile);
  memcpy(outer->schedule.order, scenario->schedule.order, sizeof outer->schedule.order);
}

void middle_inner(const Scenario *scenario, const Plan *outer, unsigned shape, Scenario *inner) {
  *inner = *scenario;
  inner->schedule.uses_middle = false;
  // Each box in the middle memory is an array to the cores.
  if (outer->scenario != outer->given) inner->kernel = outer->scenario->kernel;
  for (int a = 0; a < inner->kernel.array_count; a++)
    inner->schedule.array_buffers[a] = scenario->schedule.array_buffers[outer->arrays[a].source];
  inner->platform.host.staging = (Staging){0};
  inner->platform.dma.latency_per_byte.count = 0;
  for (int level = 0; level < outer->level_count; level++) {
    const int loop = outer->levels[level].loop;
    const int64_t size = scenario->schedule.middle_tile[loop];
    int64_t *trips = &inner->kernel.loops[loop].trips;
    *trips = (shape >> level & 1U) != 0 ? *trips % size : size;
    inner->schedule.tile[loop] = MIN(inner->schedule.tile[loop], *trips);
  }
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    inner->platform.bus.costs[direction] = (BusCosts){.per_byte = scenario->platform.middle.per_byte};
    inner->platform.dma.costs[direction].setup = scenario->platform.middle.setup;
    inner->platform.dma.costs[direction].latency = 0;
  }
}

int64_t middle_shape_count(const Plan *outer, unsigned shape) {
  int64_t count = 1;
  for (int level = 0; level < outer->level_count; level++) {
    const Level *cut = &outer->levels[level];
    count *= (shape >> level & 1U) != 0 ? cut->ragged : cut->count - cut->ragged;
  }
  return count;
}

bool middle_check(const Scenario *scenario, GError **error) {
  const Middle *middle = &scenario->platform.middle;
  if (kernel_is_bounded(&scenario->kernel))
    return error_set(error, ERROR_INFEASIBLE, "schedule.middle.tile: a middle level needs a rectangular nest");
  if (kernel_is_routed(&scenario->kernel))
    return error_set(error, ERROR_INFEASIBLE,
                     "schedule.middle.tile: a middle level needs boxes, not address relations");
  const char *missing = NULL;
  if (middle->size == 0)
    missing = "size";
  else if (middle->per_byte.count == 0 || isnan(curve_at(&middle->per_byte, 1)))
    missing = "per_byte";
  else if (isnan(middle->setup))
    missing = "setup";
  if (missing == NULL) return true;
  return error_set(error, ERROR_INPUT, "platform.middle.%s: schedule.middle.tile needs a value for this", missing);
}
