#include "models/engine_queue.h"

#include <math.h>

// A worker's place in its cluster.
typedef struct {
  double before, after; // workers
  double stagger;       // from the first one's start to its own
  double prefetched;    // the commands that each issues before it computes
} Place;

// The commands that stand before the worker's first gets in the queue. If issuing takes no time, they are all the
// prefetches of the earlier workers. Otherwise the commands of earlier and later workers interleave with its own.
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
} FirstGets;

static double prefetched_commands(const FirstGets *first_gets, double steps) {
  const double later_steps = smaller(first_gets->pipeline->depth[DIRECTION_GET], steps) - 1;
  return first_gets->first->commands + later_steps * first_gets->mean->commands;
}

static Place place_of(const FirstGets *first_gets, int64_t worker, double steps) {
  const Plan *plan = first_gets->pipeline->plan;
  const int64_t leader = worker - worker % plan->workers_per_cluster;
  return (Place){.before = (double)(worker - leader),
                 .after = (double)(MIN(plan->workers, leader + plan->workers_per_cluster) - 1 - worker),
                 .stagger = plan_share(plan, worker).start_cycles - plan_share(plan, leader).start_cycles,
                 .prefetched = prefetched_commands(first_gets, steps)};
}

// The wait of the worker's first gets in the queue. The engine serves it in rounds of one command for each channel. A
// round in which channels are idle, in any cluster, is shorter, since fewer transfers share the bus.
static double first_wait(const FirstGets *first_gets, int64_t worker, double steps) {
  const Place place = place_of(first_gets, worker, steps);
  const Load *mean = first_gets->pipeline->plan->level_count > 1 ? first_gets->mean : first_gets->first;
  const double channels = first_gets->pipeline->engine_channels, own = first_gets->first->commands;
  const double rounds = ceil((commands_ahead(first_gets->first, &place) + own) / channels - ROUNDING);
  const double own_rounds = ceil(own / channels), in_cluster = (place.before + 1 + place.after) * place.prefetched;
  const double elsewhere = larger(0, first_gets->rate->contenders - channels) * rounds;
  const double moved =
      smaller(rounds * channels, in_cluster) + clamped(first_gets->commands - in_cluster, 0, elsewhere);
  const double data = rate_data_cycles(first_gets->rate, mean);
  const double all_data = clamped(data * moved / first_gets->rate->contenders, rounds * mean->channel, rounds * data);
  const double wait = ((rounds - own_rounds) * mean->setup + all_data - own_rounds * data) / mean->commands;
  return larger(0, wait - place.stagger);
}

void engine_queue_delay_starts(const MeanWorker *mean, const Load *gets, const Rate *rate, WorkClasses *classes) {
  if (gets->commands == 0) return;
  // Of a split reduction, only the roots may have gets of their own.
  const Channels *channels = mean->pipeline.channels;
  const double getting = channels->plain ? 1 : channels->at[DIRECTION_GET].copies / (double)channels->plan->workers;
  FirstGets first_gets = {&mean->pipeline, gets, &mean->step.moved[DIRECTION_GET], rate, 0};
  for (const WorkClass *work_class = classes->at; work_class < classes->at + classes->count; work_class++)
    first_gets.commands += work_class->workers * prefetched_commands(&first_gets, work_class->steps);
  for (WorkClass *work_class = classes->at; work_class < classes->at + classes->count; work_class++) {
    work_class->first_start += getting * first_wait(&first_gets, work_class->first_worker, work_class->steps);
    work_class->queued = getting * first_wait(&first_gets, work_class->last_worker, work_class->steps);
    work_class->last_start += work_class->queued;
  }
}
