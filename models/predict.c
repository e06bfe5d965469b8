// The prediction is the longest of three paths: through the program of the worker that finishes last, at the rates
// that its company allows; along a bus that is never idle; and along a shared engine that is never idle.
#include "models/predict.h"

#include "models/chance.h"
#include "models/neighbours.h"
#include "models/saturation.h"

static void run_critical_worker(const Forecast *forecast, WorkerRun *run) {
  const Pipeline *pipeline = &forecast->crowd.pipeline;
  Share share = plan_share(pipeline->plan, forecast->critical->last_worker);
  share.start_cycles = forecast->critical->last_start;
  const Course course = {.fill = forecast->fill,
                         .early = forecast->early.steady.rates,
                         .late = forecast->late.steady.rates,
                         .drain = forecast_drain(forecast),
                         .typical = &forecast->early.steady.times};
  worker_run(pipeline, &share, &course, run);
}

// The critical worker's finish if it had the machine to itself.
static double finish_alone(const Forecast *forecast) {
  const Pipeline *pipeline = &forecast->crowd.pipeline;
  Steady alone;
  steady_settle(&forecast->crowd, 1, 1, &alone);
  const Share share = plan_share(pipeline->plan, forecast->critical->last_worker);
  const Course course = {alone.rates[DIRECTION_GET], alone.rates, alone.rates, alone.rates[DIRECTION_PUT],
                         &alone.times};
  WorkerRun run;
  worker_run(pipeline, &share, &course, &run);
  return run.finish;
}

// The mean contention overstates the delay of a step that is much larger than those it meets. So the finish is at most
// that on an idle machine, plus all the time of the bus or of the shared engine.
static double capped_finish(const Forecast *forecast, const WorkerRun *run, double by_engine) {
  if (forecast->company.cohorts.count == 1) return run->finish;
  const double delay = forecast->crowd.pipeline.engine_channels > 0 ? by_engine : saturation_longest_delay(forecast);
  return delay + run->computing >= run->finish ? run->finish : smaller(run->finish, finish_alone(forecast) + delay);
}

static PredictionParts predict_above(const Plan *plan, const FittedConstants *fitted, double bound) {
  Forecast forecast;
  WorkerRun run;
  forecast_run(plan, fitted, &forecast);
  run_critical_worker(&forecast, &run);
  const Steady *steady = &forecast.early.steady;
  const Share share = plan_share(plan, forecast.critical->last_worker);

  PredictionParts parts = {
      .start = share.start_cycles,
      .fill = run.first_begin - share.start_cycles,
      .steps = share.steps,
      .drain = run.finish - run.last_end,
      .pace = steady->pace,
      .lockstep = forecast.early.cohesion == 1,
      .contenders = {steady->rates[DIRECTION_GET].contenders, steady->rates[DIRECTION_PUT].contenders}};
  const double by_bus = saturation_of_bus(&forecast, &run), by_engine = saturation_of_engine(&forecast, &run);
  parts.cycles = capped_finish(&forecast, &run, by_engine) + chance_delay(&forecast.crowd, &forecast.company, steady) +
                 neighbours_relay_delay(plan, &forecast.company.cohorts, forecast.critical, &run);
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

// The array with the fewest buffers sets the round trip. If it is seldom fetched, that hides the round trips of the
// others. More buffers for it cannot slow the run, so the prediction with them holds too.
PredictionParts model_predict_with(const Plan *plan, const FittedConstants *fitted) {
  const PredictionParts parts = predict_above(plan, fitted, model_bound(plan));
  const int64_t depth = usual_depth(plan);
  if (depth <= demand_depth(plan, DIRECTION_GET)) return parts;
  Plan deeper = *plan;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++)
    if (plan->scenario->kernel.arrays[a].direction == DIRECTION_GET)
      deeper.arrays[a].depth = MAX(depth, plan->arrays[a].depth);
  const PredictionParts usual = predict_above(&deeper, fitted, parts.bound);
  return usual.cycles > parts.cycles ? usual : parts;
}

PredictionParts model_predict_parts(const Plan *plan) { return model_predict_with(plan, &FITTED_CONSTANTS); }

double model_predict(const Plan *plan) { return model_predict_parts(plan).cycles; }
