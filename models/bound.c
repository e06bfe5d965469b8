// The lower bound is the largest of several. Each adds up the work that one resource must do, at its best rate.
#include "models/pipeline.h"
#include "models/share_totals.h"

#include <math.h>

// Over every number of transfers that can be moving: the least α(q), and the least α(q) / q.
typedef struct {
  double per_byte, shared_per_byte;
} Fastest;

static void try_contention(const Platform *platform, Direction direction, double transfers, Fastest *fastest) {
  double per_byte = cost_per_bus_byte(platform, direction, transfers, false);
  if (platform->bus.costs[direction].concurrent_per_byte > 0)
    per_byte = smaller(per_byte, cost_per_bus_byte(platform, direction, transfers, true));
  fastest->per_byte = smaller(fastest->per_byte, per_byte);
  fastest->shared_per_byte = smaller(fastest->shared_per_byte, per_byte / transfers);
}

// Both ratios are monotone between a table's entries, so their least values lie at an entry or at the end.
static Fastest find_fastest(const Plan *plan, Direction direction) {
  const Platform *platform = &plan->scenario->platform;
  const Curve *table = &platform->bus.costs[direction].per_byte;
  const double most = contention_most_contenders(plan);
  Fastest fastest = {INFINITY, INFINITY};
  for (int point = 0; point < table->count && (double)table->points[point].at < most; point++)
    try_contention(platform, direction, (double)table->points[point].at, &fastest);
  try_contention(platform, direction, most, &fastest);
  return fastest;
}

typedef struct {
  Pipeline pipeline;
  Rate rates[DIRECTIONS];
  double shared_per_byte[DIRECTIONS];
  double compute_factor, transfer_factor; // the least that variation can draw
  double channels;                        // that one worker's commands can use at once
  StepTimes total, latest;                // of the steps added, and of the last one
  double sharing;             // the part of the total's computation that comes before a buffer for results is taken
  double staging[MAX_ARRAYS]; // the total of each array's host thread
} Bounds;

static void least_times(const Bounds *bounds, const Step *step, StepTimes *times) {
  Demand demand;
  demand_of_step(bounds->pipeline.plan, step, &demand);
  // An exchange may overlap the wait for the step's own gets.
  const bool exchanges = bounds->pipeline.plan->scenario->schedule.sharing == SHARING_EXCHANGE;
  *times = (StepTimes){.compute = (exchanges ? step->compute_cycles : demand.compute) * bounds->compute_factor};
  for (int d = 0; d < DIRECTIONS; d++) {
    const Load *load = &demand.moved[d];
    times->issue[d] = load->issue;
    times->data[d] = rate_data_cycles(&bounds->rates[d], load) * bounds->transfer_factor;
    times->busy[d] = (load->setup * bounds->transfer_factor + times->data[d]) / bounds->channels;
    times->service[d] = (load->commands > 0 ? load->issue / load->commands : 0) + times->busy[d];
    times->latency[d] = load->latency;
  }
}

static void add_steps(const Step *step, int64_t count, void *context) {
  Bounds *bounds = context;
  least_times(bounds, step, &bounds->latest);
  pipeline_add_times(&bounds->total, &bounds->latest, (double)count);
  bounds->sharing += (double)count * (bounds->latest.compute - step->compute_cycles * bounds->compute_factor);
  const Scenario *scenario = bounds->pipeline.plan->scenario;
  for (int a = 0; a < scenario->kernel.array_count && cost_is_staged(&scenario->platform); a++)
    bounds->staging[a] += (double)count * cost_of_staging(&scenario->platform, step->moved[a]);
}

static double time_in_flight(const StepTimes *times, Direction direction) {
  return times->service[direction] + times->latency[direction];
}

// A buffer is in use from the issue of its get to the end of its computation, or from the start of that to the
// completion of its put. Only so many are in use at once.
static double buffers_bound(const Plan *plan, const StepTimes *total, double sharing) {
  double depth[DIRECTIONS] = {1, 1};
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) {
    const Direction direction = plan->scenario->kernel.arrays[a].direction;
    depth[direction] = larger(depth[direction], (double)plan->arrays[a].depth);
  }
  const double gets = time_in_flight(total, DIRECTION_GET), puts = time_in_flight(total, DIRECTION_PUT);
  if (depth[DIRECTION_GET] == 1 && depth[DIRECTION_PUT] == 1) return gets + total->compute + puts;
  return larger((gets + total->compute) / depth[DIRECTION_GET],
                (total->compute - sharing + puts) / depth[DIRECTION_PUT]);
}

static double totals_bound(const Bounds *bounds) {
  const Pipeline *pipeline = &bounds->pipeline;
  double longest = larger(pipeline_busiest(pipeline, &bounds->total),
                          buffers_bound(pipeline->plan, &bounds->total, bounds->sharing));
  for (int a = 0; a < pipeline->plan->scenario->kernel.array_count; a++) longest = larger(longest, bounds->staging[a]);
  return longest;
}

static void clear_totals(Bounds *bounds) {
  bounds->total = (StepTimes){0};
  bounds->sharing = 0;
  for (int a = 0; a < bounds->pipeline.plan->scenario->kernel.array_count; a++) bounds->staging[a] = 0;
}

static double worker_bound(Bounds *bounds, int64_t worker) {
  const Plan *plan = bounds->pipeline.plan;
  const Share share = plan_share(plan, worker);
  Step step;
  clear_totals(bounds);
  plan_step(plan, &share, 0, &step);
  add_steps(&step, 1, bounds);
  const StepTimes first = bounds->latest;
  if (share.steps > 2) plan_tally(plan, &share, share.first + 1, share.first + share.steps - 1, add_steps, bounds);
  if (share.steps > 1) {
    plan_step(plan, &share, share.steps - 1, &step);
    add_steps(&step, 1, bounds);
  }
  const StepTimes last = bounds->latest;
  const StepTimes *total = &bounds->total;
  const double fill = time_in_flight(&first, DIRECTION_GET), drain = time_in_flight(&last, DIRECTION_PUT);
  const double by_core = fill + total->compute + drain;
  const double by_gets = total->busy[DIRECTION_GET] + last.latency[DIRECTION_GET] + last.compute + drain;
  const double by_puts = fill + first.compute + total->busy[DIRECTION_PUT] + last.latency[DIRECTION_PUT];
  return share.start_cycles + larger(larger(by_core, totals_bound(bounds)), larger(by_gets, by_puts));
}

// Tiles dealt round-robin: some worker has at least the mean of each total.
static double mean_worker_bound(Bounds *bounds) {
  const Plan *plan = bounds->pipeline.plan;
  const Share first = plan_share(plan, 0);
  if (plan_share(plan, plan->workers - 1).team != first.team) bounds->compute_factor = 0;
  clear_totals(bounds);
  plan_tally_all(plan, first.team, add_steps, bounds);
  return totals_bound(bounds) / (double)plan->workers;
}

static double commands_of(const Plan *plan, Direction direction) {
  double commands = 0;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++)
    if (plan->scenario->kernel.arrays[a].direction == direction) commands += (double)plan->arrays[a].commands;
  return commands;
}

// No data move before the first command is set up, and the last byte is followed by a latency.
static double bus_bound(const Bounds *bounds) {
  const Plan *plan = bounds->pipeline.plan;
  const Platform *platform = &plan->scenario->platform;
  const double clusters = ceil((double)plan->workers / (double)plan->workers_per_cluster);
  double longest = 0, both = 0, least_setup = INFINITY, least_latency = INFINITY;
  for (int d = 0; d < DIRECTIONS; d++) {
    if (plan->moved_bytes[d] == 0) continue;
    const Cost least = cost_of_transfer(platform, (Direction)d, (Transfer){.bytes = 1, .lines = 1});
    const double bytes = (double)plan->moved_bytes[d] * bounds->transfer_factor;
    const double setup = least.issue + least.setup * bounds->transfer_factor;
    const double by_commands = commands_of(plan, (Direction)d) * least.bus_least * bounds->transfer_factor;
    const LinkUse path[] = {{bytes, bounds->shared_per_byte[d], by_commands, 1},
                            {.bytes = bytes, .per_byte = platform->cluster.link_per_byte / clusters}};
    longest = larger(longest, setup + transfer_data_cycles(0, path, G_N_ELEMENTS(path)) + least.latency);
    both += transfer_data_cycles(0, path, 1);
    least_setup = smaller(least_setup, setup);
    least_latency = smaller(least_latency, least.latency);
  }
  if (platform->bus.duplex == DUPLEX_HALF && both > 0) longest = larger(longest, least_setup + both + least_latency);
  return cost_start(plan->scenario, 0) + longest;
}

// All the computation, divided evenly among the cores.
static double computation_bound(const Bounds *bounds) {
  const Plan *plan = bounds->pipeline.plan;
  const Scenario *scenario = plan->scenario;
  if (plan->compute_by_shape != NULL) return 0; // there is one worker, and worker_bound covers it
  const double workers = (double)plan->workers,
               cores = smaller((double)scenario->schedule.cores, workers * (double)plan_share(plan, 0).team);
  const double cycles = scenario->kernel.compute * (double)plan->iterations / cores +
                        scenario->platform.core.overhead * (double)plan->steps / workers;
  return cost_start(scenario, 0) + cycles * bounds->compute_factor;
}

double model_bound(const Plan *plan) {
  const Platform *platform = &plan->scenario->platform;
  Bounds bounds = {.pipeline = pipeline_of(plan),
                   .compute_factor = 1 - platform->variation.compute,
                   .transfer_factor = 1 - platform->variation.transfer,
                   .channels = larger(1, (double)platform->dma.shared_channels)};
  bounds.pipeline.one_channel = contention_one_channel(plan);
  for (int d = 0; d < DIRECTIONS; d++) {
    const Fastest fastest = find_fastest(plan, (Direction)d);
    bounds.rates[d] = (Rate){.contenders = 1, .bus = fastest.per_byte, .link = platform->cluster.link_per_byte};
    bounds.shared_per_byte[d] = fastest.shared_per_byte;
  }
  const double shared = larger(bus_bound(&bounds), computation_bound(&bounds)),
               first_start = cost_start(plan->scenario, 0);
  if (plan_share(plan, 0).stride > 1) return larger(shared, first_start + mean_worker_bound(&bounds));
  const double by_busiest = larger(shared, worker_bound(&bounds, share_busiest(plan)));
  if (plan->uneven || plan->workers == 1 || cost_start(plan->scenario, 1) == first_start) return by_busiest;
  // Of the workers with equally many tiles, the one that starts last.
  const int64_t with_more = plan->tiles % plan->workers;
  return larger(larger(by_busiest, worker_bound(&bounds, plan->workers - 1)),
                with_more > 1 ? worker_bound(&bounds, with_more - 1) : 0);
}
