#include "models/burst.h"

#include "models/mixed_traffic.h"

#include <math.h>

Rate burst_rate(const Pipeline *pipeline, Direction direction, double workers, double running, double commands) {
  const Plan *plan = pipeline->plan;
  const double channels = pipeline->engine_channels;
  if (!pipeline->channels->plain) return mixed_traffic_burst(pipeline->channels, direction, workers, running);
  if (channels == 0)
    return contention_rate(plan, direction, &(Contention){.workers = larger(workers, running), .own = workers});
  const double per_cluster = (double)plan->workers_per_cluster, full_clusters = floor(workers / per_cluster);
  const double moving = full_clusters * smaller(channels, per_cluster * commands) +
                        smaller(channels, (workers - full_clusters * per_cluster) * commands);
  return contention_rate(plan, direction, &(Contention){.workers = workers, .own = larger(1, moving)});
}

double burst_size(const Pipeline *pipeline, Direction direction, const Load *load, double work) {
  if (work == 1 || load->bus_least == 0) return work;
  const double workers = (double)pipeline->plan->workers;
  const Rate rate = burst_rate(pipeline, direction, workers, workers, load->commands);
  const Load other = load_scaled(load, 1, work);
  return rate_data_cycles(&rate, &other) / rate_data_cycles(&rate, load);
}

static double longest_data(const Burst *burst, const Rate *rate) {
  const Channels *channels = burst->pipeline->channels;
  double data[MOST_CHANNELS], longest = 0;
  mixed_traffic_data(channels, burst->step, (Rate[]){*rate, *rate}, data);
  for (int c = 0; c < channels->count; c++)
    if (channels->at[c].direction == burst->direction) longest = larger(longest, data[c]);
  return longest * burst->times;
}

// How long each of so many workers' transfers occupies the shared resource: the bus, or else their DMA engine.
static double shared_cycles(const Burst *burst, double workers) {
  const Pipeline *pipeline = burst->pipeline;
  const Load *load = burst->ours;
  const Rate rate = burst_rate(pipeline, burst->direction, workers, (double)pipeline->plan->workers, load->commands);
  const double data = pipeline->channels->plain ? rate_data_cycles(&rate, load) : longest_data(burst, &rate);
  if (pipeline->engine_channels == 0) return data;
  return (load->setup + data) * larger(1 / larger(1, load->commands), rate.cluster_workers / pipeline->engine_channels);
}

// The transfers in progress when ours begins, if the bus has been busy for `ahead` cycles: all that have arrived since,
// less those served.
static double backlog(const Burst *burst, double ahead) {
  double arrived = 0, at_once = 0, earlier = 0;
  for (const Arrivals *group = burst->groups; group < burst->groups + burst->group_count; group++) {
    if (group->most_ahead < 0 || group->most_ahead > ahead) continue;
    arrived += group->workers * group->size;
    at_once += group->workers * smaller(1, group->size);
    if (group->most_ahead > 0) earlier += group->workers / (group->most_ahead > group->least_ahead ? 2 : 1);
  }
  earlier = larger(1, earlier);
  const double served = ahead > 0 ? ahead * earlier / shared_cycles(burst, earlier) : 0;
  return smaller(at_once, arrived - served);
}

// The transfers that begin after ours, taken to arrive evenly from `first` to `last` cycles later.
typedef struct {
  double workers, first, last;
} LateArrivals;

// The time of our transfer relative to `alone`, if it starts among `before` transfers and the late arrivals then join
// them. While they arrive, the service that ours has had grows as the logarithm of their number.
static double slowdown(double alone, double before, const LateArrivals *late) {
  double left = alone - late->first / before;
  if (late->workers == 0 || left <= 0) return before;
  const double spacing = (late->last - late->first) / late->workers, served = spacing * log1p(late->workers / before);
  if (left < served) return (late->first + spacing * before * expm1(left / spacing)) / alone;
  return (late->last + (left - served) * (before + late->workers)) / alone;
}

double burst_workers(const Burst *burst) {
  if (burst->group_count == 1 && burst->groups->most_ahead == 0) return burst->groups->workers;
  const double all = (double)burst->pipeline->plan->workers, longest = shared_cycles(burst, all);
  if (longest <= 0) return 1;
  double before = 1, tried = -1;
  LateArrivals late = {.first = INFINITY};
  for (const Arrivals *group = burst->groups; group < burst->groups + burst->group_count; group++) {
    if (group->most_ahead < 0 && -group->most_ahead < longest) {
      late.workers += group->workers * smaller(1, group->size);
      late.first = smaller(late.first, -group->most_ahead);
      late.last = larger(late.last, -group->least_ahead);
    } else if (group->most_ahead >= 0 && group->most_ahead != tried &&
               group->least_ahead < longest * larger(1, group->size)) {
      tried = group->most_ahead;
      before = larger(before, backlog(burst, tried));
    }
  }
  return slowdown(longest / all, before, &late);
}
