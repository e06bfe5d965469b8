#include "models/chance.h"

#include <math.h>

// Siegmund's correction: a random walk between two walls behaves like a diffusion whose walls each stand this many
// standard deviations of a step further out.
static const double OVERSHOOT = 0.583;

double chance_compute_factor(const Plan *plan, int64_t team) {
  return 1 + plan->scenario->platform.variation.compute * (double)(team - 1) / (double)(team + 1);
}

// Of a time that is multiplied by a factor drawn evenly from 1 ± fraction.
static double variance_of(double cycles, double fraction) { return cycles * cycles * fraction * fraction / 3; }

// The mean of the largest of `count` standard normal draws: Blom's position, in Tukey's form of the quantile.
static double mean_largest(double count) {
  const double position = (count - 0.375) / (count + 0.25);
  return 4.91 * (pow(position, 0.14) - pow(1 - position, 0.14));
}

// The lead of a channel over the core is a random walk, and time is lost whenever it runs into a wall.
static double stall_per_step(double drift, double variance, double slack) {
  if (variance <= 0) return 0;
  const double width = slack + 2 * OVERSHOOT * sqrt(variance), exponent = 2 * drift * width / variance;
  return exponent < 1e-6 ? variance / (2 * width) : drift / expm1(exponent);
}

// Of one step's times.
typedef struct {
  double compute;
  double channel[DIRECTIONS];
  double lag[DIRECTIONS]; // what of that puts the worker behind the others
} Variances;

static Variances find_variances(const Crowd *crowd, const Steady *steady, double team) {
  const Variation *variation = &crowd->pipeline.plan->scenario->platform.variation;
  const StepTimes *times = &steady->times;
  const double of_slowest_member = 12 * team / ((team + 1) * (team + 1) * (team + 2));
  Variances variances = {.compute = variance_of(crowd->mean.compute, variation->compute) * of_slowest_member};
  for (int d = 0; d < DIRECTIONS; d++) {
    const double draws = crowd->mean.moved[d].commands;
    if (draws == 0) continue;
    // On a busy bus, a worker that falls behind is given what the others no longer use.
    const double own = times->busy[d] - times->data[d] * (1 - 1 / steady->rates[d].contenders);
    variances.channel[d] = variance_of(times->busy[d], variation->transfer) / draws;
    variances.lag[d] = variance_of(own, variation->transfer) / draws;
  }
  return variances;
}

// The workers that might finish last instead, by how near their expected ends are to the critical one's.
static double count_rivals(const Company *company, double deviation) {
  const double end = company->cohorts.at[company->critical].last_start + company->length[company->critical];
  double rivals = 0;
  for (int c = 0; c < company->cohorts.count; c++) {
    const Cohort *cohort = &company->cohorts.at[c];
    const double slack = end - company->length[c];
    rivals += cohort->workers *
              mean_of_ramp(1 - (slack - cohort->first_start) / deviation, 1 - (slack - cohort->last_start) / deviation);
  }
  return larger(1, rivals);
}

// Only what sets the pace adds up from step to step.
static double variance_of_pace(const Pipeline *pipeline, Pace pace, const Variances *variances, Direction busier) {
  const double both = variances->lag[DIRECTION_GET] + variances->lag[DIRECTION_PUT], depth = pipeline->depth[busier];
  if (pace == PACE_CORE) return variances->compute;
  if (pace == PACE_ROUND_TRIP) return (variances->compute + both) / (depth * depth);
  return pipeline->one_channel ? both : variances->lag[busier];
}

double chance_delay(const Crowd *crowd, const Company *company, const Steady *steady) {
  const Pipeline *pipeline = &crowd->pipeline;
  if (!cost_varies(&pipeline->plan->scenario->platform)) return 0;
  const Cohort *critical = &company->cohorts.at[company->critical];
  const StepTimes *times = &steady->times;
  const Variances variances =
      find_variances(crowd, steady, (double)plan_share(pipeline->plan, critical->last_worker).team);
  const Direction busier = times->busy[DIRECTION_PUT] > times->busy[DIRECTION_GET] ? DIRECTION_PUT : DIRECTION_GET;
  const double later_steps = critical->steps - 1, spare_buffers = pipeline->depth[busier] - 2;
  const double drift = fabs(pipeline_core(times) - pipeline_channel(pipeline, times, busier));
  const double stall = spare_buffers < 0 ? 0
                                         : stall_per_step(drift, variances.compute + variances.channel[busier],
                                                          spare_buffers * steady->period);
  const double deviation = sqrt(later_steps * variance_of_pace(pipeline, steady->pace, &variances, busier) +
                                variances.compute + variances.lag[DIRECTION_GET] + variances.lag[DIRECTION_PUT]);
  const double unluckiest = deviation > 0 ? deviation * mean_largest(count_rivals(company, deviation)) : 0;
  return later_steps * stall + unluckiest;
}
