#include "models/steady_state.h"

#include "models/mixed_traffic.h"

#include <math.h>

enum { MOST_ROUNDS = 24 };
static const double SETTLED = 2e-3;       // the relative change at which the rounds stop
static const double SLOWEST_DECAY = 0.95; // limits an extrapolation

static void time_mean_step(const MeanWorker *mean, SteadyState *steady) {
  pipeline_data(&mean->pipeline, &mean->step, steady->rates, steady->data);
  pipeline_times_with(&mean->pipeline, &mean->step, steady->rates, steady->data, &steady->times);
  steady->period = pipeline_period(&mean->pipeline, &steady->times, &steady->pace);
}

static void apply_contention(const MeanWorker *mean, SteadyState *steady) {
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++)
    if (mean->step.moved[d].commands > 0)
      contention_update(mean->pipeline.plan, d, &steady->contention[d], &steady->rates[d]);
  time_mean_step(mean, steady);
}

// A worker with one channel, or one that waits for every command, never has a get and a put moving at once.
static bool opposes_itself(const Pipeline *pipeline) {
  return (!pipeline->one_channel || pipeline->engine_channels > 1) &&
         pipeline->depth[DIRECTION_GET] + pipeline->depth[DIRECTION_PUT] > 2;
}

// The most transfers that can move at once. A cluster that is not full finishes sooner, so its engine counts in
// proportion.
static double most_transfers(const Pipeline *pipeline, double workers) {
  if (pipeline->engine_channels == 0) return workers;
  return pipeline->engine_channels * larger(1, workers / (double)pipeline->plan->workers_per_cluster);
}

// A worker's commands move side by side while its engine has channels to spare.
static double own_transfers(const MeanWorker *mean, Direction direction, bool channels_to_spare) {
  const double channels = mean->pipeline.engine_channels;
  return channels > 0 && channels_to_spare ? clamped(mean->step.moved[direction].commands, 1, channels) : 1;
}

// Kept apart so that the common case stays small.
__attribute__((noinline)) static void find_mixed_contention(const MeanWorker *mean, double workers, double in_phase,
                                                            const double *busy, SteadyState *steady) {
  const Channels *channels = mean->pipeline.channels;
  const Phases phases = {workers, in_phase, mean->coupled ? mean->concurrency : 0, opposes_itself(&mean->pipeline)};
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    steady->rates[d] = mixed_traffic_rate(channels, d, &phases, busy);
    const double moving = smaller(1, busy[mean->pipeline.busiest[d]]);
    steady->contention[d] = (Contention){.workers = workers, .own = blended(moving, workers, in_phase)};
  }
  time_mean_step(mean, steady);
}

// Each worker moves data in a direction for the fraction `busy` of the time. A transfer always shares the bus with its
// own group, and by Little's law with that fraction of the other workers.
static void find_contention(const MeanWorker *mean, double workers, double in_phase, const double *busy,
                            SteadyState *steady) {
  const Pipeline *pipeline = &mean->pipeline;
  if (!pipeline->channels->plain) {
    find_mixed_contention(mean, workers, in_phase, busy, steady);
    return;
  }
  const double most = most_transfers(pipeline, workers),
               overlap = pipeline->engine_channels > 0 ? mean->fitted->channel_overlap : 1;
  const double opponents = !mean->coupled ? 0 : opposes_itself(pipeline) ? workers : workers - in_phase;
  const bool channels_to_spare = in_phase >= workers || steady->times.engine < steady->period;
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    const double certain = smaller(most, in_phase * own_transfers(mean, d, channels_to_spare)),
                 moving = workers * busy[d];
    Contention *traffic = &steady->contention[d];
    *traffic = (Contention){.workers = workers};
    traffic->own = clamped(moving + overlap * certain * larger(0, 1 - moving / most), certain, most);
    const double other = smaller(1, busy[1 - d]) * mean->concurrency, groups = opponents / in_phase;
    if (other * groups <= 0) continue;
    traffic->opposed = groups * other / larger(1, 1 + (groups - 1) * other);
    traffic->opposite = opponents * other / traffic->opposed;
  }
  apply_contention(mean, steady);
}

// Solves busy = data time / period by fixed-point iteration, starting from lockstep. Near saturation it converges
// slowly but geometrically, so every other round extrapolates to the sum of the series.
void steady_state_solve(const MeanWorker *mean, double workers, double in_phase, SteadyState *steady) {
  const Pipeline *pipeline = &mean->pipeline;
  const int count = pipeline->channels->count;
  double busy[MOST_CHANNELS], previous = 0;
  busy[DIRECTION_GET] = busy[DIRECTION_PUT] = 0;
  for (int c = DIRECTIONS; c < count; c++) busy[c] = 0;
  steady->rates[DIRECTION_GET] = steady->rates[DIRECTION_PUT] = (Rate){0};
  find_contention(mean, workers, workers, busy, steady);
  const bool opposed = mean->coupled && opposes_itself(pipeline) && mean->concurrency > 0;
  if (in_phase >= workers && !opposed && pipeline->engine_channels == 0) return;
  for (int round = 0; round < MOST_ROUNDS && steady->period > 0; round++) {
    double change[MOST_CHANNELS], size = 0, total = 0;
    for (int c = 0; c < count; c++) {
      change[c] = steady->data[c] / steady->period - busy[c];
      size += fabs(change[c]);
      total += busy[c];
    }
    if (round > 0 && size <= SETTLED * total) return;
    const double decay = round > 0 && round % 2 == 0 && size < previous ? smaller(size / previous, SLOWEST_DECAY) : 0;
    for (int c = 0; c < count; c++) busy[c] = larger(busy[c] / 4, busy[c] + change[c] / (1 - decay));
    previous = size;
    find_contention(mean, workers, in_phase, busy, steady);
  }
}

void steady_state_blend(const MeanWorker *mean, const SteadyState *out_of_phase, double lockstep_weight,
                        SteadyState *steady) {
  for (int d = 0; d < DIRECTIONS; d++) {
    Rate *rate = &steady->rates[d];
    rate->contenders = blended(lockstep_weight, rate->contenders, out_of_phase->rates[d].contenders);
    rate->bus = blended(lockstep_weight, rate->bus, out_of_phase->rates[d].bus);
    rate->link = blended(lockstep_weight, rate->link, out_of_phase->rates[d].link);
    if (!mean->pipeline.channels->plain) mixed_traffic_blend(lockstep_weight, &out_of_phase->rates[d].mix, &rate->mix);
  }
  time_mean_step(mean, steady);
}
