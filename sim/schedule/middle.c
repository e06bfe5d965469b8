#include "schedule/middle.h"

#include "base/count.h"
#include "scenario/copy.h"

#include <math.h>
#include <string.h>

static bool cuts_reduction(const Scenario *scenario, const int64_t *tile) {
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    if (tile[loop] < scenario->kernel.loops[loop].trips && kernel_reduces(&scenario->kernel, loop)) return true;
  return false;
}

// To the controller, the middle memory is a scratchpad. It holds wide elements only where they are partial sums.
static void view_from_controller(const Scenario *scenario, Kernel *kernel) {
  const Schedule *schedule = &scenario->schedule;
  const bool holds_sums = cuts_reduction(scenario, schedule->middle_tile) ||
                          (schedule->partial_sums == PARTIAL_SUMS_SPILL && cuts_reduction(scenario, schedule->tile));
  kernel->compute_per_step.count = kernel->scratch_count = 0;
  for (Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->home != HOME_SCRATCHPAD && !(holds_sums && kernel_writes(kernel, array->name))) array->local_element = 0;
    if (array->home == HOME_MIDDLE) array->home = HOME_SCRATCHPAD;
  }
}

void middle_outer(const Scenario *scenario, Scenario *outer) {
  const Platform *whole = &scenario->platform;
  kernel_copy(&scenario->kernel, &outer->kernel);
  view_from_controller(scenario, &outer->kernel);
  outer->platform = (Platform){.clock = whole->clock,
                               .clusters = 1,
                               .cores = 1,
                               .scratchpad = {.size = whole->middle.size},
                               .dma = whole->dma,
                               .bus = whole->bus,
                               .variation = whole->variation};
  outer->platform.host.dispatch = whole->host.dispatch;
  outer->platform.host.staging = whole->host.staging;
  outer->platform.dma.shared_channels = 0;
  outer->platform.variation.compute = 0; // the inner runs vary by themselves
  outer->schedule = (Schedule){
      .cores = 1, .buffers = scenario->schedule.middle_buffers, .partial_sums = scenario->schedule.partial_sums};
  memcpy(outer->schedule.tile, scenario->schedule.middle_tile, sizeof outer->schedule.tile);
  memcpy(outer->schedule.order, scenario->schedule.order, sizeof outer->schedule.order);
}

void middle_use_link(Platform *platform) {
  platform->host.dispatch = 0;
  platform->host.staging = (Staging){0};
  platform->dma.latency_per_byte.count = 0;
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    platform->bus.costs[direction] = (BusCosts){.per_byte = platform->middle.per_byte};
    platform->dma.costs[direction].setup = middle_setup(platform, (Direction)direction);
    platform->dma.costs[direction].latency = platform->middle.latency;
  }
}

// Each box in the middle memory is an array to the cores. It is row-major there, and has its padding.
static void view_from_cores(const Scenario *scenario, const Plan *outer, Scenario *inner) {
  Kernel *kernel = &inner->kernel;
  kernel_copy(outer->scenario != outer->given ? &outer->scenario->kernel : &scenario->kernel, kernel);
  if (outer->scenario != outer->given) {
    kernel->compute_per_step = scenario->kernel.compute_per_step;
    kernel->scratch_count = scenario->kernel.scratch_count;
    memcpy(kernel->scratch, scenario->kernel.scratch, (size_t)kernel->scratch_count * sizeof(Array));
    while (kernel->arrays[kernel->array_count - 1].is_reload) kernel->array_count--;
  }
  const bool moves_sums = cuts_reduction(scenario, scenario->schedule.middle_tile);
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *given = &scenario->kernel.arrays[outer->arrays[a].source];
    Array *array = &kernel->arrays[a];
    inner->schedule.array_buffers[a] = scenario->schedule.array_buffers[outer->arrays[a].source];
    array->local_element = given->local_element;
    array->home = given->home == HOME_MIDDLE ? HOME_MEMORY : given->home;
    array->shape[0] = array->block[0] = 0;
    memset(array->extent, 0, sizeof array->extent);
    if (moves_sums && kernel_writes(kernel, array->name)) array->element = array_local_element(given);
  }
}

void middle_inner(const Scenario *scenario, const Plan *outer, unsigned shape, Scenario *inner) {
  inner->platform = scenario->platform;
  inner->schedule = scenario->schedule;
  inner->schedule.uses_middle = false;
  view_from_cores(scenario, outer, inner);
  middle_use_link(&inner->platform);
  for (int level = 0; level < outer->level_count; level++) {
    const int loop = outer->levels[level].loop;
    const int64_t size = scenario->schedule.middle_tile[loop];
    int64_t *trips = &inner->kernel.loops[loop].trips;
    *trips = (shape >> level & 1U) != 0 ? *trips % size : size;
    inner->schedule.tile[loop] = MIN(inner->schedule.tile[loop], *trips);
  }
}

// A core touches as much of each middle tile as of the first, and at most the whole array.
void middle_place_residents(const Scenario *scenario, Plan *outer, Plan *inner) {
  for (int a = 0; a < outer->scenario->kernel.array_count; a++) {
    if (scenario->kernel.arrays[outer->arrays[a].source].home != HOME_SCRATCHPAD) continue;
    for (int box = 0; box < inner->scenario->kernel.array_count; box++) {
      if (inner->arrays[box].source != a) continue;
      int64_t bytes = inner->arrays[box].buffer_bytes;
      for (const Level *level = outer->levels; level < outer->levels + outer->level_count; level++)
        if (array_uses_loop(&outer->scenario->kernel.arrays[a], level->loop))
          bytes = count_multiply(bytes, level->count);
      plan_set_room(inner, box, MIN(bytes, outer->arrays[a].buffer_bytes));
    }
    plan_set_room(outer, a, 0);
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

bool middle_check_platform(const Platform *platform, const char *user, GError **error) {
  const Middle *middle = &platform->middle;
  const char *missing = NULL;
  if (middle->size == 0)
    missing = "size";
  else if (middle->per_byte.count == 0 || isnan(curve_at(&middle->per_byte, 1)))
    missing = "per_byte";
  else if (isnan(middle->setup))
    missing = "setup";
  return missing == NULL ||
         error_set(error, ERROR_INPUT, "platform.middle.%s: %s needs a value for this", missing, user);
}

bool middle_check(const Scenario *scenario, GError **error) {
  if (kernel_is_bounded(&scenario->kernel))
    return error_set(error, ERROR_INFEASIBLE, "schedule.middle.tile: a middle level needs a rectangular nest");
  if (kernel_is_routed(&scenario->kernel))
    return error_set(error, ERROR_INFEASIBLE,
                     "schedule.middle.tile: a middle level needs boxes, not address relations");
  if (scenario->kernel.producer_count > 0 || scenario->platform.middle.is_network)
    return error_set(error, ERROR_INFEASIBLE,
                     "schedule.middle.tile: a middle level goes with neither fused stages nor distributed arrays");
  return middle_check_platform(&scenario->platform, "schedule.middle.tile", error);
}
