#include "models/worker_path.h"

#include "models/loop_nest.h"

#include <math.h>

// The clocks count each step's gets as issued in that step, and on one channel each put as served before the next
// step's gets. In truth the gets run d − 1 steps ahead, which matters only at the two ends of the share.
typedef struct {
  NestWalk walk;
  const Share *share;
  const PathRates *path_rates;
  TimedStep first, last;
  Clocks clocks;
  double early_issue;   // of the gets that are issued before the first step
  double deferred_puts; // the channel's time for the puts that are served after later steps' gets
} Program;

static void time_end_step(const Program *program, int64_t index, const Rate *rates, TimedStep *timed) {
  const Plan *plan = program->walk.pipeline->plan;
  Step step;
  Demand demand;
  plan_step(plan, program->share, index, &step);
  if (index == 0)
    demand_of_first_step(plan, &step, program->share->steps, &demand);
  else
    demand_of_step(plan, &step, &demand);
  if (index == program->share->steps - 1) demand.awaited[DIRECTION_PUT] = demand.moved[DIRECTION_PUT];
  loop_nest_time_step(&program->walk, &step, &demand, rates, timed);
  timed->ends_share = index == program->share->steps - 1;
}

// Returns when the first computation begins.
static double advance_first(Program *program) {
  const Pipeline *pipeline = program->walk.pipeline;
  const PathRates *path_rates = program->path_rates;
  const Share *share = program->share;
  const Rate rates[DIRECTIONS] = {path_rates->fill,
                                  share->steps > 1 ? path_rates->early[DIRECTION_PUT] : path_rates->drain};
  time_end_step(program, 0, rates, &program->first);
  StepTimes *first = &program->first.times;
  const double first_issue = first->issue[DIRECTION_GET], start = share->start_cycles;
  first->service[DIRECTION_GET] += larger(0, first->staging[DIRECTION_GET] - first_issue);

  const double ahead = smaller(pipeline->depth[DIRECTION_GET], (double)share->steps) - 1;
  program->early_issue = ahead * smaller(path_rates->typical->issue[DIRECTION_GET], first_issue);
  if (share->steps == 2 && program->early_issue > 0) {
    time_end_step(program, 1, rates, &program->last);
    program->early_issue = program->last.times.issue[DIRECTION_GET];
  }
  program->clocks = (Clocks){{-INFINITY, start + program->early_issue, -INFINITY, start, -INFINITY}};
  const double begin = maxplus_advance(pipeline, &program->first, &program->clocks);
  program->clocks.at[CLOCK_GET_BUFFER] = -INFINITY;
  if (!pipeline->one_channel || ahead == 0) return begin;

  const double span = (double)pipeline->plan->steps_per_tile;
  const double fetched = pipeline->engine_channels > 0 ? first->busy[DIRECTION_GET]
                                                       : first->service[DIRECTION_GET] + first->trailing[DIRECTION_GET];
  program->deferred_puts = floor(ahead / span) * (span == 1 ? first : path_rates->typical)->busy[DIRECTION_PUT] * span;
  program->clocks.at[CLOCK_GETS] = start + fetched + first->busy[DIRECTION_PUT] - program->deferred_puts;
  return begin;
}

// The mean step for timing round trips, which join one step's computation and puts to a later step's gets. It averages
// the computation and puts of all steps but the last, and the gets of all but the first and the last.
static StepTimes mean_of_middle(const Program *program) {
  const double later_steps = (double)program->share->steps - 1;
  const StepTimes *gets = later_steps > 1 ? &program->walk.total : &program->last.times;
  const double getting = larger(1, later_steps - 1);
  StepTimes mean = {0};
  pipeline_add_times(&mean, &program->walk.total, 1 / later_steps);
  pipeline_add_times(&mean, &program->first.times, 1 / later_steps);
  mean.issue[DIRECTION_GET] = gets->issue[DIRECTION_GET] / getting;
  mean.busy[DIRECTION_GET] = gets->busy[DIRECTION_GET] / getting;
  mean.service[DIRECTION_GET] = gets->service[DIRECTION_GET] / getting;
  mean.latency[DIRECTION_GET] = gets->latency[DIRECTION_GET] / getting;
  return mean;
}

// With d buffers, a step begins at least one round trip after the step d before it. Returns when the last step begins
// by that chain of round trips. For d = 1 the clocks already hold the chain.
static double after_get_trips(const Program *program, const StepTimes *middle) {
  const Pipeline *pipeline = program->walk.pipeline;
  const StepTimes *first = &program->first.times, *last = &program->last.times;
  const int64_t depth = (int64_t)pipeline->depth[DIRECTION_GET], later_steps = program->share->steps - 1;
  const int64_t trips = later_steps / depth;
  if (depth == 1) return 0;
  const double unchained =
      larger(trips > 0 ? pipeline_core(middle) : middle->issue[DIRECTION_GET], middle->busy[DIRECTION_GET]);
  return program->share->start_cycles + first->service[DIRECTION_GET] + first->latency[DIRECTION_GET] +
         (double)(later_steps % depth) * unchained +
         (double)trips * pipeline_round_trip(pipeline, middle, DIRECTION_GET) + last->service[DIRECTION_GET] -
         middle->service[DIRECTION_GET];
}

// The same for the result buffers, each of which is held for a whole tile.
static double after_put_trips(const Program *program, const StepTimes *middle, double first_begin) {
  const Pipeline *pipeline = program->walk.pipeline;
  const int64_t depth = (int64_t)pipeline->depth[DIRECTION_PUT], later_tiles = program->share->tiles - 1;
  const int64_t trips = later_tiles / depth;
  if (depth == 1 || trips == 0) return 0;
  const double span = (double)program->share->steps / (double)program->share->tiles;
  const double unchained =
      larger(pipeline_core(middle), larger(middle->busy[DIRECTION_GET], middle->busy[DIRECTION_PUT]));
  const double until_last_tile =
      (double)(later_tiles % depth) * unchained + (double)trips * pipeline_round_trip(pipeline, middle, DIRECTION_PUT);
  return first_begin + span * until_last_tile + (span - 1) * pipeline_core(middle);
}

// Returns when the last computation begins.
static double advance_rest(Program *program, double first_begin) {
  const Pipeline *pipeline = program->walk.pipeline;
  const PathRates *path_rates = program->path_rates;
  const Share *share = program->share;
  Clocks *clocks = &program->clocks;
  const int64_t late_from = CLAMP(share->steps - pipeline->plan->steps_per_tile, 1, share->steps - 1);
  program->walk.rates = path_rates->early;
  loop_nest_advance(&program->walk, share, 1, late_from, clocks);
  program->walk.rates = path_rates->late;
  loop_nest_advance(&program->walk, share, late_from, share->steps - 1, clocks);
  const Rate rates[DIRECTIONS] = {path_rates->late[DIRECTION_GET], path_rates->drain};
  time_end_step(program, share->steps - 1, rates, &program->last);

  // The last steps have no gets left to issue. That also brings the puts forward, as far as they wait for the core.
  const StepTimes middle = mean_of_middle(program);
  const double puts_idle = (pipeline_core(&middle) - middle.busy[DIRECTION_PUT]) * (double)(share->steps - 2);
  clocks->at[CLOCK_CORE] -= program->early_issue;
  clocks->at[CLOCK_PUTS] -= clamped(puts_idle, 0, program->early_issue - path_rates->typical->issue[DIRECTION_GET]);
  const double by_clocks = maxplus_advance(pipeline, &program->last, clocks);
  return larger(by_clocks, larger(after_get_trips(program, &middle), after_put_trips(program, &middle, first_begin)));
}

void worker_path_find(const Pipeline *pipeline, const Share *share, const PathRates *path_rates, WorkerPath *path) {
  Program program;
  program.walk = (NestWalk){.pipeline = pipeline, .share = share, .typical = path_rates->typical};
  program.walk.typical_period = pipeline_busiest(pipeline, path_rates->typical);
  program.share = share;
  program.path_rates = path_rates;
  program.deferred_puts = 0;
  path->first_begin = advance_first(&program);
  const double last_begin = share->steps > 1 ? advance_rest(&program, path->first_begin) : path->first_begin;
  path->last = share->steps > 1 ? program.last.times : program.first.times;
  path->computing =
      program.first.times.compute + (share->steps > 1 ? program.walk.total.compute + path->last.compute : 0);
  path->last_end = last_begin + path->last.compute;
  double last_byte = larger(program.clocks.at[CLOCK_PUTS], path->last_end + path->last.service[DIRECTION_PUT]);
  if (pipeline->one_channel) last_byte = larger(last_byte, program.clocks.at[CLOCK_GETS] + program.deferred_puts);
  path->finish = last_byte + path->last.latency[DIRECTION_PUT] + path->last.staging[DIRECTION_PUT];
  if (share->steps == 1 || path->last.staging[DIRECTION_PUT] == 0) return;
  // The host's thread begins with the first tile's puts, and has all the others' to copy after them.
  const StepTimes *first = &program.first.times;
  const double staging =
      first->staging[DIRECTION_PUT] + program.walk.total.staging[DIRECTION_PUT] + path->last.staging[DIRECTION_PUT];
  path->finish = larger(path->finish, path->first_begin + first->compute + first->service[DIRECTION_PUT] +
                                          first->latency[DIRECTION_PUT] + staging);
}
