#include "models/saturation.h"

#include "models/burst.h"

#include <math.h>

// The workers of one cluster.
typedef struct {
  double workers, start;
  double steps; // of them all
} Cluster;

static Cluster cluster_at(const Plan *plan, int64_t cluster) {
  const int64_t leader = cluster * plan->workers_per_cluster;
  const int64_t end = MIN(plan->workers, leader + plan->workers_per_cluster);
  const Share first = plan_share(plan, leader), last = plan_share(plan, end - 1);
  Cluster found = {.workers = (double)(end - leader), .start = first.start_cycles};
  found.steps = first.stride > 1 ? (double)plan->steps * found.workers / (double)plan->workers
                                 : (double)(last.first + last.steps - first.first);
  return found;
}

// All steps' data in one direction, one transfer after another at `per_byte`.
static double all_steps_on_bus(const RunRates *run, Direction direction, double per_byte) {
  const Load *load = &run->mean.step.moved[direction];
  const LinkUse bus = {load->bus_bytes, per_byte, load->bus_least, 1};
  return (double)run->mean.pipeline.plan->steps * transfer_data_cycles(0, &bus, 1);
}

// The time in which the bus carries all of a direction's data, at its throughput under the expected contention.
// Transfers pile up on a saturated bus, so the throughput under full contention is used if it is higher.
static double bus_cycles(const RunRates *run, Direction direction) {
  const Plan *plan = run->mean.pipeline.plan;
  const Platform *platform = &plan->scenario->platform;
  const Rate *rate = &run->early.steady.rates[direction];
  const double most = contention_most_contenders(plan);
  const double full = cost_per_bus_byte(platform, direction, most, false) / most;
  const double per_byte =
      platform->bus.duplex == DUPLEX_HALF ? cost_per_bus_byte(platform, direction, rate->contenders, false) : rate->bus;
  return all_steps_on_bus(run, direction, smaller(per_byte / rate->contenders, full));
}

// The first cluster has the most tiles.
static double link_cycles(const RunRates *run, Direction direction) {
  const Plan *plan = run->mean.pipeline.plan;
  const double per_byte = plan->scenario->platform.cluster.link_per_byte;
  return per_byte > 0 ? cluster_at(plan, 0).steps * run->mean.step.moved[direction].bytes * per_byte : 0;
}

static double first_setup(const Load *load) {
  return load->commands > 0 ? (load->issue + load->setup) / load->commands : 0;
}

// When the first worker, alone on the bus, can begin to move data that way.
static double first_byte(const RunRates *run, Direction direction) {
  const MeanWorker *mean = &run->mean;
  const Plan *plan = mean->pipeline.plan;
  const Load *gets = &run->first.moved[DIRECTION_GET];
  const double start = cost_start(plan->scenario, 0) + gets->staging;
  if (direction == DIRECTION_GET) return start + first_setup(gets);
  const double first_tile = smaller(run->first.compute, mean->step.compute) * (double)plan->steps / (double)plan->tiles;
  const double side_by_side = clamped(gets->commands, 1, mean->pipeline.engine_channels);
  const Rate alone = contention_rate(plan, DIRECTION_GET, &(Contention){.workers = 1, .own = side_by_side});
  return start + (gets->setup + rate_data_cycles(&alone, gets)) / side_by_side + gets->latency + first_tile +
         first_setup(&mean->step.moved[DIRECTION_PUT]);
}

double saturation_of_bus(const RunRates *run, const WorkerPath *path) {
  const MeanWorker *mean = &run->mean;
  const Plan *plan = mean->pipeline.plan;
  if (plan->workers == 1 && !mean->coupled && mean->pipeline.engine_channels <= 1) return 0;
  const double after[DIRECTIONS] = {path->last.latency[DIRECTION_GET] + path->last.compute + path->finish -
                                        path->last_end,
                                    path->last.latency[DIRECTION_PUT] + path->last.staging[DIRECTION_PUT]};
  double longest = 0, both = 0;
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    if (plan->moved_bytes[d] == 0) continue;
    const double on_bus = bus_cycles(run, d);
    longest = larger(longest, first_byte(run, d) + larger(on_bus, link_cycles(run, d)) + after[d]);
    both += on_bus;
  }
  if (!mean->coupled || plan->scenario->platform.bus.duplex != DUPLEX_HALF) return longest;
  return larger(longest, first_byte(run, DIRECTION_GET) + both + after[DIRECTION_PUT]);
}

double saturation_longest_delay(const RunRates *run) {
  const Plan *plan = run->mean.pipeline.plan;
  double cycles = 0;
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    if (plan->moved_bytes[d] == 0) continue;
    const Rate *rate = &run->early.steady.rates[d];
    const double on_bus = larger(bus_cycles(run, d), all_steps_on_bus(run, d, rate->bus / rate->contenders));
    cycles += larger(on_bus, link_cycles(run, d));
  }
  return cycles;
}

// The engine's time for `steps` steps' commands in one direction, at the start or the end of the run. There the traffic
// is between the usual mix and a burst in that direction alone.
static double end_of_run_cycles(const RunRates *run, Direction direction, const Cluster *cluster, double steps) {
  const Pipeline *pipeline = &run->mean.pipeline;
  const Load *load = &run->mean.step.moved[direction];
  if (load->commands == 0) return 0;
  const double workers = (double)pipeline->plan->workers, usual = run->early.steady.times.data[direction];
  const Rate burst = burst_rate(pipeline, direction, workers, workers, load->commands * steps / cluster->workers);
  const double as_burst = larger(usual, rate_data_cycles(&burst, load));
  const double data = blended(run->mean.fitted->end_burst[direction], as_burst, usual);
  return steps * (load->setup + data) / pipeline->engine_channels;
}

// The first d gets of every worker come before any put, and as many steps' puts after every get.
static double engine_cycles(const RunRates *run, const WorkerPath *path, const Cluster *cluster) {
  const MeanWorker *mean = &run->mean;
  const StepTimes *times = &run->early.steady.times, *last = &path->last;
  const Load *gets = &mean->step.moved[DIRECTION_GET];
  const double depth = mean->pipeline.depth[DIRECTION_GET], span = (double)mean->pipeline.plan->steps_per_tile;
  const double first_gets = smaller(cluster->steps, cluster->workers * depth);
  const double last_puts = smaller(cluster->steps, cluster->workers * span * ceil(depth / span));
  const double lead_in = gets->commands > 0 ? gets->issue / larger(1, gets->commands) : pipeline_core(times);
  const double last_get = lead_in + end_of_run_cycles(run, DIRECTION_GET, cluster, first_gets) +
                          (cluster->steps - first_gets) * times->busy[DIRECTION_GET] +
                          (cluster->steps - last_puts) * times->busy[DIRECTION_PUT];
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
