#include "shortcuts/extrapolation.h"

#include "base/count.h"
#include "base/statistics.h"
#include "machine/step_cache.h"
#include "shortcuts/step_cost.h"

enum { BATCHES = 20 };

// A run can hold one pace for thousands of steps and then change to another. So the first sample is a tenth of the run,
// within these limits on the steps of all cores together.
enum { FEWEST_SAMPLE_STEPS = 8000, MOST_SAMPLE_STEPS = 200000 };

// Student's t for 95% confidence, with BATCHES - 1 degrees of freedom.
static const double T_QUANTILE = 2.093;

// Batches that differ by no more than this fraction are equal.
static const double ROUNDING = 1e-12;

// A core is timed from one start of a step to another, which keeps the rounding to whole steps out of its pace.
struct CoreSample {
  int64_t index;
  LongTicks began;
  double costs[BATCHES], ticks[BATCHES];
  double pace;  // 0 until a sample has ended
  int64_t room; // the most steps that it can skip
};

int64_t extrapolation_sample_steps(const Extrapolation *extrapolation) { return BATCHES * extrapolation->batch_steps; }

// Sets the core's pace, and returns half the width of its confidence interval as a fraction of it. The interval is
// widened if successive batches are correlated, as when the pace drifts. It is also widened to cover the previous
// sample's pace, and so the first sample is only a warm-up.
static double estimate_pace(CoreSample *core) {
  const double cost = statistics_mean(core->costs, BATCHES), earlier_pace = core->pace;
  core->pace = cost / statistics_mean(core->ticks, BATCHES);
  double squares = 0, successive = 0, previous = 0;
  for (int b = 0; b < BATCHES; b++) {
    const double residual = (core->costs[b] - core->pace * core->ticks[b]) / cost;
    squares += residual * residual;
    successive += b > 0 ? (residual - previous) * (residual - previous) : 0;
    previous = residual;
  }
  const double correlation =
      squares > ROUNDING * ROUNDING ? fmax(0, 1 - successive / (2 * squares)) : 0; // von Neumann's estimate
  const double variance = squares / (BATCHES * (BATCHES - 1)) * (1 + correlation) / (1 - correlation);
  const double half_width = T_QUANTILE * sqrt(variance), change = fabs(earlier_pace / core->pace - 1);
  return half_width < change ? change : half_width;
}

// Whether the buffers and commands that the core has in flight would suit the steps so much further on.
static bool can_land(Core *core, int64_t skip, StepCursor cursors[2]) {
  for (int64_t index = core->index; index < core->index + skip_lead(core); index++) {
    const CostedStep *here = step_at(core, &cursors[0], index);
    const CostedStep *there = step_at(core, &cursors[1], index + skip);
    if (here->renewed != there->renewed || here->begins_tile != there->begins_tile ||
        here->ends_tile != there->ends_tile || here->has_halo != there->has_halo)
      return false;
    for (int s = 0; s < core->stage->stream_count; s++)
      if ((core->streams[s].hop_count > 1 || core->streams[s].multicast != NULL) &&
          here->streams[s].hops[0].commands != there->streams[s].hops[0].commands)
        return false;
  }
  return true;
}

// Moves a skip to the nearest that can land. Returns by what fraction, or infinity if that is more than `allowed`.
static double find_landing(Core *core, int64_t room, double allowed, StepCursor cursors[2], int64_t *skip) {
  cursors[0].end = cursors[1].end = 0; // they were another core's
  const int64_t wanted = *skip;
  for (int64_t miss = 0; (double)miss + 0.5 <= allowed * (double)wanted; miss++)
    for (int side = -1; side <= (miss > 0); side += 2) {
      *skip = wanted + side * miss;
      if (*skip <= room && can_land(core, *skip, cursors)) return ((double)miss + 0.5) / (double)wanted;
    }
  return INFINITY;
}

// The end of a row can change the whole pattern, as when it breaks up cores in lockstep. So a skip stops short of any
// change in a core's steps, unless that recurs with the cycle, which the sample has covered.
static double ticks_to_first_change(const Extrapolation *extrapolation, const Launch *launch, int64_t cycle) {
  double ticks = INFINITY;
  for (int64_t c = 0; c < launch->core_count; c++) {
    const Core *core = &launch->cores[c];
    CoreSample *sample = &extrapolation->cores[c];
    if (!core_is_running(core)) continue;
    sample->room = skip_room(&extrapolation->start, core, cycle);
    ticks = fmin(ticks, step_cost_of(core, core->index, core->index + sample->room) / sample->pace);
  }
  return ticks;
}

// Finds the steps that each core takes in so many ticks. Returns the largest fraction by which a core must miss those.
static double plan_skip(Extrapolation *extrapolation, Launch *launch, double ticks, double allowed, int64_t *steps) {
  int64_t fewest = INT64_MAX;
  for (int64_t c = 0; c < launch->core_count; c++) {
    const CoreSample *sample = &extrapolation->cores[c];
    if (!core_is_running(&launch->cores[c])) continue;
    steps[c] = step_cost_steps_for(&launch->cores[c], sample->room, ticks * sample->pace);
    fewest = MIN(fewest, steps[c]);
  }
  // Cores that wait for each other step by step must all skip as many as the first.
  const bool together = stage_couples_cores(launch->stage);
  double miss = 0;
  for (int64_t c = 0; c < launch->core_count && isfinite(miss); c++) {
    if (!core_is_running(&launch->cores[c])) continue;
    if (together) steps[c] = fewest;
    miss = fmax(miss, find_landing(&launch->cores[c], extrapolation->cores[c].room, allowed, extrapolation->cursors,
                                   &steps[c]));
    if (together && c > 0 && steps[c] != fewest) return INFINITY;
    if (together) fewest = steps[c];
  }
  return miss;
}

// Returns the widest of the cores' intervals.
static double estimate_paces(const Extrapolation *extrapolation, const Launch *launch) {
  double widest = 0;
  for (int64_t c = 0; c < launch->core_count; c++) {
    if (!core_is_running(&launch->cores[c])) continue;
    const double half_width = estimate_pace(&extrapolation->cores[c]);
    widest = isnan(half_width) ? INFINITY : fmax(widest, half_width);
  }
  return widest;
}

static bool extrapolate(Extrapolation *extrapolation, Launch *launch, double half_width, int64_t cycle,
                        int64_t *steps) {
  const double tolerance = launch->machine->options->tolerance;
  const double ticks = ticks_to_first_change(extrapolation, launch, cycle);
  const double times = ticks / (double)(launch_now(launch) - extrapolation->start.time);
  if (!(times > 0 && isfinite(times))) return false;
  const double miss = plan_skip(extrapolation, launch, ticks, tolerance - half_width, steps);
  if (!isfinite(miss)) return false;
  launch->extrapolated = true;
  // The skipped steps would have scattered about their mean too.
  launch->margin_ticks += (half_width * sqrt(1 + 1 / times) + miss) * ticks;
  const int64_t parts = INT64_C(1) << CLAMP(52 - ilogb(times), 0, 52);
  skip_ahead(&extrapolation->start, launch, llrint(times * (double)parts), parts, steps);
  return true;
}

static void end_batch(Extrapolation *extrapolation, const Launch *launch) {
  for (int64_t c = 0; c < launch->core_count; c++) {
    const Core *core = &launch->cores[c];
    CoreSample *sample = &extrapolation->cores[c];
    if (!core_is_running(core)) continue;
    sample->costs[extrapolation->batches] = step_cost_of(core, sample->index, core->index);
    sample->ticks[extrapolation->batches] = (double)(core->step_began - sample->began);
  }
  extrapolation->batches++;
}

// For a sample of about so many steps of all cores together.
static int64_t batch_steps_for(const Launch *launch, int64_t wanted) {
  const int64_t limit = launch->machine->options->step_limit;
  const int64_t steps = CLAMP(wanted, FEWEST_SAMPLE_STEPS, MOST_SAMPLE_STEPS);
  // A limit on steps must leave room for several samples.
  const double batch = (double)(limit > 0 ? MIN(steps, limit / 8) : steps) / BATCHES;
  // One step of a batch must weigh no more than the tolerance.
  const double least = fmin(1 / launch->machine->options->tolerance, 0x1p50);
  return MAX(1, (int64_t)fmax(batch, least) / launch->core_count);
}

bool extrapolation_applies(const Launch *launch) {
  if (!plan_uses_network(launch->plan)) return true;
  for (const Core *core = launch->cores; core < launch->cores + launch->core_count; core++)
    if (core->share.part->short_loops != 0) return false;
  return true;
}

bool extrapolation_look(Extrapolation *extrapolation, Launch *launch, GridCycles cycles, int64_t *steps) {
  bool skipped = false;
  if (extrapolation->cores == NULL) {
    extrapolation->cores = arena_new(&launch->arena, CoreSample, launch->core_count);
    const int64_t tenth = count_multiply(launch->leader->share.steps / 10, launch->core_count);
    extrapolation->batch_steps = batch_steps_for(launch, tenth);
  } else if (extrapolation->ended_cores != launch->ended_cores) {
    extrapolation->batches = 0;
  } else {
    end_batch(extrapolation, launch);
  }
  if (extrapolation->batches == BATCHES) {
    const double half_width = estimate_paces(extrapolation, launch);
    if (half_width < launch->machine->options->tolerance) {
      skipped = extrapolate(extrapolation, launch, half_width, cycles.sampled, steps);
      // Short samples are the cheapest way along a row. Once they have cost as much as a row, one covers a whole row.
      extrapolation->batch_steps = MAX(batch_steps_for(launch, 0), count_divide_up(cycles.affordable, BATCHES));
    } else if (extrapolation->warmed_up) {
      extrapolation->batch_steps *= 2;
    }
    extrapolation->warmed_up = true;
    extrapolation->batches = 0;
  }
  if (extrapolation->batches == 0) checkpoint_set(&extrapolation->start, launch);
  for (int64_t c = 0; c < launch->core_count; c++) {
    extrapolation->cores[c].index = launch->cores[c].index;
    extrapolation->cores[c].began = launch->cores[c].step_began;
  }
  extrapolation->ended_cores = launch->ended_cores;
  extrapolation->leader = launch->leader;
  extrapolation->batch_end = launch->leader->index + extrapolation->batch_steps;
  return skipped;
}
