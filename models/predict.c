// The prediction is the longest of three paths: through the critical worker's program, along a saturated bus, and along
// a saturated shared DMA engine.
#include "models/predict.h"

#include "models/critical_path.h"
#include "models/halo_exchange.h"
#include "models/jitter.h"
#include "models/saturation.h"

static void run_critical_worker(const RunRates *run, WorkerPath *path) {
  const Pipeline *pipeline = &run->mean.pipeline;
  Share share = plan_share(pipeline->plan, run->ours->last_worker);
  share.start_cycles = run->start.cycles;
  const PathRates path_rates = {.fill = run->fill,
                                .early = run->early.steady.rates,
                                .late = run->late.steady.rates,
                                .drain = run->drain,
                                .typical = &run->early.steady.times,
                                .group = &run->start};
  worker_path_find(pipeline, &share, &path_rates, path);
}

// The critical worker's finish if it had the machine to itself.
static double finish_alone(const RunRates *run) {
  const Pipeline *pipeline = &run->mean.pipeline;
  SteadyState alone;
  steady_state_solve(&run->mean, 1, 1, &alone);
  Share share = plan_share(pipeline->plan, run->ours->last_worker);
  share.start_cycles = larger(share.start_cycles, run->channels.plain ? 0 : run->ours->last_start - run->ours->queued);
  const PathRates path_rates = {alone.rates[DIRECTION_GET], alone.rates,  alone.rates,
                                alone.rates[DIRECTION_PUT], &alone.times, NULL};
  WorkerPath path;
  worker_path_find(pipeline, &share, &path_rates, &path);
  return path.finish;
}

// The mean contention overstates the delay of a step that is much larger than the others. So the finish is at most
// that on an idle machine, plus all the time of the bus or of the shared engine.
static double capped_finish(const RunRates *run, const WorkerPath *path, double by_engine) {
  if (run->critical.classes.count == 1) return path->finish;
  const double delay = run->mean.pipeline.engine_channels > 0 ? by_engine : saturation_longest_delay(run);
  return delay + path->computing >= path->finish ? path->finish : smaller(path->finish, finish_alone(run) + delay);
}

static PredictionParts predict_above(const Plan *plan, const FittedConstants *fitted, double bound, int64_t *depth) {
  RunRates run;
  WorkerPath path;
  run_rates_find(plan, fitted, &run);
  *depth = run.channels.depth[DIRECTION_GET];
  run_critical_worker(&run, &path);
  const SteadyState *steady = &run.early.steady;
  const Share share = plan_share(plan, run.ours->last_worker);

  PredictionParts parts = {.start = share.start_cycles,
                           .fill = path.first_begin - share.start_cycles,
                           .steps = share.steps,
                           .drain = path.finish - path.last_end,
                           .pace = steady->pace};
  const double by_bus = saturation_of_bus(&run, &path), by_engine = saturation_of_engine(&run, &path);
  parts.cycles = capped_finish(&run, &path, by_engine) + jitter_delay(&run.mean, &run.critical, steady) +
                 halo_exchange_relay_delay(plan, &run.critical.classes, run.ours, &path);
  if (larger(by_bus, by_engine) > parts.cycles * (1 + ROUNDING)) {
    parts.cycles = larger(by_bus, by_engine);
    parts.pace = by_bus >= by_engine ? PACE_BUS : PACE_CHANNEL;
  }
  parts.bound = bound;
  parts.cycles = larger(parts.cycles, parts.bound);
  // Where the finish has been limited, the ends must not take more than the whole.
  parts.drain = smaller(parts.drain, parts.cycles - parts.start);
  parts.fill = smaller(parts.fill, parts.cycles - parts.start - parts.drain);
  parts.period = larger(0, parts.cycles - parts.drain - parts.fill - parts.start) / (double)share.steps;
  return parts;
}

// The fewest buffers among the arrays that are fetched most often.
static int64_t usual_depth(const Plan *plan) {
  const Kernel *kernel = &plan->scenario->kernel;
  int64_t commands = 0, depth = 0;
  for (int a = 0; a < kernel->array_count; a++) {
    const ArrayPlan *array = &plan->arrays[a];
    if (kernel->arrays[a].direction != DIRECTION_GET || array->constant || array->commands < commands) continue;
    depth = array->commands > commands ? array->depth : MIN(depth, array->depth);
    commands = array->commands;
  }
  return depth;
}

// The model takes the round trip from the array with the fewest buffers. If that array is seldom fetched, the round
// trips of the others are then underestimated. More buffers cannot slow a run, so the prediction with more buffers for
// that array is a second lower estimate, and the larger of the two is used.
PredictionParts model_predict_with(const Plan *plan, const FittedConstants *fitted) {
  int64_t fewest;
  const PredictionParts parts = predict_above(plan, fitted, model_bound(plan), &fewest);
  const int64_t depth = usual_depth(plan);
  if (depth <= fewest) return parts;
  Plan deeper = *plan;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++)
    if (plan->scenario->kernel.arrays[a].direction == DIRECTION_GET)
      deeper.arrays[a].depth = MAX(depth, plan->arrays[a].depth);
  const PredictionParts usual = predict_above(&deeper, fitted, parts.bound, &fewest);
  return usual.cycles > parts.cycles ? usual : parts;
}

PredictionParts model_predict_unhindered(const Plan *plan) { return model_predict_with(plan, &FITTED_CONSTANTS); }

PredictionParts model_predict_parts(const Plan *plan) {
  PredictionParts parts = model_predict_unhindered(plan);
  double by_path = 0;
  if (plan->precedence != NULL) critical_path_predict(plan->precedence, &by_path);
  if (by_path > parts.cycles) {
    parts.period += (by_path - parts.cycles) / (double)parts.steps;
    parts.cycles = by_path;
    parts.pace = PACE_TILES;
  }
  return parts;
}

double model_predict(const Plan *plan) { return model_predict_parts(plan).cycles; }
