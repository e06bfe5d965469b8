#include "models/saturation.h"

#include "models/burst.h"
#include "models/mixed_traffic.h"

#include <math.h>

// The workers of one cluster.
typedef struct {
  double workers, start;
  double steps; // of them all
  bool first;
} Cluster;

static Cluster cluster_at(const Plan *plan, int64_t cluster) {
  const int64_t leader = cluster * plan->workers_per_cluster;
  const int64_t end = MIN(plan->workers, leader + plan->workers_per_cluster);
  const Share first = plan_share(plan, leader), last = plan_share(plan, end - 1);
  Cluster found = {.workers = (double)(end - leader), .start = first.start_cycles, .first = cluster == 0};
  found.steps = first.stride > 1 ? (double)plan->steps * found.workers / (double)plan->workers
                                 : (double)(last.first + last.steps - first.first);
  if (plan->parts == NULL) return found;
  found.steps = 0;
  for (int64_t worker = leader; worker < end; worker++) found.steps += (double)plan->parts[worker].steps;
  return found;
}

// The load of the cluster's mean step on that channel, relative to the mean worker's.
static double share_in_cluster(const RunRates *run, int c, const Cluster *cluster) {
  const Plan *plan = run->channels.plan;
  const Channel *channel = &run->channels.at[c];
  const double share = run->repeats[c] / (double)plan->steps;
  if (run->channels.plain || !cluster->first || channel->copies == 0) return share;
  return share * channel->nearby / channel->copies * (double)plan->workers / cluster->workers;
}

static bool uses_link(const Channels *channels, int c, Home link, Direction direction) {
  return channels_link(channels, c) == link && channels_direction(channels, c) == direction;
}

// All steps' data in one direction of a link, one transfer after another at `per_byte`.
static double all_steps_on_link(const RunRates *run, Home link, Direction direction, double per_byte) {
  double cycles = 0;
  for (int c = 0; c < run->channels.count; c++) {
    if (!uses_link(&run->channels, c, link, direction)) continue;
    const Load *load = &run->mean.step.moved[c];
    const LinkUse brief = {load->brief.bus_bytes, per_byte, load->brief.bus_least, 1};
    const LinkUse rest = {load->bus_bytes - brief.bytes, per_byte, load->bus_least - brief.least, 1};
    cycles += run->repeats[c] * (transfer_data_cycles(0, &brief, 1) + transfer_data_cycles(0, &rest, 1));
  }
  return cycles;
}

static Rate expected_rate(const RunRates *run, Home link, Direction direction) {
  const Rate *rate = &run->early.steady.rates[direction];
  return link == HOME_MEMORY ? *rate : mixed_traffic_mean(&run->channels, link, direction, &rate->mix);
}

// The time in which the link carries all of a direction's data, at its throughput under the expected contention.
// Transfers pile up on a saturated link, so the throughput under full contention is used if it is higher.
static double bus_cycles(const RunRates *run, Home link, Direction direction) {
  const Plan *plan = run->mean.pipeline.plan;
  const Rate rate = expected_rate(run, link, direction);
  const double most = contention_most_contenders(&run->channels, link);
  const double full = contention_per_byte(plan, link, direction, most) / most;
  const bool half_duplex = plan->scenario->platform.bus.duplex == DUPLEX_HALF;
  const double per_byte = half_duplex ? contention_per_byte(plan, link, direction, rate.contenders) : rate.bus;
  return all_steps_on_link(run, link, direction, smaller(per_byte / rate.contenders, full));
}

// The first cluster has the most tiles, and the most senders and roots.
static double link_cycles(const RunRates *run, Home link, Direction direction) {
  const Plan *plan = run->mean.pipeline.plan;
  const double per_byte = plan->scenario->platform.cluster.link_per_byte;
  if (per_byte == 0 || link != HOME_MEMORY) return 0;
  const Cluster first = cluster_at(plan, 0);
  double bytes = 0;
  for (int c = 0; c < run->channels.count; c++)
    if (uses_link(&run->channels, c, link, direction))
      bytes += run->mean.step.moved[c].bytes * first.steps * share_in_cluster(run, c, &first);
  return bytes * per_byte;
}

static double first_setup(const Load *load) {
  return load->commands > 0 ? (load->issue + load->setup) / load->commands : 0;
}

// The least wait of any of the link's channels in that direction, from a step's first issue until its data move.
static double least_setup(const Channels *channels, const Demand *demand, Home link, Direction direction) {
  double least = INFINITY;
  for (int c = 0; c < channels->count; c++)
    if (uses_link(channels, c, link, direction) && demand->moved[c].commands > 0)
      least = smaller(least, first_setup(&demand->moved[c]));
  return isinf(least) ? 0 : least;
}

// The first gets of the first worker, alone on the bus.
static double first_gets_alone(const RunRates *run) {
  const Pipeline *pipeline = &run->mean.pipeline;
  const Load *gets = &run->first.moved[DIRECTION_GET];
  if (run->channels.count > DIRECTIONS) {
    const Rate alone = mixed_traffic_burst(&run->channels, DIRECTION_GET, 1, 1);
    StepTimes times;
    pipeline_times(pipeline, &run->first, (Rate[]){alone, alone}, &times);
    return larger(pipeline_in_flight(&times, DIRECTION_GET),
                  worker_classes_first_start(&run->critical.classes) - cost_start(pipeline->plan->scenario, 0));
  }
  const double side_by_side = clamped(gets->commands, 1, pipeline->engine_channels);
  const Rate alone = contention_rate(pipeline->plan, DIRECTION_GET, &(Contention){.workers = 1, .own = side_by_side});
  return (gets->setup + rate_data_cycles(&alone, gets)) / side_by_side + gets->latency;
}

// When the first worker can begin to move data that way.
static double first_byte(const RunRates *run, Home link, Direction direction) {
  const MeanWorker *mean = &run->mean;
  const Plan *plan = mean->pipeline.plan;
  const double start = cost_start(plan->scenario, 0) + run->first.moved[DIRECTION_GET].staging;
  if (direction == DIRECTION_GET) return start + least_setup(&run->channels, &run->first, link, direction);
  const double span = plan->parts != NULL ? (double)plan->steps_per_tile : (double)plan->steps / (double)plan->tiles;
  return start + first_gets_alone(run) + smaller(run->first.compute, mean->step.compute) * span +
         least_setup(&run->channels, &mean->step, link, direction);
}

static double saturation_of_link(const RunRates *run, Home link, const WorkerPath *path) {
  const MeanWorker *mean = &run->mean;
  const double after[DIRECTIONS] = {path->last.latency[DIRECTION_GET] + path->last.compute + path->finish -
                                        path->last_end,
                                    path->last.latency[DIRECTION_PUT] + path->last.staging[DIRECTION_PUT]};
  double longest = 0, on_bus[DIRECTIONS] = {0, 0};
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    if (!channels_move(&run->channels, link, d)) continue;
    on_bus[d] = bus_cycles(run, link, d);
    longest = larger(longest, first_byte(run, link, d) + larger(on_bus[d], link_cycles(run, link, d)) + after[d]);
  }
  const bool both_ways = on_bus[DIRECTION_GET] > 0 && on_bus[DIRECTION_PUT] > 0;
  if (!both_ways || mean->pipeline.plan->scenario->platform.bus.duplex != DUPLEX_HALF) return longest;
  return larger(longest, first_byte(run, link, DIRECTION_GET) + (on_bus[DIRECTION_GET] + on_bus[DIRECTION_PUT]) +
                             after[DIRECTION_PUT]);
}

double saturation_of_bus(const RunRates *run, const WorkerPath *path) {
  const MeanWorker *mean = &run->mean;
  if (mean->pipeline.plan->workers == 1 && !mean->coupled && mean->pipeline.engine_channels <= 1) return 0;
  const double by_bus = saturation_of_link(run, HOME_MEMORY, path);
  return run->channels.plain ? by_bus : larger(by_bus, saturation_of_link(run, HOME_MIDDLE, path));
}

double saturation_longest_delay(const RunRates *run) {
  double cycles = 0;
  for (Home link = 0; link < (Home)LINKS; link++)
    for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
      if (!channels_move(&run->channels, link, d)) continue;
      const Rate rate = expected_rate(run, link, d);
      const double on_bus =
          larger(bus_cycles(run, link, d), all_steps_on_link(run, link, d, rate.bus / rate.contenders));
      cycles += larger(on_bus, link_cycles(run, link, d));
    }
  return cycles;
}

// The engine's time for `steps` steps' commands in one direction, at the start or the end of the run. There the traffic
// is between the usual mix and a burst in that direction alone.
static double end_of_run_cycles(const RunRates *run, Direction direction, const Cluster *cluster, double steps) {
  const Pipeline *pipeline = &run->mean.pipeline;
  const Load *load = &run->mean.step.moved[direction];
  if (load->commands == 0) return 0;
  const double workers = (double)pipeline->plan->workers, usual = run->early.steady.data[direction];
  const Rate burst = burst_rate(pipeline, direction, workers, workers, load->commands * steps / cluster->workers);
  double in_burst[MOST_CHANNELS];
  pipeline_data(pipeline, &run->mean.step, (Rate[]){burst, burst}, in_burst);
  const double as_burst = larger(usual, in_burst[direction]);
  const double data = blended(run->mean.fitted->end_burst[direction], as_burst, usual);
  return steps * share_in_cluster(run, direction, cluster) * (load->setup + data) / pipeline->engine_channels;
}

// The engine's time for a step's commands in one direction.
static double engine_busy(const RunRates *run, Direction direction, const Cluster *cluster) {
  const double busy = run->mean.step.moved[direction].setup + run->early.steady.data[direction];
  return busy / run->mean.pipeline.engine_channels * share_in_cluster(run, direction, cluster);
}

// The first d gets of every worker come before any put, and as many steps' puts after every get.
static double engine_cycles(const RunRates *run, const WorkerPath *path, const Cluster *cluster) {
  const MeanWorker *mean = &run->mean;
  const StepTimes *times = &run->early.steady.times, *last = &path->last;
  const Load *gets = &mean->step.moved[DIRECTION_GET];
  const double depth = mean->pipeline.depth[DIRECTION_GET], span = mean->pipeline.span;
  const double first_gets = smaller(cluster->steps, cluster->workers * depth);
  const double last_puts = smaller(cluster->steps, cluster->workers * span * ceil(depth / span));
  const double lead_in = gets->commands > 0 ? gets->issue / larger(1, gets->commands) : pipeline_core(times);
  const double last_get = lead_in + end_of_run_cycles(run, DIRECTION_GET, cluster, first_gets) +
                          (cluster->steps - first_gets) * engine_busy(run, DIRECTION_GET, cluster) +
                          (cluster->steps - last_puts) * engine_busy(run, DIRECTION_PUT, cluster);
  const double by_puts = end_of_run_cycles(run, DIRECTION_PUT, cluster, last_puts);
  const double by_step =
      gets->commands > 0 ? last->latency[DIRECTION_GET] + last->compute + last->service[DIRECTION_PUT] : 0;
  return cluster->start + last_get + larger(by_puts, by_step) + last->latency[DIRECTION_PUT];
}

// The first cluster has the most tiles, and the last full one starts later.
double saturation_of_engine(const RunRates *run, const WorkerPath *path) {
  const Plan *plan = run->mean.pipeline.plan;
  if (run->mean.pipeline.engine_channels == 0) return 0;
  const Cluster first = cluster_at(plan, 0);
  const Cluster last_full = cluster_at(plan, MAX(0, plan->workers / plan->workers_per_cluster - 1));
  return larger(engine_cycles(run, path, &first), engine_cycles(run, path, &last_full));
}
