#include "models/steady.h"

#include <math.h>

enum { MOST_ROUNDS = 24 };
static const double SETTLED = 2e-3;       // the relative change at which the rounds stop
static const double SLOWEST_DECAY = 0.95; // limits an extrapolation

static void time_mean_step(const Crowd *crowd, Steady *steady) {
  pipeline_times(&crowd->pipeline, &crowd->mean, steady->rates, &steady->times);
  steady->period = pipeline_period(&crowd->pipeline, &steady->times, &steady->pace);
}

static void apply_contention(const Crowd *crowd, Steady *steady) {
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++)
    if (crowd->mean.moved[d].commands > 0)
      steady->rates[d] = contention_rate(crowd->pipeline.plan, d, &steady->contention[d]);
  time_mean_step(crowd, steady);
}

// A worker with one channel, or one that waits for every command, never has a get and a put moving at once.
static bool opposes_itself(const Pipeline *pipeline) {
  return (!pipeline->one_channel || pipeline->engine_channels > 1) &&
         pipeline->depth[DIRECTION_GET] + pipeline->depth[DIRECTION_PUT] > 2;
}

// A cluster that is not full finishes sooner, so its engine counts in proportion.
static double most_transfers(const Pipeline *pipeline, double workers) {
  if (pipeline->engine_channels == 0) return workers;
  return pipeline->engine_channels * larger(1, workers / (double)pipeline->plan->workers_per_cluster);
}

// A worker's commands move side by side while its engine has channels to spare.
static double own_transfers(const Crowd *crowd, Direction direction, bool channels_to_spare) {
  const double channels = crowd->pipeline.engine_channels;
  return channels > 0 && channels_to_spare ? clamped(crowd->mean.moved[direction].commands, 1, channels) : 1;
}

// Each worker moves data in a direction for the fraction `busy` of the time. A transfer meets its own pack for
// certain and, by Little's law, that fraction of the others.
static void meet(const Crowd *crowd, double workers, double pack, const double *busy, Steady *steady) {
  const Pipeline *pipeline = &crowd->pipeline;
  const double most = most_transfers(pipeline, workers),
               chance = pipeline->engine_channels > 0 ? crowd->fitted->channel_overlap : 1;
  const double opponents = !crowd->coupled ? 0 : opposes_itself(pipeline) ? workers : workers - pack;
  const bool channels_to_spare = pack >= workers || steady->times.engine < steady->period;
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    const double certain = smaller(most, pack * own_transfers(crowd, d, channels_to_spare)), moving = workers * busy[d];
    Contention *met = &steady->contention[d];
    *met = (Contention){.workers = workers};
    met->own = clamped(moving + chance * certain * larger(0, 1 - moving / most), certain, most);
    const double other = smaller(1, busy[1 - d]) * crowd->meeting, packs = opponents / pack;
    if (other * packs <= 0) continue;
    met->opposed = packs * other / larger(1, 1 + (packs - 1) * other);
    met->opposite = opponents * other / met->opposed;
  }
  apply_contention(crowd, steady);
}

// Solves busy = data time / period, starting from lockstep. Near saturation that converges slowly but
// geometrically, so every other round jumps to the sum of the series.
void steady_settle(const Crowd *crowd, double workers, double pack, Steady *steady) {
  const Pipeline *pipeline = &crowd->pipeline;
  double busy[DIRECTIONS] = {0, 0}, previous = 0;
  steady->rates[DIRECTION_GET] = steady->rates[DIRECTION_PUT] = (Rate){0};
  meet(crowd, workers, workers, busy, steady);
  const bool opposed = crowd->coupled && opposes_itself(pipeline) && crowd->meeting > 0;
  if (pack >= workers && !opposed && pipeline->engine_channels == 0) return;
  for (int round = 0; round < MOST_ROUNDS && steady->period > 0; round++) {
    double change[DIRECTIONS];
    for (int d = 0; d < DIRECTIONS; d++) change[d] = steady->times.data[d] / steady->period - busy[d];
    const double size = fabs(change[DIRECTION_GET]) + fabs(change[DIRECTION_PUT]);
    if (round > 0 && size <= SETTLED * (busy[DIRECTION_GET] + busy[DIRECTION_PUT])) return;
    const double decay = round > 0 && round % 2 == 0 && size < previous ? smaller(size / previous, SLOWEST_DECAY) : 0;
    for (int d = 0; d < DIRECTIONS; d++) busy[d] = larger(busy[d] / 4, busy[d] + change[d] / (1 - decay));
    previous = size;
    meet(crowd, workers, pack, busy, steady);
  }
}

void steady_blend(const Crowd *crowd, const Steady *apart, double cohesion, Steady *steady) {
  for (int d = 0; d < DIRECTIONS; d++) {
    Rate *rate = &steady->rates[d];
    rate->contenders = blended(cohesion, rate->contenders, apart->rates[d].contenders);
    rate->bus = blended(cohesion, rate->bus, apart->rates[d].bus);
    rate->link = blended(cohesion, rate->link, apart->rates[d].link);
  }
  time_mean_step(crowd, steady);
}
