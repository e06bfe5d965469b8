#include "schedule/access/access.h"

#include "base/count.h"
#include "schedule/access/check.h"
#include "schedule/access/sample.h"
#include "schedule/cost.h"

#include <math.h>
#include <string.h>

static const double MOST_BYTES = 0x1p62;

double access_latency(const Platform *platform) {
  const DmaCosts *get = &platform->dma.costs[DIRECTION_GET];
  return platform->memory.latency > 0 ? platform->memory.latency : get->issue + get->setup + get->latency;
}

Access access_local(const Platform *platform) { return isnan(platform->lanes.copy) ? ACCESS_DMA : ACCESS_STAGED; }

bool access_is_described(const Platform *platform) {
  const Lanes *lanes = &platform->lanes;
  return lanes->count > 1 || lanes->issue > 0 || lanes->per_transaction > 0 || platform->memory.transaction > 0 ||
         platform->memory.latency > 0 || platform->cache.size > 0 || platform->cache.shared_size > 0;
}

static bool is_staged(const Plan *plan) { return plan->scenario->schedule.access == ACCESS_STAGED; }

// Occupancy: a core holds as many tiles as its limits on tiles, on work-items and on the scratchpad all allow.
static void find_residents(const Plan *plan, Lowering *lowering) {
  const Lanes *lanes = &plan->scenario->platform.lanes;
  const int64_t items = replay_tile_items(plan);
  int64_t tiles = MIN(lanes->resident_tiles, count_divide_up(plan->tiles, plan->workers));
  tiles = MIN(tiles, MAX(1, lanes->resident_items / items));
  if (plan->scratchpad_bytes > 0) tiles = MIN(tiles, plan->scenario->platform.scratchpad.size / plan->scratchpad_bytes);
  lowering->summary.resident_tiles = tiles;
  lowering->summary.resident_groups = tiles * replay_tile_groups(plan);
  // With no barrier between them, one lane group computes while another waits, even within a tile.
  const bool overlaps = !is_staged(plan) && lowering->summary.resident_groups > 1;
  lowering->summary.depth = MAX(tiles, overlaps ? 2 : 1);
  lowering->scratchpad_bytes = tiles * plan->scratchpad_bytes;
}

static bool sum_traffic(const Plan *plan, Lowering *lowering, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (int a = 0; a < kernel->array_count; a++)
    for (int event = 0; event < EVENTS; event++) lowering->summary.events[event] += lowering->counts.of[a][event];
  if (lowering->summary.events[EVENT_BYTE] > MOST_BYTES)
    return error_set(error, ERROR_INPUT, "kernel.loops: the traffic has too many bytes for a 64-bit count");
  lowering->moved_bytes[DIRECTION_GET] = lowering->moved_bytes[DIRECTION_PUT] = 0;
  for (int a = 0; a < kernel->array_count; a++) {
    ArrayPlan *array = &lowering->arrays[a];
    *array = plan->arrays[a];
    array->moved_bytes = llround(lowering->counts.of[a][EVENT_BYTE]);
    array->padding_bytes = 0;
    array->commands = array->lines = llround(lowering->counts.of[a][EVENT_MISS]);
    array->buffers *= lowering->summary.resident_tiles;
    lowering->moved_bytes[kernel->arrays[a].direction] += array->moved_bytes;
  }
  return true;
}

// The cycles of all cores together, beyond the kernel's own computation.
static double lane_cycles(const Plan *plan, const Lowering *lowering) {
  const Scenario *scenario = plan->scenario;
  const Lanes *lanes = &scenario->platform.lanes;
  const int64_t items = replay_tile_items(plan);
  double groups = (double)count_divide_up(items, lanes->count) / (double)items;
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    if (!plan->reduces[loop]) groups *= (double)scenario->kernel.loops[loop].trips;
  const double cycles = groups * lanes->launch + lowering->summary.events[EVENT_ACCESS] * lanes->issue +
                        lowering->summary.events[EVENT_TRANSACTION] * lanes->per_transaction;
  if (!is_staged(plan)) return cycles;
  const double barriers = 2 * (double)plan->steps_per_tile - 1; // after each copy, and before a box is overwritten
  return cycles + groups * barriers * lanes->barrier + lowering->summary.events[EVENT_COPY] * lanes->copy +
         lowering->summary.events[EVENT_PASS] * scenario->platform.scratchpad.per_pass;
}

// One loop for each level, in the coarsest units that still tell a ragged tile from a full one.
static void lower_loops(const Plan *plan, Scenario *lowered) {
  const Scenario *scenario = plan->scenario;
  lowered->kernel.loop_count = MAX(1, plan->level_count);
  lowered->kernel.loops[0].trips = lowered->schedule.tile[0] = 1;
  for (int level = 0; level < plan->level_count; level++) {
    const int loop = plan->levels[level].loop;
    const int64_t unit = count_common_divisor(scenario->kernel.loops[loop].trips, scenario->schedule.tile[loop]);
    lowered->kernel.loops[level] = scenario->kernel.loops[loop];
    lowered->kernel.loops[level].trips /= unit;
    lowered->schedule.tile[level] = scenario->schedule.tile[loop] / unit;
    lowered->schedule.order[level] = level;
  }
}

static double points_of(const Kernel *kernel, int loops) {
  double points = 1;
  for (int loop = 0; loop < loops; loop++) points *= (double)kernel->loops[loop].trips;
  return points;
}

// One array stands for all that go this way, with an element for each point of the first `loops`. Returns its bytes,
// which differ from the true traffic by the rounding of the element's size.
static double lower_arrays(Kernel *lowered, Direction direction, int loops, int64_t moved_bytes) {
  const double points = points_of(lowered, loops);
  const int64_t element = MAX(1, llround((double)moved_bytes / points));
  lowered->arrays[lowered->array_count++] =
      array_over_loops(direction == DIRECTION_GET ? "reads" : "writes", direction, element, loops);
  return points * (double)element;
}

// The time of all cores on the bus, under full contention. Each transaction is a command there, and the busiest
// partition sets the pace.
static double bus_cycles(const Plan *plan, const Lowering *lowering, Direction direction) {
  const Kernel *kernel = &plan->scenario->kernel;
  const double cores = (double)plan->workers;
  double cycles = 0;
  for (int a = 0; a < kernel->array_count; a++) {
    const double *events = lowering->counts.of[a];
    if (kernel->arrays[a].direction != direction || events[EVENT_BYTE] == 0) continue;
    const Transfer mean = {.bytes = llround(events[EVENT_BYTE] / events[EVENT_MISS]), .lines = 1};
    const Cost cost = cost_of_transfer(&lowering->lowered.platform, direction, mean);
    const LinkUse bus = cost_on_bus(&plan->scenario->platform, direction, &cost, cores);
    cycles += transfer_data_cycles(0, &bus, 1) / cost.bytes * events[EVENT_CROWDED_BYTE];
  }
  return cycles;
}

// Folds all the bus's costs into α, so that `bytes` take `cycles` under full contention.
static void scale_bus(BusCosts *bus, double cores, double bytes, double cycles) {
  if (curve_shared(&bus->per_byte, cores) == 0) bus->per_byte = (Curve){.count = 1, .points = {{1, 1}}};
  const double scale = cycles / (bytes * curve_shared(&bus->per_byte, cores));
  for (int point = 0; point < bus->per_byte.count; point++) bus->per_byte.points[point].value *= scale;
  bus->concurrent_per_byte *= scale;
  bus->per_command = bus->header = bus->blocking = 0;
}

// The time of all cores, if latency were all that held their lane groups back.
static double waiting_cycles(const Plan *plan, const Lowering *lowering) {
  return lowering->summary.events[EVENT_WAIT] * access_latency(&plan->scenario->platform) /
         (double)lowering->summary.resident_groups;
}

// Returns its bus_cycles.
static double lower_direction(const Plan *plan, Direction direction, Lowering *lowering) {
  const Platform *original = &plan->scenario->platform;
  Platform *platform = &lowering->lowered.platform;
  const bool reads = direction == DIRECTION_GET;
  const double bytes = lower_arrays(&lowering->lowered.kernel, direction,
                                    reads ? plan->level_count : plan->output_levels, lowering->moved_bytes[direction]);
  const double moving = original->dma.costs[direction].per_byte * (double)lowering->moved_bytes[direction];
  platform->dma.costs[direction].per_byte = MAX(reads ? waiting_cycles(plan, lowering) : 0, moving) / bytes;
  const double on_bus = bus_cycles(plan, lowering, direction);
  scale_bus(&platform->bus.costs[direction], (double)plan->workers, bytes, on_bus);
  return on_bus;
}

static void lower_scenario(const Plan *plan, Lowering *lowering) {
  const Scenario *scenario = plan->scenario;
  Scenario *lowered = &lowering->lowered;
  memset(lowered, 0, sizeof *lowered);
  lowered->platform = scenario->platform;
  lowered->platform.dma = (Dma){.channels = DIRECTIONS};
  lowered->platform.scratchpad.size = COUNT_OVERFLOW - 1;
  lowered->schedule.cores = scenario->schedule.cores;
  lowered->schedule.buffers = lowering->summary.depth;
  lower_loops(plan, lowered);
  lowered->kernel.compute = (scenario->kernel.compute * (double)plan->iterations + lane_cycles(plan, lowering)) /
                            points_of(&lowered->kernel, plan->level_count);
  double on_bus = 0;
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++)
    if (kernel_moves(&scenario->kernel, direction)) on_bus += lower_direction(plan, direction, lowering);
  lowering->summary.latency_bound = waiting_cycles(plan, lowering) > on_bus;
}

bool access_lower(const Plan *plan, Lowering *lowering, GError **error) {
  if (!access_check(plan, error)) return false;
  lowering->summary = (LanesSummary){0};
  lowering->original = *plan;
  find_residents(plan, lowering);
  lowering->summary.exact = sample_count(plan, lowering->summary.resident_tiles, &lowering->counts);
  if (!sum_traffic(plan, lowering, error)) return false;
  lower_scenario(plan, lowering);
  return true;
}
