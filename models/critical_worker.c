#include "models/critical_worker.h"

// The period in lockstep, split into a fixed part and a part in proportion to the step's iterations.
typedef struct {
  double fixed, per_work; // cycles
  double fixed_load;      // the fraction of its time on the bus that is fixed
} StepCost;

// Removes the costs that depend on bytes and lines. The bus's least time for a command stays only if it sets the rate.
static void strip_load(const DmaCosts *dma, const Rate *rate, Load *load) {
  load->setup = load->commands * dma->setup;
  load->longest_setup = smaller(load->longest_setup, dma->setup);
  if (rate->contenders * load->bus_least < rate_data_cycles(rate, load)) load->bus_least = 0;
  load->bytes = load->bus_bytes = load->channel = load->staging = load->brief.bus_bytes = 0;
}

static StepCost split_period(const MeanWorker *mean, const SteadyState *together) {
  const Pipeline *pipeline = &mean->pipeline;
  const Channels *channels = pipeline->channels;
  Demand bare;
  demand_copy(channels, &mean->step, &bare);
  bare.compute = smaller(bare.compute, pipeline->plan->scenario->platform.core.overhead);
  for (int d = 0; d < DIRECTIONS; d++) {
    strip_load(&pipeline->plan->scenario->platform.dma.costs[d], &together->rates[d], &bare.moved[d]);
    strip_load(&pipeline->plan->scenario->platform.dma.costs[d], &together->rates[d], &bare.awaited[d]);
  }
  for (int c = DIRECTIONS; c < channels->count; c++) {
    const Platform *platform = &pipeline->plan->scenario->platform;
    const Channel *channel = &channels->at[c];
    strip_load(&platform->dma.costs[channel->direction], &together->rates[channel->direction], &bare.moved[c]);
    bare.moved[c].setup = smaller(bare.moved[c].setup, mean->step.moved[c].setup);
    bare.terms[c].multicast = smaller(bare.terms[c].multicast, platform->network.synchronisation);
  }
  StepTimes times;
  pipeline_times(pipeline, &bare, together->rates, &times);
  const double fixed = together->pace == PACE_CORE ? pipeline_core(&times) : pipeline_period(pipeline, &times, NULL);
  const double load = together->times.data[DIRECTION_GET] + together->times.data[DIRECTION_PUT];
  const double fixed_load = times.data[DIRECTION_GET] + times.data[DIRECTION_PUT];
  return (StepCost){fixed, together->period - fixed, load > 0 ? fixed_load / load : 0};
}

// `launch_period` is the period while the host is still starting workers. The bus is less busy then, so a worker that
// starts earlier gains more than the period in lockstep suggests.
static void find_critical(const MeanWorker *mean, const SteadyState *together, const StepCost *cost,
                          double launch_period, CriticalWorker *critical) {
  const double launch_scale = together->period > 0 ? launch_period / together->period : 1;
  const double overhead = smaller(mean->step.compute, mean->pipeline.plan->scenario->platform.core.overhead);
  double latest = -1;
  critical->index = 0;
  for (int c = 0; c < critical->classes.count; c++) {
    const WorkClass *work_class = &critical->classes.at[c];
    critical->length[c] = cost->fixed * work_class->steps + cost->per_work * work_class->work;
    // However little its transfers take, a worker has its computation to do.
    const double computing =
        overhead * work_class->steps + (mean->step.compute - overhead) * work_class->work * work_class->compute_factor;
    const double end = work_class->last_start + larger(critical->length[c] * launch_scale, computing);
    critical->length[c] = larger(critical->length[c], computing);
    // Where fixed costs set the pace, classes tie. The one with the most work is then taken.
    const bool heavier = work_class->work > critical->classes.at[critical->index].work * (1 + ROUNDING);
    if (end <= latest * (heavier ? 1 - ROUNDING : 1 + ROUNDING)) continue;
    latest = end;
    critical->index = c;
  }
}

// A worker's progress is its time on the bus so far, in units of a mean step's.
static double progress_of(const StepCost *cost, double steps, double work) {
  return blended(cost->fixed_load, steps, work);
}

// Counts each other worker by the fraction of the critical worker's early and late steps during which it runs. One that
// starts sooner is ahead by the steps that it ran meanwhile.
static void count_overlap(const MeanWorker *mean, const StepCost *cost, double launch_period,
                          CriticalWorker *critical) {
  const WorkClass *ours = &critical->classes.at[critical->index];
  const double span = smaller(mean->pipeline.span, ours->steps);
  const double whole = progress_of(cost, ours->steps, ours->work);
  const double late = span > 1 ? whole * span / ours->steps : progress_of(cost, 1, ours->last_work);
  const double early = ours->steps > span ? whole - late : 0;
  critical->early_overlap = critical->late_overlap = 1;
  for (const WorkClass *other = critical->classes.at; other < critical->classes.at + critical->classes.count; other++) {
    const double count = other->workers - (other == ours);
    const double lasts = progress_of(cost, other->steps, other->work);
    const double soonest = lasts - (ours->last_start - other->first_start) / launch_period;
    const double latest = lasts - (ours->last_start - other->last_start) / launch_period;
    const double absent = larger(0, (soonest + latest) / 2 - lasts);
    if (early > 0)
      critical->early_overlap += count * larger(0, mean_of_ramp(soonest / early, latest / early) - absent / early);
    critical->late_overlap += count * larger(0, mean_of_ramp((soonest - early) / late, (latest - early) / late) -
                                                    larger(0, absent - early) / late);
  }
  if (early == 0) critical->early_overlap = critical->late_overlap;
}

void critical_worker_find(const MeanWorker *mean, const SteadyState *together, CriticalWorker *critical) {
  const WorkClasses *classes = &critical->classes;
  // With one class, the split of the period has no effect.
  const StepCost cost = classes->count > 1 ? split_period(mean, together) : (StepCost){.per_work = together->period};
  double launch_period = together->period;
  if (worker_classes_last_start(classes) > worker_classes_first_start(classes)) {
    SteadyState alone;
    steady_state_solve(mean, 1, 1, &alone);
    launch_period = alone.period;
  }
  find_critical(mean, together, &cost, launch_period, critical);
  count_overlap(mean, &cost, launch_period > 0 ? launch_period : 1, critical);
  critical->cycles_per_work = cost.per_work;
}
