#include "models/group_phases.h"

#include "models/grid_classes.h"
#include "models/group_step.h"
#include "models/mixed_traffic.h"

#include <math.h>

// Those that share its busiest gets have them at the same instant. With one buffer, no sender can be ahead of another.
double group_phases_held(const MeanWorker *mean) {
  const Pipeline *pipeline = &mean->pipeline;
  const Channels *channels = pipeline->channels;
  const Plan *plan = channels->plan;
  if (!plan->multicasts || channels->coupled_loops == 0) return 1;
  const unsigned loops = channels->at[pipeline->busiest[DIRECTION_GET]].multicast_loops & channels->coupled_loops;
  const double group = grid_group_size(plan, channels->coupled_loops);
  if (pipeline->depth[DIRECTION_GET] == 1 && loops != 0 && !plan->splits) return group;
  return blended(mean->fitted->held_in_phase, group, grid_group_size(plan, loops));
}

double group_phases_in_step(const MeanWorker *mean, const SteadyState *together, const WorkClasses *classes,
                            const WorkClass *ours) {
  const Channels *channels = mean->pipeline.channels;
  const double window = larger(together->period, together->times.data[DIRECTION_PUT] * mean->pipeline.span);
  const double group = grid_group_size(channels->plan, channels->coupled_loops);
  double workers = group;
  for (const WorkClass *other = classes->at; window > 0 && other < classes->at + classes->count; other++) {
    const double from_first = fabs(ours->last_start - other->first_start) / window;
    const double from_last = fabs(ours->last_start - other->last_start) / window;
    workers += (other->workers - (other == ours ? group : 0)) * mean_of_ramp(1 - from_first, 1 - from_last);
  }
  return workers;
}

void group_phases_by_step(const Pipeline *pipeline, double in_step, double running, Rate rates[DIRECTIONS]) {
  const double others = (double)pipeline->plan->workers - 1;
  for (int d = 0; d < DIRECTIONS; d++) {
    Mix *mix = &rates[d].mix;
    const double apart = (running - 1) / others - mix->in_phase;
    mix->in_step = clamped((in_step - 1) / others - mix->in_phase, 0, larger(0, apart));
    for (int link = 0; link < LINKS && apart > 0; link++) mix->background[link].own *= 1 - mix->in_step / apart;
    mix->by_step = true;
  }
  // Puts oppose the gets where they occur, and not by their mean.
  for (int link = 0; link < LINKS && group_step_opposes(pipeline); link++)
    rates[DIRECTION_GET].mix.background[link].opposed = 0;
}

// The fraction of a group's cores that have an output tile during the leader's last, each weighted by its size.
static double share_of_last_tile(const Channels *channels) {
  const Plan *plan = channels->plan;
  double share = 1;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++) {
    if ((channels->coupled_loops >> loop & 1U) == 0 || plan->reduces[loop]) continue;
    const int64_t tile = plan->scenario->schedule.tile[loop], longest = grid_longest_positions(plan, loop);
    const int64_t last = longest < plan->grid[loop] ? tile : (plan->scenario->kernel.loops[loop].trips - 1) % tile + 1;
    share *= ((double)(longest - 1) + (double)last / (double)tile) / (double)plan->grid[loop];
  }
  return share;
}

Rate group_phases_last_puts(const Channels *channels, double workers, double running, double in_phase) {
  Rate rate = mixed_traffic_burst(channels, DIRECTION_PUT, larger(1, workers * share_of_last_tile(channels)), running);
  rate.mix.by_step = true;
  rate.mix.in_step = rate.mix.in_phase * (1 - in_phase);
  rate.mix.in_phase *= in_phase;
  return rate;
}
