#include "models/group_step.h"

#include "models/mixed_traffic.h"
#include "models/side_channels.h"

#include <math.h>

enum { MOST_ROUNDS = 8 };
static const double SETTLED = 1e-2; // the change in a channel's busy fraction at which the rounds stop

// The time from one such step to the next, roughly.
static double period_of(const Pipeline *pipeline, const Demand *demand, const double *data) {
  const Channels *channels = pipeline->channels;
  double busy[DIRECTIONS] = {0, 0};
  for (int c = 0; c < channels->count; c++)
    busy[channels->at[c].direction] = larger(busy[channels->at[c].direction], side_channels_busy(demand, c, data[c]));
  const double puts = busy[DIRECTION_PUT] / pipeline->span;
  const double blocked = pipeline->depth[DIRECTION_PUT] == 1 ? puts : 0;
  const double trip = (demand->compute + busy[DIRECTION_GET] + blocked) / pipeline->depth[DIRECTION_GET];
  return larger(larger(demand->compute + blocked, trip),
                pipeline->one_channel ? busy[DIRECTION_GET] + puts : larger(busy[DIRECTION_GET], puts));
}

// Adds the workers that are in step but out of phase, each for the fraction of the period in which it moves data.
static void add_in_step(const Channels *channels, const Demand *demand, const double *busy, const Rate *given,
                        Rate *rates) {
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++)
    for (Home link = 0; link < (Home)LINKS; link++)
      rates[d].mix.background[link].own =
          given[d].mix.background[link].own +
          given[d].mix.in_step * mixed_traffic_others(channels, demand, link, d, &given[d].mix, busy);
}

// Starts from transfers that all overlap. Returns the period.
static double settle(const Pipeline *pipeline, const Demand *demand, const Rate *given, Rate *rates, double *data) {
  const Channels *channels = pipeline->channels;
  const bool drifted = given[DIRECTION_GET].mix.in_step + given[DIRECTION_PUT].mix.in_step > 0;
  double busy[MOST_CHANNELS];
  for (int c = 0; c < channels->count; c++) busy[c] = demand->moved[c].commands > 0;
  for (int round = 0;; round++) {
    if (drifted) add_in_step(channels, demand, busy, given, rates);
    mixed_traffic_data(channels, demand, rates, data);
    const double period = period_of(pipeline, demand, data);
    double change = 0;
    for (int c = 0; c < channels->count && period > 0; c++) {
      const double now = smaller(1, data[c] / period);
      change = larger(change, fabs(now - busy[c]));
      busy[c] = now;
    }
    if (!drifted || change < SETTLED || round == MOST_ROUNDS) return period;
  }
}

// Where the gets set the pace, the busiest channel begins its next one as soon as a step's data have arrived. The
// others have to wait for a buffer, until that step has been computed. This is by how long their data then begin later.
static double lag_of(const Pipeline *pipeline, const Demand *demand, const double *data, int c) {
  const int busiest = pipeline->busiest[DIRECTION_GET];
  const Load *ours = &demand->moved[busiest], *load = &demand->moved[c];
  const double busy = side_channels_busy(demand, busiest, data[busiest]);
  const double setup = load->setup / load->commands - ours->setup / ours->commands;
  if (pipeline->depth[DIRECTION_GET] == 1 || busy <= demand->compute) return setup;
  // The lag builds up as the other channel gains on the busiest, so this is its mean over the run.
  const double gained =
      larger(0, busy - side_channels_busy(demand, c, data[c])) * (double)pipeline->plan->parts->steps / 2;
  return smaller(gained, demand->compute) + setup;
}

// How much is left of the delay that channel c would cause to the busiest, if they began together.
static double overlap_of(const Pipeline *pipeline, const Demand *demand, const double *data, double alone, int c) {
  const int busiest = pipeline->busiest[DIRECTION_GET];
  const double lag = lag_of(pipeline, demand, data, c);
  if (lag <= 0) return clamped(1 + lag / data[c], 0, 1);
  const double period = larger(demand->compute, side_channels_busy(demand, busiest, alone));
  const double size = smaller(1, demand->moved[c].bytes / demand->moved[busiest].bytes);
  const double in_next_step = (lag + demand->moved[c].setup * (1 - 1 / demand->moved[c].commands) + data[c] - period) /
                              smaller(data[c], data[busiest]);
  return smaller(1, larger(0, 1 - lag / alone) / size + larger(0, in_next_step));
}

// Shortens the busiest channel's gets where the other channels' do not begin with them.
static void offset_gets(const Pipeline *pipeline, const Demand *demand, const Rate *rate, double *data) {
  const Channels *channels = pipeline->channels;
  const int busiest = pipeline->busiest[DIRECTION_GET];
  if (data[busiest] == 0 || channels->at[busiest].multicast_loops == 0) return;
  const double alone = mixed_traffic_alone(channels, demand, rate, busiest);
  double weights = 0, overlap = 0;
  for (int c = 0; c < channels->count && alone < data[busiest]; c++) {
    const Channel *channel = &channels->at[c];
    if (c == busiest || data[c] == 0 || channel->direction != DIRECTION_GET ||
        channel->link != channels->at[busiest].link)
      continue;
    const double weight = channel->copies * smaller(data[c], data[busiest]);
    weights += weight;
    overlap += weight * overlap_of(pipeline, demand, data, alone, c);
  }
  if (weights > 0) data[busiest] = blended(overlap / weights, data[busiest], alone);
}

// Lengthens the step's gets by all the delay that its puts cause to those of the next steps, while they share the link.
static void oppose_gets(const Pipeline *pipeline, const Demand *demand, double period, Rate *rates, double *data) {
  const Channels *channels = pipeline->channels;
  double burst[LINKS] = {0, 0}, slowed[MOST_CHANNELS], busy[MOST_CHANNELS];
  for (int c = 0; c < channels->count; c++) {
    busy[c] = 1;
    if (channels->at[c].direction == DIRECTION_PUT)
      burst[channels->at[c].link] = larger(burst[channels->at[c].link], data[c]);
  }
  if (burst[HOME_MEMORY] + burst[HOME_MIDDLE] == 0) return;
  const Mix *puts = &rates[DIRECTION_PUT].mix;
  for (Home link = 0; link < (Home)LINKS; link++) {
    Contention *traffic = &rates[DIRECTION_GET].mix.background[link];
    traffic->opposed = traffic->opposite > 0;
    traffic->opposite = 1 + puts->background[link].own +
                        puts->in_phase * mixed_traffic_others(channels, demand, link, DIRECTION_PUT, puts, busy);
  }
  mixed_traffic_data(channels, demand, rates, slowed);
  for (int c = 0; c < channels->count; c++) {
    if (channels->at[c].direction != DIRECTION_GET || slowed[c] <= data[c] || burst[channels->at[c].link] == 0)
      continue;
    const double lasts = burst[channels->at[c].link], opposed = side_channels_busy(demand, c, slowed[c]);
    const double later_steps = clamped(lasts / opposed - 1, 0, pipeline->span - 1);
    data[c] += smaller(lasts, slowed[c]) * (1 - data[c] / slowed[c]) + later_steps * larger(0, opposed - period);
  }
}

void group_step_data(const Pipeline *pipeline, const Demand *demand, const Rate rates[DIRECTIONS], double *data) {
  Rate own[DIRECTIONS] = {rates[DIRECTION_GET], rates[DIRECTION_PUT]};
  double period = settle(pipeline, demand, rates, own, data);
  if (!rates[DIRECTION_GET].mix.burst) {
    offset_gets(pipeline, demand, &own[DIRECTION_GET], data);
    period = period_of(pipeline, demand, data);
  }
  if (group_step_opposes(pipeline) && !rates[DIRECTION_PUT].mix.burst &&
      link_couples_directions(&pipeline->plan->scenario->platform.bus))
    oppose_gets(pipeline, demand, period, own, data);
}
