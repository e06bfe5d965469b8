#include "models/saturation.h"

#include "models/burst.h"

#include <math.h>

// The workers of one cluster.
typedef struct {
  double workers, start;
  double steps, extra_steps; // of them all, and of the last tiles that only some of them have
} Cluster;

static Cluster cluster_at(const Plan *plan, int64_t cluster) {
  const int64_t leader = cluster * plan->workers_per_cluster;
  const int64_t end = MIN(plan->workers, leader + plan->workers_per_cluster);
  const Share first = plan_share(plan, leader), last = plan_share(plan, end - 1);
  Cluster found = {.workers = (double)(end - leader), .start = first.start_cycles};
  found.steps = first.stride > 1 ? (double)plan->steps * found.workers / (double)plan->workers
                                 : (double)(last.first + last.steps - first.first);
  if (first.tiles > last.tiles)
    found.extra_steps = (double)((plan->tiles % plan->workers - leader) * plan->steps_per_tile);
  return found;
}

// The bus carries everything at its throughput under the expected contention. A bus that is never idle builds up more
// than that, so where full contention gives more throughput, that is taken.
static double bus_cycles(const Forecast *forecast, Direction direction) {
  const Plan *plan = forecast->crowd.pipeline.plan;
  const Platform *platform = &plan->scenario->platform;
  const Load *mean = &forecast->crowd.mean.moved[direction];
  const Rate *met = &forecast->early.steady.rates[direction];
  const double most = contention_most_contenders(plan),
               full = cost_per_bus_byte(platform, direction, most, false) / most;
  const double per_byte =
      platform->bus.duplex == DUPLEX_HALF ? cost_per_bus_byte(platform, direction, met->contenders, false) : met->bus;
  const double expected = per_byte / met->contenders;
  return (double)plan->steps * larger(mean->bus_least, mean->bus_bytes * smaller(expected, full));
}

// The first cluster has the most tiles.
static double link_cycles(const Forecast *forecast, Direction direction) {
  const Plan *plan = forecast->crowd.pipeline.plan;
  const double per_byte = plan->scenario->platform.cluster.link_per_byte;
  return per_byte > 0 ? cluster_at(plan, 0).steps * forecast->crowd.mean.moved[direction].bytes * per_byte : 0;
}

static double first_setup(const Load *load) {
  return load->commands > 0 ? (load->issue + load->setup) / load->commands : 0;
}

// When the first worker, alone on the bus, can begin to move data that way.
static double first_byte(const Forecast *forecast, Direction direction) {
  const Crowd *crowd = &forecast->crowd;
  const Plan *plan = crowd->pipeline.plan;
  const Load *gets = &forecast->first.moved[DIRECTION_GET];
  const double start = cost_start(plan->scenario, 0) + gets->staging;
  if (direction == DIRECTION_GET) return start + first_setup(gets);
  const double first_tile =
      smaller(forecast->first.compute, crowd->mean.compute) * (double)plan->steps / (double)plan->tiles;
  const double side_by_side = clamped(gets->commands, 1, crowd->pipeline.engine_channels);
  const Rate alone = contention_rate(plan, DIRECTION_GET, &(Contention){.workers = 1, .own = side_by_side});
  return start + (gets->setup + rate_data_cycles(&alone, gets)) / side_by_side + gets->latency + first_tile +
         first_setup(&crowd->mean.moved[DIRECTION_PUT]);
}

double saturation_of_bus(const Forecast *forecast, const WorkerRun *run) {
  const Crowd *crowd = &forecast->crowd;
  const Plan *plan = crowd->pipeline.plan;
  if (plan->workers == 1 && !crowd->coupled && crowd->pipeline.engine_channels <= 1) return 0;
  const double after[DIRECTIONS] = {run->last.latency[DIRECTION_GET] + run->last.compute + run->finish - run->last_end,
                                    run->last.latency[DIRECTION_PUT] + run->last.staging[DIRECTION_PUT]};
  double longest = 0, both = 0;
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    if (plan->moved_bytes[d] == 0) continue;
    const double on_bus = bus_cycles(forecast, d);
    longest = larger(longest, first_byte(forecast, d) + larger(on_bus, link_cycles(forecast, d)) + after[d]);
    both += on_bus;
  }
  if (!crowd->coupled || plan->scenario->platform.bus.duplex != DUPLEX_HALF) return longest;
  return larger(longest, first_byte(forecast, DIRECTION_GET) + both + after[DIRECTION_PUT]);
}

double saturation_longest_delay(const Forecast *forecast) {
  const Plan *plan = forecast->crowd.pipeline.plan;
  double cycles = 0;
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    const Load *mean = &forecast->crowd.mean.moved[d];
    const Rate *met = &forecast->early.steady.rates[d];
    if (plan->moved_bytes[d] == 0) continue;
    const double on_bus =
        larger(bus_cycles(forecast, d), (double)plan->steps * mean->bus_bytes * met->bus / met->contenders);
    cycles += larger(on_bus, link_cycles(forecast, d));
  }
  return cycles;
}

// The engine's time for `steps` steps' commands in one direction at an end of the run, when they turn from meeting
// the usual traffic to meeting only each other.
static double end_of_run_cycles(const Forecast *forecast, Direction direction, const Cluster *cluster, double steps) {
  const Pipeline *pipeline = &forecast->crowd.pipeline;
  const Load *load = &forecast->crowd.mean.moved[direction];
  if (load->commands == 0) return 0;
  const double workers = (double)pipeline->plan->workers, usual = forecast->early.steady.times.data[direction];
  const Rate burst = burst_rate(pipeline, direction, workers, workers, load->commands * steps / cluster->workers);
  return steps *
         (load->setup +
          blended(forecast->crowd.fitted->end_burst[direction], larger(usual, rate_data_cycles(&burst, load)), usual)) /
         pipeline->engine_channels;
}

// The first d gets of every worker come before any put, and as many steps' puts after every get.
static double engine_cycles(const Forecast *forecast, const WorkerRun *run, const Cluster *cluster) {
  const Crowd *crowd = &forecast->crowd;
  const StepTimes *times = &forecast->early.steady.times, *last = &run->last;
  const Load *gets = &crowd->mean.moved[DIRECTION_GET];
  const double depth = crowd->pipeline.depth[DIRECTION_GET], span = (double)crowd->pipeline.plan->steps_per_tile;
  const double first_gets = smaller(cluster->steps, cluster->workers * depth);
  const double last_puts = smaller(cluster->steps, cluster->workers * span * ceil(depth / span));
  const double lead_in = gets->commands > 0 ? gets->issue / larger(1, gets->commands) : pipeline_core(times);
  const double last_get = lead_in + end_of_run_cycles(forecast, DIRECTION_GET, cluster, first_gets) +
                          (cluster->steps - first_gets) * times->busy[DIRECTION_GET] +
                          (cluster->steps - last_puts) * times->busy[DIRECTION_PUT];
  const double by_puts = end_of_run_cycles(forecast, DIRECTION_PUT, cluster, last_puts);
  const double by_step =
      gets->commands > 0 ? last->latency[DIRECTION_GET] + last->compute + last->service[DIRECTION_PUT] : 0;
  double cycles = last_get + larger(by_puts, by_step);
  // The few workers that have one tile more may not keep the engine busy.
  if (cluster->extra_steps > 0 && span > depth) {
    const double common =
        (cluster->steps - cluster->extra_steps) * (times->busy[DIRECTION_GET] + times->busy[DIRECTION_PUT]);
    cycles = larger(cycles, common + (span - depth) * forecast->late.steady.period + by_step);
  }
  return cluster->start + cycles + last->latency[DIRECTION_PUT];
}

// The first cluster has the most tiles, and the last full one starts later.
double saturation_of_engine(const Forecast *forecast, const WorkerRun *run) {
  const Plan *plan = forecast->crowd.pipeline.plan;
  if (forecast->crowd.pipeline.engine_channels == 0) return 0;
  const Cluster first = cluster_at(plan, 0);
  const Cluster last_full = cluster_at(plan, MAX(0, plan->workers / plan->workers_per_cluster - 1));
  return larger(engine_cycles(forecast, run, &first), engine_cycles(forecast, run, &last_full));
}
