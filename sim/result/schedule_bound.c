// The least work that any schedule has, done at the best rate of each resource.
#include "result/schedule_bound.h"

#include "base/count.h"
#include "models/least/refetching.h"
#include "models/least/step_cost.h"
#include "models/least/touched.h"
#include "scenario/copy.h"
#include "schedule/access/access.h"
#include "schedule/middle.h"
#include "schedule/strategies.h"

#include <math.h>

// The least that moves in one direction.
typedef struct {
  double bytes, middle_bytes; // off chip, and of arrays at home in the middle memory
  double largest;             // the bytes of a command
  double channels;            // the most that move data at once
  double first, last;         // from a command's issue to its first byte, and from its last byte to its completion
  double trip;                // both, if every core needs such a transfer: a get before it computes, or a put after
} Flow;

typedef struct {
  int64_t cores;
  double iterations, compute_cycles;
  Flow flows[DIRECTIONS];
  double further_bytes; // beyond those of the flows, in either direction
  double first_start;   // of whatever drives the bus
  double link_per_byte; // of all clusters' links together
  double waiting_cycles, commands;
} Work;

static double known(double cost) { return isnan(cost) ? 0 : cost; }

static int64_t clusters_of(const Platform *platform, int64_t cores) { return count_divide_up(cores, platform->cores); }

// The least α(q) / q. It is monotone between a table's entries, and constant past the last.
static double best_per_byte(const Curve *alpha, double most_transfers) {
  double least = curve_shared(alpha, most_transfers) / most_transfers;
  for (int point = 0; point < alpha->count && (double)alpha->points[point].at < most_transfers; point++)
    least = fmin(least, known(alpha->points[point].value) / (double)alpha->points[point].at);
  return known(least);
}

static double bus_per_byte(const Bus *bus, const Work *work, Direction direction) {
  const BusCosts *costs = &bus->costs[direction];
  const Flow *flow = &work->flows[direction];
  double per_byte = best_per_byte(
      &costs->per_byte, flow->channels + (bus->duplex == DUPLEX_HALF ? work->flows[1 - direction].channels : 0));
  if (costs->concurrent_per_byte > 0)
    per_byte *= fmin(1, costs->concurrent_per_byte / curve_shared(&costs->per_byte, 1));
  return fmax(per_byte * (1 + known(costs->header) / flow->largest), known(costs->per_command) / flow->largest);
}

static double channels_per_byte(const DmaCosts *costs, const Flow *flow) {
  return ((known(costs->setup) + known(costs->per_line)) / flow->largest +
          fmax(known(costs->per_byte), known(costs->per_command) / flow->largest)) /
         flow->channels;
}

// Cores start one after another, and one that starts too late to help is not used.
static double end_of_computation(const Platform *platform, const Work *work, double earliest) {
  const double cycles = work->compute_cycles * (1 - platform->variation.compute);
  double start = known(platform->host.dispatch), starts = 0, end = INFINITY;
  for (int64_t core = 0; core < work->cores; core++) {
    start += known(platform->host.launch) + known(platform->host.launch_growth) * (double)core;
    if (fmax(start, earliest) >= end) break;
    starts += fmax(start, earliest);
    end = (cycles + starts) / (double)(core + 1);
  }
  return end;
}

static double least_cycles(const Platform *platform, const Work *work) {
  const double luck = 1 - platform->variation.transfer;
  const Flow *gets = &work->flows[DIRECTION_GET], *puts = &work->flows[DIRECTION_PUT];
  double longest = work->waiting_cycles / (double)work->cores, on_bus[DIRECTIONS], on_middle[DIRECTIONS];
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++) {
    const Flow *flow = &work->flows[direction];
    on_bus[direction] = bus_per_byte(&platform->bus, work, direction);
    on_middle[direction] = flow->middle_bytes * best_per_byte(&platform->middle.per_byte, (double)INT32_MAX);
    const double data = fmax(flow->first + flow->bytes * fmax(on_bus[direction], work->link_per_byte),
                             flow->bytes * channels_per_byte(&platform->dma.costs[direction], flow));
    if (flow->bytes > 0) longest = fmax(longest, data + flow->last + work->flows[1 - direction].trip);
    longest = fmax(longest, on_middle[direction]);
  }
  if (platform->bus.duplex == DUPLEX_HALF) {
    const double data = gets->bytes * on_bus[DIRECTION_GET] + puts->bytes * on_bus[DIRECTION_PUT] +
                        work->further_bytes * fmin(on_bus[DIRECTION_GET], on_bus[DIRECTION_PUT]);
    if (gets->bytes > 0 && puts->bytes > 0)
      longest = fmax(longest, fmin(gets->first, puts->first) + data + fmin(gets->last, puts->last));
    longest = fmax(longest, on_middle[DIRECTION_GET] + on_middle[DIRECTION_PUT]);
  }
  return fmax(work->first_start + luck * longest,
              end_of_computation(platform, work, work->first_start + luck * gets->trip) + luck * puts->trip);
}

static ScheduleBound price(const Platform *platform, const Work *work) {
  const Energy *energy = &platform->energy;
  double joules = energy->per_iteration * work->iterations + energy->off_chip_per_byte * work->further_bytes +
                  energy->per_command * work->commands;
  for (const Flow *flow = work->flows; flow < work->flows + DIRECTIONS; flow++)
    joules += energy->off_chip_per_byte * flow->bytes + energy->on_chip_per_byte * flow->middle_bytes +
              energy->per_command * ceil((flow->bytes + flow->middle_bytes) / flow->largest * (1 - 1e-9));
  return (ScheduleBound){least_cycles(platform, work), joules};
}

// Without a network to split a reduction, or a scratchpad that a team shares, each core needs an output of its own.
static int64_t usable_cores(const Scenario *scenario, int64_t most_cores) {
  const Platform *platform = &scenario->platform;
  const int64_t cores = CLAMP(most_cores, 1, platform->clusters * platform->cores);
  if (platform->scratchpad.scope == SCOPE_CLUSTER || refetching_has_network(scenario, cores)) return cores;
  int64_t outputs = 1;
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    if (!kernel_reduces(&scenario->kernel, loop)) outputs = count_multiply(outputs, scenario->kernel.loops[loop].trips);
  return MIN(cores, outputs);
}

// What holds however the data move: every iteration is computed, and every element that it touches moves once.
static Work compulsory_work(const Scenario *scenario, int64_t cores) {
  const Kernel *kernel = &scenario->kernel;
  Work work = {.cores = cores, .iterations = touched_iterations(kernel)};
  work.compute_cycles = known(kernel->compute) * work.iterations;
  work.first_start = known(scenario->platform.host.dispatch) + known(scenario->platform.host.launch);
  for (Flow *flow = work.flows; flow < work.flows + DIRECTIONS; flow++)
    *flow = (Flow){.largest = INFINITY, .channels = (double)cores};
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->is_relation || array->home == HOME_SCRATCHPAD) continue;
    const double elements = touched_elements(kernel, array, work.iterations);
    if (array->home == HOME_MEMORY)
      work.flows[array->direction].bytes += elements * (double)array->element;
    else
      work.flows[array->direction].middle_bytes += elements * (double)MIN(array->element, array_local_element(array));
  }
  return work;
}

// A command holds no more than a buffer, and a block is a line.
static double largest_command(const Platform *platform, const Array *array) {
  const double wide = (double)MAX(array->element, array_local_element(array)),
               narrow = (double)MIN(array->element, array_local_element(array));
  double bytes = (double)MAX(platform->scratchpad.size, platform->middle.size) * wide / narrow;
  if (platform->dma.max_command > 0) bytes = fmin(bytes, (double)platform->dma.max_command);
  if (platform->dma.max_lines == 0 || !array_has_blocks(array) || array->home != HOME_MEMORY) return bytes;
  double lines = (double)platform->dma.max_lines * wide;
  for (int d = 0; d < array->dimensions; d++) lines *= (double)array->block[d];
  return fmin(bytes, lines);
}

// Whether every core waits for a transfer of the array: its tiles are never empty, or all padding, or others' to fetch.
static bool always_moves(const Kernel *kernel, const Array *array) {
  for (int d = 0; d < array->dimensions; d++)
    if (touched_padding(kernel, array, array->index, d) > 0) return false;
  return array->home == HOME_MEMORY && kernel->redistribution == NULL && !array->is_relation &&
         (array->direction == DIRECTION_PUT || !kernel_writes(kernel, array->name));
}

static void add_commands(const Scenario *scenario, Direction direction, Work *work) {
  const Platform *platform = &scenario->platform;
  const Kernel *kernel = &scenario->kernel;
  const DmaCosts *costs = &platform->dma.costs[direction];
  Flow *flow = &work->flows[direction];
  flow->first = known(costs->issue) + known(costs->setup) + known(costs->per_line);
  flow->last = known(costs->latency);
  flow->largest = 1;
  if (platform->dma.shared_channels > 0)
    flow->channels = (double)clusters_of(platform, work->cores) * (double)platform->dma.shared_channels;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    // Spilt sums come back as gets.
    if (array->home == HOME_SCRATCHPAD || (array->direction != direction && direction == DIRECTION_PUT)) continue;
    flow->largest = fmax(flow->largest, largest_command(platform, array));
    if (array->direction != direction) continue;
    if (always_moves(kernel, array)) flow->trip = flow->first + flow->last;
    bool is_shared = false;
    for (int loop = 0; loop < kernel->loop_count; loop++) is_shared |= !array_uses_loop(array, loop);
    // A sender has a channel for each box that it multicasts, and serves at least two cores.
    if (direction == DIRECTION_GET && (is_shared || array->mixed) && refetching_has_network(scenario, work->cores))
      flow->channels += floor((double)work->cores / 2) * MAX(array->reference_count, 1);
  }
}

static Work work_with_dma(const Scenario *scenario, Work work) {
  const Platform *platform = &scenario->platform;
  const Kernel *kernel = &scenario->kernel;
  double charged = 1;
  for (const Loop *loop = kernel->loops; loop < kernel->loops + kernel->loop_count; loop++)
    charged *= (double)count_round_up(loop->trips, loop->multiple);
  if (kernel_is_bounded(kernel) || kernel->redistribution != NULL) charged = work.iterations;
  work.compute_cycles = charged * (known(kernel->compute) + least_step_cost(scenario));
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++)
    add_commands(scenario, direction, &work);
  Flow *gets = &work.flows[DIRECTION_GET];
  gets->bytes = fmax(gets->bytes, least_refetching(scenario, work.cores, false));
  if (platform->bus.duplex == DUPLEX_HALF || platform->energy.off_chip_per_byte > 0)
    work.further_bytes =
        fmax(0, least_refetching(scenario, work.cores, true) - gets->bytes - work.flows[DIRECTION_PUT].bytes);
  // A middle memory's controller is not launched, and lies outside the clusters.
  if (middle_check(scenario, NULL))
    work.first_start = known(platform->host.dispatch);
  else
    work.link_per_byte = known(platform->cluster.link_per_byte) / (double)clusters_of(platform, work.cores);
  return work;
}

static bool lanes_can_run(const Scenario *scenario) {
  if (!kernel_is_rectangular(&scenario->kernel)) return false;
  g_autofree Scenario *direct = scenario_copy(scenario);
  direct->schedule = (Schedule){.cores = 1, .buffers = 1, .access = ACCESS_DIRECT};
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) {
    direct->schedule.tile[loop] = 1;
    direct->schedule.order[loop] = loop;
  }
  g_auto(Plan) plan;
  plan_lay_out(&plan, direct);
  return strategies_check_kernel(&plan, NULL);
}

// With no cache and no staging, each access of a lane group crosses the bus, and the group waits for each read.
static Work work_of_lanes(const Scenario *scenario, Work work) {
  const Platform *platform = &scenario->platform;
  const Kernel *kernel = &scenario->kernel;
  const Lanes *lanes = &platform->lanes;
  const bool cached = platform->cache.size > 0 || platform->cache.shared_size > 0;
  // A long run's misses are scaled up from a sample, and can then be fewer than the compulsory ones.
  if (cached) work.flows[DIRECTION_GET].bytes = work.flows[DIRECTION_PUT].bytes = 0;
  if (cached || access_local(platform) == ACCESS_STAGED) return work;
  const double resident =
      (double)lanes->resident_tiles * (double)MAX(1, count_divide_up(lanes->resident_items, lanes->count));
  double bytes[DIRECTIONS] = {0, 0};
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    double outputs = 1;
    bool repeats = false;
    for (int loop = 0; loop < kernel->loop_count; loop++) {
      if (!kernel_reduces(kernel, loop)) outputs *= (double)kernel->loops[loop].trips;
      repeats |= kernel_reduces(kernel, loop) && array_uses_loop(array, loop);
    }
    const double accesses = (repeats ? work.iterations : outputs) / (double)lanes->count;
    bytes[array->direction] += accesses * (double)array->element;
    work.commands += accesses;
    if (array->direction == DIRECTION_GET) work.waiting_cycles += accesses * known(access_latency(platform)) / resident;
  }
  for (int d = 0; d < DIRECTIONS; d++) work.flows[d].bytes = fmax(work.flows[d].bytes, bytes[d]);
  return work;
}

ScheduleBound schedule_bound(const Scenario *scenario, int64_t most_cores) {
  const Work compulsory = compulsory_work(scenario, usable_cores(scenario, most_cores));
  const Work with_dma = work_with_dma(scenario, compulsory);
  const ScheduleBound by_dma = price(&scenario->platform, &with_dma);
  if (!lanes_can_run(scenario)) return by_dma;
  const Work of_lanes = work_of_lanes(scenario, compulsory);
  const ScheduleBound by_lanes = price(&scenario->platform, &of_lanes);
  return (ScheduleBound){fmin(by_dma.cycles, by_lanes.cycles), fmin(by_dma.dynamic_joules, by_lanes.dynamic_joules)};
}
