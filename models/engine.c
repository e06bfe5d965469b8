#include "models/engine.h"

#include <math.h>

// A worker's place in its cluster.
typedef struct {
  double before, after; // workers
  double stagger;       // from the first one's start to its own
  double prefetched;    // the commands that each issues before it computes
} Place;

// The workers before this one have issued all their prefetches, unless issuing takes time. Then their commands, and
// those of the later workers, interleave with its own.
static double commands_ahead(const Load *gets, const Place *place) {
  const double all = place->prefetched, own = gets->commands;
  if (gets->issue == 0) return place->before * all;
  const double per_worker = place->stagger / larger(1, place->before) * own / gets->issue;
  const double earlier = mean_of_ramp((own + per_worker / 2) / all, (own + per_worker * (place->before + 0.5)) / all);
  const double later = mean_of_ramp((own - 1) / all, (own - 1 - per_worker * place->after) / all);
  return (place->before * earlier + place->after * later) * all;
}

// The first gets of all the workers.
typedef struct {
  const Pipeline *pipeline;
  const Load *first, *mean;
  const Rate *rate;
  double commands;
} Opening;

static double prefetched_commands(const Opening *opening, double steps) {
  const double later_steps = smaller(opening->pipeline->depth[DIRECTION_GET], steps) - 1;
  return opening->first->commands + later_steps * opening->mean->commands;
}

static Place place_of(const Opening *opening, int64_t worker, double steps) {
  const Plan *plan = opening->pipeline->plan;
  const int64_t leader = worker - worker % plan->workers_per_cluster;
  return (Place){.before = (double)(worker - leader),
                 .after = (double)(MIN(plan->workers, leader + plan->workers_per_cluster) - 1 - worker),
                 .stagger = plan_share(plan, worker).start_cycles - plan_share(plan, leader).start_cycles,
                 .prefetched = prefetched_commands(opening, steps)};
}

// Rounds in which channels lack commands, in this cluster or another, have more of the bus.
static double first_wait(const Opening *opening, int64_t worker, double steps) {
  const Place place = place_of(opening, worker, steps);
  const Load *mean = opening->pipeline->plan->level_count > 1 ? opening->mean : opening->first;
  const double channels = opening->pipeline->engine_channels, own = opening->first->commands;
  // A worker does not compute until a limited queue has taken the last of its prefetches.
  const double queue = opening->pipeline->queue, ahead = commands_ahead(opening->first, &place);
  const double admitted =
      queue > 0 ? (place.before + 1 + (opening->first->issue > 0 ? place.after / 2 : 0)) * place.prefetched - queue : 0;
  const double rounds = ceil(larger(ahead + own, admitted) / channels - ROUNDING);
  const double own_rounds = ceil(own / channels), in_cluster = (place.before + 1 + place.after) * place.prefetched;
  const double elsewhere = larger(0, opening->rate->contenders - channels) * rounds;
  const double moved = smaller(rounds * channels, in_cluster) + clamped(opening->commands - in_cluster, 0, elsewhere);
  const double data = rate_data_cycles(opening->rate, mean);
  const double all_data = clamped(data * moved / opening->rate->contenders, rounds * mean->channel, rounds * data);
  const double wait = ((rounds - own_rounds) * mean->setup + all_data - own_rounds * data) / mean->commands;
  return larger(0, wait - place.stagger);
}

void engine_delay_starts(const Crowd *crowd, const Load *gets, const Rate *rate, Cohorts *cohorts) {
  if (gets->commands == 0) return;
  Opening opening = {&crowd->pipeline, gets, &crowd->mean.moved[DIRECTION_GET], rate, 0};
  for (const Cohort *cohort = cohorts->at; cohort < cohorts->at + cohorts->count; cohort++)
    opening.commands += cohort->workers * prefetched_commands(&opening, cohort->steps);
  for (Cohort *cohort = cohorts->at; cohort < cohorts->at + cohorts->count; cohort++) {
    cohort->first_start += first_wait(&opening, cohort->first_worker, cohort->steps);
    cohort->last_start += first_wait(&opening, cohort->last_worker, cohort->steps);
  }
}
