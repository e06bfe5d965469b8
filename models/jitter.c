#include "models/jitter.h"

#include <math.h>

// Siegmund's correction: a random walk between two barriers behaves like a diffusion whose barriers are each this many
// standard deviations of a step further out.
static const double OVERSHOOT = 0.583;

double jitter_compute_factor(const Plan *plan, int64_t team) {
  return 1 + plan->scenario->platform.variation.compute * (double)(team - 1) / (double)(team + 1);
}

// Of a time that is multiplied by a factor drawn evenly from 1 ± fraction.
static double variance_of(double cycles, double fraction) { return cycles * cycles * fraction * fraction / 3; }

// The mean of the largest of `count` standard normal draws: Blom's position, in Tukey's form of the quantile.
static double mean_largest(double count) {
  const double position = (count - 0.375) / (count + 0.25);
  return 4.91 * (pow(position, 0.14) - pow(1 - position, 0.14));
}

// The lead of a channel over the core is a random walk. Time is lost whenever the buffers are all full or all empty.
static double stall_per_step(double drift, double variance, double slack) {
  if (variance <= 0) return 0;
  const double width = slack + 2 * OVERSHOOT * sqrt(variance), exponent = 2 * drift * width / variance;
  return exponent < 1e-6 ? variance / (2 * width) : drift / expm1(exponent);
}

// Of one step's times.
typedef struct {
  double compute;
  double channel[DIRECTIONS];
  double lag[DIRECTIONS]; // the part of that which delays this worker relative to the others
} Variances;

static Variances find_variances(const MeanWorker *mean, const SteadyState *steady, double team) {
  const Variation *variation = &mean->pipeline.plan->scenario->platform.variation;
  const StepTimes *times = &steady->times;
  const double of_slowest_member = 12 * team / ((team + 1) * (team + 1) * (team + 2));
  Variances variances = {.compute = variance_of(mean->step.compute, variation->compute) * of_slowest_member};
  for (int d = 0; d < DIRECTIONS; d++) {
    const double draws = mean->step.moved[mean->pipeline.busiest[d]].commands;
    if (draws == 0) continue;
    // On a busy bus, a worker that falls behind is given what the others no longer use.
    const double drawn = times->busy[d] - (mean->pipeline.busiest[d] < DIRECTIONS ? 0 : times->trailing[d]);
    const double own = drawn - times->data[d] * (1 - 1 / steady->rates[d].contenders);
    variances.channel[d] = variance_of(drawn, variation->transfer) / draws;
    variances.lag[d] = variance_of(own, variation->transfer) / draws;
  }
  return variances;
}

// The workers that might finish last. Each counts less the earlier it is expected to end, and not at all if that is a
// standard deviation before the critical worker.
static double count_possibly_last(const CriticalWorker *critical, double deviation) {
  const double end = critical->classes.at[critical->index].last_start + critical->length[critical->index];
  double workers = 0;
  for (int c = 0; c < critical->classes.count; c++) {
    const WorkClass *work_class = &critical->classes.at[c];
    const double slack = end - critical->length[c];
    workers += work_class->workers * mean_of_ramp(1 - (slack - work_class->first_start) / deviation,
                                                  1 - (slack - work_class->last_start) / deviation);
  }
  return larger(1, workers);
}

// The variance of the period. Only the part of the pipeline that sets the pace accumulates from step to step.
static double variance_of_pace(const Pipeline *pipeline, Pace pace, const Variances *variances, Direction busier) {
  const double both = variances->lag[DIRECTION_GET] + variances->lag[DIRECTION_PUT], depth = pipeline->depth[busier];
  if (pace == PACE_CORE) return variances->compute;
  if (pace == PACE_ROUND_TRIP) return (variances->compute + both) / (depth * depth);
  return pipeline->one_channel ? both : variances->lag[busier];
}

double jitter_delay(const MeanWorker *mean, const CriticalWorker *critical, const SteadyState *steady) {
  const Pipeline *pipeline = &mean->pipeline;
  if (!cost_varies(&pipeline->plan->scenario->platform)) return 0;
  const WorkClass *ours = &critical->classes.at[critical->index];
  const StepTimes *times = &steady->times;
  const Variances variances = find_variances(mean, steady, (double)plan_share(pipeline->plan, ours->last_worker).team);
  const Direction busier = times->busy[DIRECTION_PUT] > times->busy[DIRECTION_GET] ? DIRECTION_PUT : DIRECTION_GET;
  const double later_steps = ours->steps - 1, spare_buffers = pipeline->depth[busier] - 2;
  const double drift = fabs(pipeline_core(times) - pipeline_channel(pipeline, times, busier));
  const double stall = spare_buffers < 0 ? 0
                                         : stall_per_step(drift, variances.compute + variances.channel[busier],
                                                          spare_buffers * steady->period);
  const double deviation = sqrt(later_steps * variance_of_pace(pipeline, steady->pace, &variances, busier) +
                                variances.compute + variances.lag[DIRECTION_GET] + variances.lag[DIRECTION_PUT]);
  const double slowest = deviation > 0 ? deviation * mean_largest(count_possibly_last(critical, deviation)) : 0;
  return later_steps * stall + slowest;
}
