#include "models/run_rates.h"

#include "models/burst.h"
#include "models/engine_queue.h"
#include "models/group_phases.h"
#include "models/halo_exchange.h"
#include "models/jitter.h"
#include "models/side_channels.h"

#include <math.h>

// The fraction of a worker's steps whose gets and puts can be in flight together. The first gets come before any put,
// and the last puts after every get.
static double concurrency_of(const MeanWorker *mean, const Step *first, const StepTimes *times) {
  const Plan *plan = mean->pipeline.plan;
  const double whole_steps = (double)plan->iterations / (double)MAX(first->iterations, 1);
  const double all_steps = plan->level_count == 1 ? smaller(whole_steps, (double)plan->steps) : (double)plan->steps;
  const double steps = plan_uses_network(plan) ? (double)plan->parts->steps : all_steps / (double)plan->workers;
  const double fetched_meanwhile = (times->compute + times->latency[DIRECTION_GET]) / times->busy[DIRECTION_GET];
  const double lag = mean->pipeline.span - 1 + smaller(mean->pipeline.depth[DIRECTION_GET], 1 + fetched_meanwhile);
  return steps > lag ? (steps - lag) / (ceil(steps) - 1) : 0;
}

static Arrivals starts_of(const WorkClass *work_class, const WorkClass *ours) {
  return (Arrivals){work_class->workers, ours->last_start - work_class->first_start,
                    ours->last_start - work_class->last_start, 1};
}

// The first gets are a burst. Those of a worker that starts late may also share the bus with the steady traffic of the
// others, which is `running` transfers.
static Rate fill_rate(const RunRates *run, const WorkClass *ours, double running) {
  const Pipeline *pipeline = &run->mean.pipeline;
  const WorkClasses *classes = &run->critical.classes;
  const Load *gets = &run->first.moved[pipeline->busiest[DIRECTION_GET]];
  if (gets->commands == 0 && run->channels.plain) return (Rate){0};
  const double whole = worker_classes_earliest(classes)->first_work;
  const Load own = load_scaled(gets, 1, ours->first_work / whole);
  Arrivals groups[MOST_WORK_CLASSES];
  for (int c = 0; c < classes->count; c++) {
    groups[c] = starts_of(&classes->at[c], ours);
    groups[c].most_ahead += classes->at[c].first_held - ours->last_held;
    groups[c].least_ahead += classes->at[c].last_held - ours->last_held;
    groups[c].size = burst_size(pipeline, DIRECTION_GET, &own, classes->at[c].first_work / ours->first_work);
  }
  const double prefetched = smaller(pipeline->depth[DIRECTION_GET], ours->steps);
  const Burst burst = {pipeline, DIRECTION_GET, &own, groups, classes->count, &run->first, ours->first_work / whole};
  double workers = burst_workers(&burst);
  if (ours->last_start - larger(0, ours->last_held) > worker_classes_first_start(classes) &&
      pipeline->plan->steps > pipeline->plan->workers)
    workers = larger(workers, smaller(running, (double)ours->last_worker + 1));
  return burst_rate(pipeline, DIRECTION_GET, workers, (double)pipeline->plan->workers, gets->commands * prefetched);
}

// A channel that moves less than its leader's is idle while it waits for that, and so counts for less.
static void count_repeats(RunRates *run) {
  Channels *channels = &run->channels;
  const Plan *plan = channels->plan;
  const WorkClasses *classes = &run->critical.classes;
  double work = 0;
  for (int c = 0; !channels->plain && c < classes->count; c++)
    work += classes->at[c].work * classes->at[c].workers / (double)plan->workers;
  for (int c = 0; c < channels->count; c++) {
    const double each = run->mean.step.moved[c].bytes;
    run->repeats[c] = (double)plan->steps;
    if (each == 0 || (channels->plain && plan->parts == NULL)) continue;
    run->repeats[c] = (channels->plain ? (double)plan->moved_bytes[c] : channels->at[c].bytes) / each;
    if (channels->plain) continue;
    Channel *channel = &channels->at[c];
    channel->mean_copies = clamped(run->repeats[c] / work, 1, channel->copies);
    channel->step_copies = smaller(channel->mean_copies / run->mean.step.terms[c].share, channel->copies);
  }
}

// Fills in the mean worker and the classes, and finds a first estimate of the steady state. In that, all workers are in
// lockstep and the directions do not interact.
static void describe_workers(const Plan *plan, const Share *share, const Step *first, RunRates *run,
                             SteadyState *together) {
  MeanWorker *mean = &run->mean;
  const double workers = (double)plan->workers;
  channels_find(plan, &run->channels);
  mean->pipeline = pipeline_of(&run->channels);
  mean->pipeline.compute_factor = jitter_compute_factor(plan, share->team);
  mean->coupled = false;
  mean->concurrency = 0;
  demand_of_step(&run->channels, first, &run->first);
  demand_mean(&run->channels, first, &mean->step);
  worker_classes_find(plan, &run->critical.classes);
  count_repeats(run);
  steady_state_solve(mean, workers, workers, together);
  if (run->channels.count == DIRECTIONS) return;
  side_channels_choose(&mean->pipeline, &mean->step, together->data);
  steady_state_solve(mean, workers, workers, together);
}

static void find_critical_worker(const Plan *plan, RunRates *run, SteadyState *together) {
  MeanWorker *mean = &run->mean;
  WorkClasses *classes = &run->critical.classes;
  const Share share = plan_share(plan, 0);
  Step first;
  plan_step(plan, &share, 0, &first);
  describe_workers(plan, &share, &first, run, together);

  coupling_delay_starts(&run->channels, together->period, classes);
  if (mean->pipeline.engine_channels > 0) {
    run->fill = fill_rate(run, &classes->at[classes->count - 1], 1);
    engine_queue_delay_starts(mean, &run->first.moved[DIRECTION_GET], &run->fill, classes);
  }
  halo_exchange_delay_starts(plan, together->period, classes);
  critical_worker_find(mean, together, &run->critical);
  run->lockstep = lockstep_find(mean, together, &run->critical, coupling_aligns_starts(mean, together, &run->first));
  run->ours = &classes->at[run->critical.index];

  mean->step.compute *= run->ours->compute_factor;
  mean->pipeline.takes_early = halo_exchange_take_early(plan, run->ours->last_worker);
  mean->coupled =
      run->channels.plain ? contention_couples(plan) : link_couples_directions(&plan->scenario->platform.bus);
  if (plan->parts != NULL && !plan->parts[run->ours->last_worker].irregular)
    mean->pipeline.span = run->ours->steps / (double)plan->parts[run->ours->last_worker].tiles;
  run->start = coupling_start(&run->channels, run->ours, together->period);
  if (mean->coupled) mean->concurrency = concurrency_of(mean, &first, &together->times);
}

// The steady state over the critical worker's steps first .. end, while so many `workers` run.
static void solve_part(const RunRates *run, double workers, double first, double end, RunPart *part) {
  const MeanWorker *mean = &run->mean;
  const double in_phase = clamped(group_phases_held(mean), 1 + run->lockstep.lasting * (workers - 1), workers);
  part->lockstep_weight = lockstep_weight(&run->lockstep, first, end);
  steady_state_solve(mean, workers, run->lockstep.lasting == 1 ? workers : in_phase, &part->out_of_phase);
  if (run->lockstep.lasting == 1 || part->lockstep_weight == 0) {
    part->steady = part->out_of_phase;
    return;
  }
  steady_state_solve(mean, workers, workers, &part->steady);
  steady_state_blend(mean, &part->out_of_phase, part->lockstep_weight, &part->steady);
}

// How many workers' last puts overlap the critical worker's, if all have kept the pace of lockstep.
static double last_puts_in_phase(const RunRates *run, const Load *puts) {
  const CriticalWorker *critical = &run->critical;
  const WorkClass *ours = run->ours;
  const Pipeline *pipeline = &run->mean.pipeline;
  const SteadyState *steady = &run->late.steady;
  // A class's length counts one period for its last step. This corrects that to the time until the step's puts begin.
  const double correction = (steady->pace == PACE_GETS ? steady->times.compute : 0) -
                            (pipeline->depth[DIRECTION_PUT] == 1 ? steady->times.data[DIRECTION_PUT] : 0);
  Arrivals groups[MOST_WORK_CLASSES];
  for (int c = 0; c < critical->classes.count; c++) {
    const WorkClass *work_class = &critical->classes.at[c];
    const double sooner = critical->length[critical->index] - critical->length[c] +
                          correction * (ours->last_work - work_class->last_work);
    groups[c] = starts_of(work_class, ours);
    groups[c].size = burst_size(pipeline, DIRECTION_PUT, puts, work_class->last_work / ours->last_work);
    if (fabs(sooner) < ROUNDING * critical->length[c]) continue;
    groups[c].most_ahead += sooner;
    groups[c].least_ahead += sooner;
  }
  return burst_workers(&(Burst){pipeline, DIRECTION_PUT, puts, groups, critical->classes.count, &run->mean.step,
                                pipeline->span > 1 ? pipeline->span : ours->last_work});
}

// In an exchange the first worker is ahead of the others by the time to take one halo. This is the fraction of its last
// puts that are done in that time.
static double first_worker_lead(const RunRates *run, const Load *puts) {
  const Pipeline *pipeline = &run->mean.pipeline;
  if (pipeline->plan->scenario->schedule.sharing != SHARING_EXCHANGE || run->ours->last_worker == 0) return 0;
  const Rate alone = burst_rate(pipeline, DIRECTION_PUT, 1, 1, puts->commands);
  const double take = run->mean.step.sharing, data = rate_data_cycles(&alone, puts);
  return take < data ? take / data : 1;
}

// With `keeps_phase`, the core sets a constant pace, so only their starts and their work separate the workers.
static Rate drain_rate(const RunRates *run, bool keeps_phase) {
  const Pipeline *pipeline = &run->mean.pipeline;
  const RunPart *late = &run->late;
  const double span = pipeline->span, running = run->critical.late_overlap;
  const Load puts =
      load_scaled(&run->mean.step.moved[pipeline->busiest[DIRECTION_PUT]], span, span > 1 ? 1 : run->ours->last_work);
  if (puts.commands == 0) return (Rate){0};
  const double in_phase = larger(1, last_puts_in_phase(run, &puts) - first_worker_lead(run, &puts));
  const double drifted = smaller(in_phase, late->out_of_phase.contention[DIRECTION_PUT].own);
  const double workers = blended(keeps_phase ? 1 : late->lockstep_weight, in_phase, drifted);
  Rate rate = run->channels.coupled_loops == 0
                  ? burst_rate(pipeline, DIRECTION_PUT, workers, running, puts.commands)
                  : group_phases_last_puts(&run->channels, in_phase, running,
                                           keeps_phase ? 1 : late->steady.rates[DIRECTION_PUT].mix.in_phase);
  rate.queued = (rate.cluster_workers - 1) * puts.commands;
  return rate;
}

void run_rates_find(const Plan *plan, const FittedConstants *fitted, RunRates *run) {
  SteadyState together;
  run->mean.fitted = fitted;
  find_critical_worker(plan, run, &together);
  const CriticalWorker *critical = &run->critical;
  const double steps = run->ours->steps, late_from = larger(0, steps - run->mean.pipeline.span);
  solve_part(run, critical->late_overlap, late_from, steps, &run->late);
  if (late_from == 0 || (critical->early_overlap == critical->late_overlap && run->lockstep.lasting == 1))
    run->early = run->late;
  else
    solve_part(run, critical->early_overlap, 0, late_from, &run->early);
  if (run->mean.pipeline.engine_channels == 0)
    run->fill = fill_rate(run, run->ours, run->early.out_of_phase.contention[DIRECTION_GET].own);
  const bool keeps_phase = together.pace == PACE_CORE && !cost_varies(&plan->scenario->platform);
  run->drain = drain_rate(run, keeps_phase);
  if (run->channels.coupled_loops == 0) return;
  const double in_step = group_phases_in_step(&run->mean, &together, &critical->classes, run->ours);
  group_phases_by_step(&run->mean.pipeline, in_step, critical->early_overlap, run->early.steady.rates);
  group_phases_by_step(&run->mean.pipeline, in_step, critical->late_overlap, run->late.steady.rates);
}
