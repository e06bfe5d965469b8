// The lower bound is the largest of several. Each adds up the work that one resource must do, at its best rate.
#include "models/coupling.h"
#include "models/share_totals.h"
#include "models/side_channels.h"

#include <math.h>

// Over every number of transfers that can be moving: the least α(q), and the least α(q) / q.
typedef struct {
  double per_byte, shared_per_byte;
} Fastest;

static void try_contention(const Plan *plan, Home link, Direction direction, double transfers, Fastest *fastest) {
  const Platform *platform = &plan->scenario->platform;
  double per_byte = contention_per_byte(plan, link, direction, transfers);
  if (link == HOME_MEMORY && platform->bus.costs[direction].concurrent_per_byte > 0)
    per_byte = smaller(per_byte, cost_per_bus_byte(platform, direction, transfers, true));
  fastest->per_byte = smaller(fastest->per_byte, per_byte);
  fastest->shared_per_byte = smaller(fastest->shared_per_byte, per_byte / transfers);
}

// Both ratios are monotone between a table's entries, so their least values lie at an entry or at the end.
static Fastest find_fastest(const Channels *channels, Home link, Direction direction) {
  const Plan *plan = channels->plan;
  const Platform *platform = &plan->scenario->platform;
  const Curve *table = link == HOME_MEMORY ? &platform->bus.costs[direction].per_byte : &platform->middle.per_byte;
  const double most = contention_most_contenders(channels, link);
  Fastest fastest = {INFINITY, INFINITY};
  for (int point = 0; point < table->count && (double)table->points[point].at < most; point++)
    try_contention(plan, link, direction, (double)table->points[point].at, &fastest);
  try_contention(plan, link, direction, most, &fastest);
  return fastest;
}

typedef struct {
  Pipeline pipeline;
  Rate rates[LINKS][DIRECTIONS];
  double shared_per_byte[LINKS][DIRECTIONS];
  double compute_factor, transfer_factor; // the least that variation can draw
  double channels;                        // that one worker's commands can use at once
  StepTimes total, latest;                // of the steps added, and of the last one
  double sharing;             // the part of the total's computation that comes before a buffer for results is taken
  double staging[MAX_ARRAYS]; // the total of each array's host thread
  double busy[MOST_CHANNELS]; // the total of each side channel
} Bounds;

// For how long a side channel is busy with the step. A receiver counts only the multicast, since the get may have been
// made before it had a buffer.
static double side_busy(const Bounds *bounds, const Demand *demand, int c) {
  const Channel *channel = &bounds->pipeline.channels->at[c];
  const Load *load = &demand->moved[c];
  if (demand->terms[c].received) return demand->terms[c].multicast;
  const double data = rate_data_cycles(&bounds->rates[channel->link][channel->direction], load);
  return (load->setup + data) * bounds->transfer_factor + side_channels_after_data(demand, c);
}

static void add_side_channels(Bounds *bounds, const Demand *demand, double count) {
  const Channels *channels = bounds->pipeline.channels;
  StepTimes *times = &bounds->latest;
  for (int c = DIRECTIONS; c < channels->count; c++) {
    const Load *load = &demand->moved[c];
    if (load->commands == 0) continue;
    const Direction direction = channels->at[c].direction;
    const double issue = demand->terms[c].received ? 0 : load->issue, busy = side_busy(bounds, demand, c);
    bounds->busy[c] += count * busy;
    times->issue[direction] += issue;
    times->beside[direction] += larger(0, issue / load->commands + busy - pipeline_in_flight(times, direction));
  }
}

static void least_times(Bounds *bounds, const Step *step, double count) {
  StepTimes *times = &bounds->latest;
  Demand demand;
  demand_of_step(bounds->pipeline.channels, step, &demand);
  // An exchange may overlap the wait for the step's own gets.
  const bool exchanges = bounds->pipeline.plan->scenario->schedule.sharing == SHARING_EXCHANGE;
  *times = (StepTimes){.compute = (exchanges ? step->compute_cycles : demand.compute) * bounds->compute_factor};
  for (int d = 0; d < DIRECTIONS; d++) {
    const Load *load = &demand.moved[d];
    times->issue[d] = load->issue;
    times->data[d] = rate_data_cycles(&bounds->rates[HOME_MEMORY][d], load) * bounds->transfer_factor;
    times->busy[d] = (load->setup * bounds->transfer_factor + times->data[d]) / bounds->channels;
    times->service[d] = (load->commands > 0 ? load->issue / load->commands : 0) + times->busy[d];
    times->latency[d] = load->latency;
  }
  add_side_channels(bounds, &demand, count);
}

static void add_steps(const Step *step, int64_t count, void *context) {
  Bounds *bounds = context;
  least_times(bounds, step, (double)count);
  pipeline_add_times(&bounds->total, &bounds->latest, (double)count);
  bounds->sharing += (double)count * (bounds->latest.compute - step->compute_cycles * bounds->compute_factor);
  const Scenario *scenario = bounds->pipeline.plan->scenario;
  for (int a = 0; a < scenario->kernel.array_count && bounds->pipeline.channels->staged; a++)
    if (step_moves_off_chip(bounds->pipeline.plan, step, a))
      bounds->staging[a] += (double)count * cost_of_staging(&scenario->platform, step->moved[a]);
}

// A buffer is in use from the issue of its get to the end of its computation, or from the start of that to the
// completion of its put. Only so many are in use at once.
static double buffers_bound(const Plan *plan, const StepTimes *total, double sharing) {
  double depth[DIRECTIONS] = {1, 1};
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) {
    const Direction direction = plan->scenario->kernel.arrays[a].direction;
    if (!plan->arrays[a].resident) depth[direction] = larger(depth[direction], (double)plan->arrays[a].depth);
  }
  const double gets = pipeline_in_flight(total, DIRECTION_GET), puts = pipeline_in_flight(total, DIRECTION_PUT);
  if (depth[DIRECTION_GET] == 1 && depth[DIRECTION_PUT] == 1) return gets + total->compute + puts;
  return larger((gets + total->compute) / depth[DIRECTION_GET],
                (total->compute - sharing + puts) / depth[DIRECTION_PUT]);
}

static double totals_bound(const Bounds *bounds) {
  const Pipeline *pipeline = &bounds->pipeline;
  double longest = larger(pipeline_busiest(pipeline, &bounds->total),
                          buffers_bound(pipeline->plan, &bounds->total, bounds->sharing));
  for (int a = 0; a < pipeline->plan->scenario->kernel.array_count; a++) longest = larger(longest, bounds->staging[a]);
  for (int c = DIRECTIONS; c < pipeline->channels->count; c++) {
    const int partner = pipeline->channels->at[c].partner;
    longest = larger(longest, bounds->busy[c] + (partner != NO_CHANNEL ? bounds->busy[partner] : 0));
  }
  return longest;
}

static void clear_totals(Bounds *bounds) {
  bounds->total = (StepTimes){0};
  bounds->sharing = 0;
  for (int a = 0; a < bounds->pipeline.plan->scenario->kernel.array_count; a++) bounds->staging[a] = 0;
  for (int c = DIRECTIONS; c < bounds->pipeline.channels->count; c++) bounds->busy[c] = 0;
}

// A first get is passed on only when its last receiver has started. Returns when the last has arrived at the soonest,
// and counts each wait towards its channel. The totals must be those of the first step.
static double await_receivers(Bounds *bounds, const Step *first, int64_t worker) {
  const Channels *channels = bounds->pipeline.channels;
  const Plan *plan = channels->plan;
  double arrived = 0;
  for (int a = 0; plan->multicasts && a < plan->scenario->kernel.array_count; a++) {
    if (plan->arrays[a].multicast_loops == 0 || first->moved[a].bytes == 0) continue;
    const int c = channels->of_array[a];
    const double sent =
        coupling_last_receiver(channels, c, worker) + cost_of_multicast(&plan->scenario->platform, first->moved[a]);
    bounds->busy[c] = larger(bounds->busy[c], sent - cost_start(plan->scenario, worker));
    arrived = larger(arrived, sent);
  }
  return arrived;
}

// The longest that any side channel in that direction is busy.
static double busiest_side(const Bounds *bounds, Direction direction) {
  const Channels *channels = bounds->pipeline.channels;
  double longest = 0;
  for (int c = DIRECTIONS; c < channels->count; c++)
    if (channels->at[c].direction == direction) longest = larger(longest, bounds->busy[c]);
  return longest;
}

static double worker_bound(Bounds *bounds, int64_t worker) {
  const Plan *plan = bounds->pipeline.plan;
  const Share share = plan_share(plan, worker);
  Step step;
  clear_totals(bounds);
  plan_step(plan, &share, 0, &step);
  add_steps(&step, 1, bounds);
  const StepTimes first = bounds->latest;
  const double filled =
      larger(share.start_cycles + pipeline_in_flight(&first, DIRECTION_GET), await_receivers(bounds, &step, worker));
  if (share.steps > 2) plan_tally(plan, &share, share.first + 1, share.first + share.steps - 1, add_steps, bounds);
  if (share.steps > 1) {
    plan_step(plan, &share, share.steps - 1, &step);
    add_steps(&step, 1, bounds);
  }
  const StepTimes last = bounds->latest;
  const StepTimes *total = &bounds->total;
  const double fill = filled - share.start_cycles, drain = pipeline_in_flight(&last, DIRECTION_PUT);
  const double by_core = fill + total->compute + drain;
  const double by_gets =
      larger(total->busy[DIRECTION_GET] + last.latency[DIRECTION_GET], busiest_side(bounds, DIRECTION_GET)) +
      last.compute + drain;
  const double by_puts =
      fill + first.compute +
      larger(total->busy[DIRECTION_PUT] + last.latency[DIRECTION_PUT], busiest_side(bounds, DIRECTION_PUT));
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
    const LinkUse path[] = {{bytes, bounds->shared_per_byte[HOME_MEMORY][d], by_commands, 1},
                            {.bytes = bytes, .per_byte = platform->cluster.link_per_byte / clusters}};
    longest = larger(longest, setup + transfer_data_cycles(0, path, G_N_ELEMENTS(path)) + least.latency);
    both += transfer_data_cycles(0, path, 1);
    least_setup = smaller(least_setup, setup);
    least_latency = smaller(least_latency, least.latency);
  }
  if (platform->bus.duplex == DUPLEX_HALF && both > 0) longest = larger(longest, least_setup + both + least_latency);
  return cost_start(plan->scenario, 0) + longest;
}

static double middle_link_bound(const Bounds *bounds) {
  const Channels *channels = bounds->pipeline.channels;
  const Scenario *scenario = channels->plan->scenario;
  double cycles[DIRECTIONS] = {0, 0};
  for (const Channel *channel = channels->at + DIRECTIONS; channel < channels->at + channels->count; channel++)
    if (channel->link == HOME_MIDDLE && channel->bytes > 0)
      cycles[channel->direction] += channel->bytes * bounds->shared_per_byte[HOME_MIDDLE][channel->direction];
  const double busy = scenario->platform.bus.duplex == DUPLEX_HALF
                          ? cycles[DIRECTION_GET] + cycles[DIRECTION_PUT]
                          : larger(cycles[DIRECTION_GET], cycles[DIRECTION_PUT]);
  return busy > 0 ? cost_start(scenario, 0) + (scenario->platform.middle.setup + busy) * bounds->transfer_factor : 0;
}

// All the computation, divided evenly among the cores.
static double computation_bound(const Bounds *bounds) {
  const Plan *plan = bounds->pipeline.plan;
  const Scenario *scenario = plan->scenario;
  if (plan->compute_by_shape != NULL) return 0; // there is one worker, and worker_bound covers it
  const double workers = (double)plan->workers,
               cores = smaller((double)scenario->schedule.cores, workers * (double)plan_share(plan, 0).team);
  const double cycles = (scenario->kernel.compute * plan->charged_iterations + plan->producer_cycles) / cores +
                        (scenario->platform.core.overhead * (double)plan->steps + plan->fixed_cycles) / workers;
  return cost_start(scenario, 0) + cycles * bounds->compute_factor;
}

static int64_t last_of_longest(const Plan *plan) {
  int64_t worker = plan->workers - 1;
  while (plan->parts[worker].short_loops != 0) worker--;
  return worker;
}

double model_bound(const Plan *plan) {
  const Platform *platform = &plan->scenario->platform;
  Channels channels;
  Bounds bounds; // mostly room for arrays that the kernel does not have
  channels_find(plan, &channels);
  bounds.pipeline = pipeline_of(&channels);
  bounds.compute_factor = 1 - platform->variation.compute;
  bounds.transfer_factor = 1 - platform->variation.transfer;
  bounds.channels = larger(1, (double)dma_usable_channels(&platform->dma));
  bounds.pipeline.one_channel = contention_one_channel(plan);
  for (Home link = 0; link <= (channels.plain ? HOME_MEMORY : HOME_MIDDLE); link++)
    for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
      const Fastest fastest = find_fastest(&channels, link, d);
      bounds.rates[link][d] = (Rate){
          .contenders = 1, .bus = fastest.per_byte, .link = link == HOME_MEMORY ? platform->cluster.link_per_byte : 0};
      bounds.shared_per_byte[link][d] = fastest.shared_per_byte;
    }
  const double shared = larger(larger(bus_bound(&bounds), middle_link_bound(&bounds)), computation_bound(&bounds)),
               first_start = cost_start(plan->scenario, 0);
  if (plan_share(plan, 0).stride > 1) return larger(shared, first_start + mean_worker_bound(&bounds));
  const double by_busiest = larger(shared, worker_bound(&bounds, share_busiest(plan)));
  if (plan->uneven || plan->workers == 1 || cost_start(plan->scenario, 1) == first_start) return by_busiest;
  // Of the workers with equally many tiles, the one that starts last.
  const int64_t with_more =
      schedule_has_grid(&plan->scenario->schedule) ? last_of_longest(plan) + 1 : plan->tiles % plan->workers;
  return larger(larger(by_busiest, worker_bound(&bounds, plan->workers - 1)),
                with_more > 1 && with_more < plan->workers ? worker_bound(&bounds, with_more - 1) : 0);
}
