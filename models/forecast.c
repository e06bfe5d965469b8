#include "models/forecast.h"

#include "models/burst.h"
#include "models/chance.h"
#include "models/engine.h"
#include "models/neighbours.h"

#include <math.h>

// The first gets come before any put, and the last puts after every get.
static double meeting_fraction(const Crowd *crowd, const Step *first, const StepTimes *times) {
  const Plan *plan = crowd->pipeline.plan;
  const double whole_steps = (double)plan->iterations / (double)MAX(first->iterations, 1);
  const double steps = (plan->level_count == 1 ? smaller(whole_steps, (double)plan->steps) : (double)plan->steps) /
                       (double)plan->workers;
  const double fetched_meanwhile = (times->compute + times->latency[DIRECTION_GET]) / times->busy[DIRECTION_GET];
  const double lag =
      (double)plan->steps_per_tile - 1 + smaller(crowd->pipeline.depth[DIRECTION_GET], 1 + fetched_meanwhile);
  return steps > lag ? (steps - lag) / (ceil(steps) - 1) : 0;
}

static Arrivals starts_of(const Cohort *cohort, const Cohort *ours) {
  return (Arrivals){cohort->workers, ours->last_start - cohort->first_start, ours->last_start - cohort->last_start, 1};
}

// A worker that starts late may also meet the steady traffic of the others, which is `running` transfers.
static Rate fill_rate(const Forecast *forecast, const Cohort *ours, double running) {
  const Pipeline *pipeline = &forecast->crowd.pipeline;
  const Cohorts *cohorts = &forecast->company.cohorts;
  const Load *gets = &forecast->first.moved[DIRECTION_GET];
  if (gets->commands == 0) return (Rate){0};
  const double whole = cohorts_earliest(cohorts)->first_work;
  const Load own = load_scaled(gets, 1, ours->first_work / whole);
  Arrivals groups[MOST_COHORTS];
  for (int c = 0; c < cohorts->count; c++) {
    groups[c] = starts_of(&cohorts->at[c], ours);
    groups[c].size = burst_size(pipeline, DIRECTION_GET, &own, cohorts->at[c].first_work / ours->first_work);
  }
  const double prefetched = smaller(pipeline->depth[DIRECTION_GET], ours->steps);
  const Burst burst = {pipeline, DIRECTION_GET, &own, groups, cohorts->count};
  double workers = burst_workers(&burst);
  if (ours->last_start > cohorts_first_start(cohorts) && pipeline->plan->steps > pipeline->plan->workers)
    workers = larger(workers, smaller(running, (double)ours->last_worker + 1));
  return burst_rate(pipeline, DIRECTION_GET, workers, (double)pipeline->plan->workers, gets->commands * prefetched);
}

// Finds the critical worker, from the steady state of all workers in lockstep with the directions taken one by one.
static void survey(const Plan *plan, Forecast *forecast, Steady *together) {
  Crowd *crowd = &forecast->crowd;
  Cohorts *cohorts = &forecast->company.cohorts;
  const Share share = plan_share(plan, 0);
  Step first;
  plan_step(plan, &share, 0, &first);
  crowd->pipeline = pipeline_of(plan);
  crowd->pipeline.compute_factor = chance_compute_factor(plan, share.team);
  crowd->coupled = false;
  crowd->meeting = 0;
  demand_of_step(plan, &first, &forecast->first);
  demand_mean(plan, &first, &crowd->mean);
  steady_settle(crowd, (double)plan->workers, (double)plan->workers, together);

  cohorts_find(plan, cohorts);
  if (crowd->pipeline.engine_channels > 0) {
    forecast->fill = fill_rate(forecast, &cohorts->at[cohorts->count - 1], 1);
    engine_delay_starts(crowd, &forecast->first.moved[DIRECTION_GET], &forecast->fill, cohorts);
  }
  neighbours_delay_starts(plan, together->period, cohorts);
  company_find(crowd, together, &forecast->company);
  forecast->lockstep = lockstep_find(crowd, together, &forecast->company);
  forecast->critical = &cohorts->at[forecast->company.critical];
  forecast->keeps_phase = together->pace == PACE_CORE && !cost_varies(&plan->scenario->platform);

  crowd->mean.compute *= forecast->critical->compute_factor;
  crowd->pipeline.takes_early = neighbours_take_early(plan, forecast->critical->last_worker);
  crowd->coupled = contention_couples(plan);
  if (crowd->coupled) crowd->meeting = meeting_fraction(crowd, &first, &together->times);
}

// The steps first .. end of the critical worker, beside so many `workers`.
static void settle_part(const Forecast *forecast, double workers, double first, double end, RunPart *part) {
  const Crowd *crowd = &forecast->crowd;
  steady_settle(crowd, workers, workers, &part->steady);
  part->cohesion = lockstep_weight(&forecast->lockstep, first, end);
  if (forecast->lockstep.lasting == 1) {
    part->apart = part->steady;
    return;
  }
  steady_settle(crowd, workers, 1 + forecast->lockstep.lasting * (workers - 1), &part->apart);
  steady_blend(crowd, &part->apart, part->cohesion, &part->steady);
}

void forecast_run(const Plan *plan, const FittedConstants *fitted, Forecast *forecast) {
  Steady together;
  forecast->crowd.fitted = fitted;
  survey(plan, forecast, &together);
  const Company *company = &forecast->company;
  const double steps = forecast->critical->steps, late_from = larger(0, steps - (double)plan->steps_per_tile);
  settle_part(forecast, company->late, late_from, steps, &forecast->late);
  if (late_from == 0 || (company->early == company->late && forecast->lockstep.lasting == 1))
    forecast->early = forecast->late;
  else
    settle_part(forecast, company->early, 0, late_from, &forecast->early);
  if (forecast->crowd.pipeline.engine_channels == 0)
    forecast->fill = fill_rate(forecast, forecast->critical, forecast->early.apart.contention[DIRECTION_GET].own);
}

// The workers that are putting when the critical one does, if each has kept to its pace in lockstep.
static double last_puts_in_phase(const Forecast *forecast, const Load *puts) {
  const Company *company = &forecast->company;
  const Cohort *critical = forecast->critical;
  const Pipeline *pipeline = &forecast->crowd.pipeline;
  Arrivals groups[MOST_COHORTS];
  for (int c = 0; c < company->cohorts.count; c++) {
    const Cohort *cohort = &company->cohorts.at[c];
    const double sooner = company->length[company->critical] - company->length[c];
    groups[c] = starts_of(cohort, critical);
    groups[c].size = burst_size(pipeline, DIRECTION_PUT, puts, cohort->last_work / critical->last_work);
    if (fabs(sooner) < ROUNDING * company->length[c]) continue;
    groups[c].most_ahead += sooner;
    groups[c].least_ahead += sooner;
  }
  return burst_workers(&(Burst){pipeline, DIRECTION_PUT, puts, groups, company->cohorts.count});
}

// In an exchange the first worker is one take ahead of the others, and puts alone for that long.
static double first_worker_gone(const Forecast *forecast, const Load *puts) {
  const Pipeline *pipeline = &forecast->crowd.pipeline;
  if (pipeline->plan->scenario->schedule.sharing != SHARING_EXCHANGE || forecast->critical->last_worker == 0) return 0;
  const Rate alone = burst_rate(pipeline, DIRECTION_PUT, 1, 1, puts->commands);
  const double take = forecast->crowd.mean.sharing, data = rate_data_cycles(&alone, puts);
  return take < data ? take / data : 1;
}

Rate forecast_drain(const Forecast *forecast) {
  const Pipeline *pipeline = &forecast->crowd.pipeline;
  const RunPart *late = &forecast->late;
  const double span = (double)pipeline->plan->steps_per_tile, running = forecast->company.late;
  const Load puts =
      load_scaled(&forecast->crowd.mean.moved[DIRECTION_PUT], span, span > 1 ? 1 : forecast->critical->last_work);
  if (puts.commands == 0) return (Rate){0};
  const double in_phase = larger(1, last_puts_in_phase(forecast, &puts) - first_worker_gone(forecast, &puts));
  const double drifted = smaller(in_phase, late->apart.contention[DIRECTION_PUT].own);
  const double workers = blended(forecast->keeps_phase ? 1 : late->cohesion, in_phase, drifted);
  Rate rate = burst_rate(pipeline, DIRECTION_PUT, workers, running, puts.commands);
  rate.queued = (rate.neighbours - 1) * puts.commands;
  return rate;
}
