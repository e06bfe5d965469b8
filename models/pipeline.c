#include "models/pipeline.h"

#include "models/group_step.h"
#include "models/side_channels.h"

#include <math.h>

Pipeline pipeline_of(const Channels *channels) {
  const Plan *plan = channels->plan;
  const Dma *dma = &plan->scenario->platform.dma;
  const int64_t usable_channels = dma_usable_channels(dma);
  return (Pipeline){.plan = plan,
                    .channels = channels,
                    .busiest = {DIRECTION_GET, DIRECTION_PUT},
                    .span = (double)plan->steps_per_tile,
                    .depth = {(double)channels->depth[DIRECTION_GET], (double)channels->depth[DIRECTION_PUT]},
                    .one_channel = contention_one_channel(plan) || dma->queue == 1,
                    .compute_factor = 1,
                    .engine_channels = (double)usable_channels,
                    .queue = (double)dma->queue};
}

// A shared engine serves its queue in rounds of one command for each channel.
static void share_engine(const Pipeline *pipeline, const Demand *demand, const Rate *rates, StepTimes *times) {
  const double channels = pipeline->engine_channels;
  for (int d = 0; d < DIRECTIONS; d++) {
    const double commands = larger(1, demand->awaited[d].commands);
    const double rounds = larger(ceil(commands / channels), (commands + rates[d].queued) / channels);
    const double longest = demand->awaited[d].longest_setup + times->data[d] / larger(1, demand->moved[d].commands);
    const double in_rounds = (times->busy[d] - times->trailing[d]) * rounds / commands;
    times->service[d] =
        pipeline_service(&demand->awaited[d], demand->awaited[d].commands > 1 ? larger(in_rounds, longest) : in_rounds);
    times->trailing[d] = 0;
    times->busy[d] /= channels;
    times->engine += times->busy[d] * rates[d].cluster_workers;
  }
}

// A step's puts and the next gets are issued in a row, and the core waits until the queue can hold the last of them.
static void block_on_queue(const Pipeline *pipeline, const Demand *demand, StepTimes *times) {
  const double gets = demand->moved[DIRECTION_GET].commands, puts = demand->moved[DIRECTION_PUT].commands;
  const double excess = gets + puts - pipeline->queue;
  if (excess <= 0) return;
  const double by_puts = puts > 0 ? times->busy[DIRECTION_PUT] * smaller(1, excess / puts) : 0;
  const double by_gets = gets > pipeline->queue ? times->busy[DIRECTION_GET] * (1 - pipeline->queue / gets) : 0;
  times->issue[DIRECTION_PUT] = larger(times->issue[DIRECTION_PUT], by_puts - (pipeline->one_channel ? 0 : by_gets));
  times->issue[DIRECTION_GET] = larger(times->issue[DIRECTION_GET], by_gets);
}

// A slot of pinned memory is in use while the host or the channel works on it. For a put it stays in use until the put
// has completed.
static double staging_spacing(const Pipeline *pipeline, const Load *load, const StepTimes *times, Direction direction) {
  const double slots = (double)pipeline->plan->scenario->platform.host.staging.slots;
  const double moving = times->busy[direction] * load->staged_share + (direction == DIRECTION_PUT ? load->latency : 0);
  return larger(load->staging, (load->staging + moving) / slots);
}

// The data of the awaited commands on the worker's own channel, where all its commands' take `data`.
static double awaited_data(const Pipeline *pipeline, const Demand *demand, const Rate *rate, Direction direction,
                           double data) {
  const double awaited = rate_data_cycles(rate, &demand->awaited[direction]);
  return pipeline->channels->plain || data == 0 ? awaited
                                                : data * awaited / rate_data_cycles(rate, &demand->moved[direction]);
}

void pipeline_times_with(const Pipeline *pipeline, const Demand *demand, const Rate rates[DIRECTIONS],
                         const double *data, StepTimes *times) {
  times->compute = demand->compute * pipeline->compute_factor;
  times->engine = 0;
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    const Load *load = &demand->moved[d], *awaited = &demand->awaited[d];
    times->issue[d] = load->issue;
    times->data[d] = data[d];
    times->beside[d] = 0;
    times->busy[d] = load->setup + times->data[d];
    const bool all_awaited = awaited->commands == load->commands;
    const double until_awaited =
        all_awaited ? times->busy[d] : awaited->setup + awaited_data(pipeline, demand, &rates[d], d, data[d]);
    times->service[d] = pipeline_service(awaited, until_awaited);
    times->trailing[d] = times->busy[d] - until_awaited;
    times->latency[d] = awaited->latency;
    times->staging[d] = load->staging;
    times->spacing[d] = load->staging > 0 ? staging_spacing(pipeline, load, times, d) : 0;
  }
  if (pipeline->engine_channels > 0)
    share_engine(pipeline, demand, rates, times);
  else if (pipeline->queue > 0)
    block_on_queue(pipeline, demand, times);
  if (!pipeline->channels->plain) side_channels_add(pipeline, demand, data, times);
  if (pipeline->takes_early) {
    times->compute -= demand->sharing;
    times->issue[DIRECTION_GET] += demand->sharing;
    times->service[DIRECTION_GET] += demand->sharing;
  }
}

void pipeline_times(const Pipeline *pipeline, const Demand *demand, const Rate rates[DIRECTIONS], StepTimes *times) {
  double data[MOST_CHANNELS];
  if (rates[DIRECTION_GET].mix.by_step || rates[DIRECTION_PUT].mix.by_step)
    group_step_data(pipeline, demand, rates, data);
  else
    pipeline_data(pipeline, demand, rates, data);
  pipeline_times_with(pipeline, demand, rates, data, times);
}

void pipeline_add_times(StepTimes *sum, const StepTimes *times, double weight) {
  sum->compute += weight * times->compute;
  sum->engine += weight * times->engine;
  for (int d = 0; d < DIRECTIONS; d++) {
    sum->issue[d] += weight * times->issue[d];
    sum->busy[d] += weight * times->busy[d];
    sum->data[d] += weight * times->data[d];
    sum->service[d] += weight * times->service[d];
    sum->trailing[d] += weight * times->trailing[d];
    sum->latency[d] += weight * times->latency[d];
    sum->beside[d] += weight * times->beside[d];
    sum->staging[d] += weight * times->staging[d];
    sum->spacing[d] += weight * times->spacing[d];
  }
}

// For how long a step's commands in that direction keep the core from computing.
static double core_blocked(const Pipeline *pipeline, const StepTimes *times, Direction direction) {
  if (pipeline->depth[direction] > 1) return times->issue[direction];
  return larger(times->issue[direction], pipeline_in_flight(times, direction));
}

double pipeline_round_trip(const Pipeline *pipeline, const StepTimes *times, Direction direction) {
  const double own = times->compute + pipeline_in_flight(times, direction);
  if (direction == DIRECTION_PUT) {
    // Only the gets of a tile's later steps fall between its first computation and its puts.
    const double later = pipeline->depth[DIRECTION_PUT] > 1 ? 1 - 1 / pipeline->span : 1;
    return own + core_blocked(pipeline, times, DIRECTION_GET) * later;
  }
  // On a channel of the worker's own, the gets queue behind the puts that were issued just before.
  const bool behind_puts = pipeline->one_channel && pipeline->engine_channels == 0;
  const double queued = behind_puts ? times->service[DIRECTION_PUT] - times->issue[DIRECTION_GET] : 0;
  return own + larger(core_blocked(pipeline, times, DIRECTION_PUT), queued);
}

static Pace busiest_part(const Pipeline *pipeline, const StepTimes *times, double busiest) {
  const double gets = times->busy[DIRECTION_GET], puts = times->busy[DIRECTION_PUT];
  if (busiest == pipeline_core(times)) return PACE_CORE;
  if (busiest == larger(times->spacing[DIRECTION_GET], times->spacing[DIRECTION_PUT])) return PACE_HOST;
  if (times->engine > 0 || (pipeline->one_channel && gets > 0 && puts > 0)) return PACE_CHANNEL;
  return gets >= puts ? PACE_GETS : PACE_PUTS;
}

double pipeline_period(const Pipeline *pipeline, const StepTimes *times, Pace *pace) {
  const double busiest = larger(pipeline_busiest(pipeline, times), times->engine);
  const double trip = larger(pipeline_round_trip(pipeline, times, DIRECTION_GET) / pipeline->depth[DIRECTION_GET],
                             pipeline_round_trip(pipeline, times, DIRECTION_PUT) / pipeline->depth[DIRECTION_PUT]);
  if (pace != NULL) *pace = trip > busiest ? PACE_ROUND_TRIP : busiest_part(pipeline, times, busiest);
  return larger(busiest, trip);
}
