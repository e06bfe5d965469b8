#include "models/loop_nest.h"

#include "base/count.h"

// Each buffer beyond the second is free one period sooner. worker_path.c counts the round trips that recur in every
// step, so the lead here is at least large enough to hide them.
static double lead_of(const NestWalk *walk, const StepTimes *times, Direction direction) {
  const Pipeline *pipeline = walk->pipeline;
  if (pipeline->depth[direction] <= 2) return 0;
  const double span = direction == DIRECTION_PUT ? pipeline->span : 1;
  return larger((pipeline->depth[direction] - 2) * span * walk->typical_period,
                pipeline_round_trip(pipeline, times, direction) - 2 * pipeline_busiest(pipeline, times));
}

void loop_nest_time_step(const NestWalk *walk, const Step *step, const Demand *demand, const Rate *rates,
                         TimedStep *timed) {
  pipeline_times(walk->pipeline, demand, rates, &timed->times);
  timed->begins_tile = step->begins_tile;
  timed->ends_tile = step->ends_tile;
  timed->ends_share = false;
  for (int d = 0; d < DIRECTIONS; d++) timed->lead[d] = lead_of(walk, &timed->times, (Direction)d);
}

// What a walk advances: a worker's clocks, or the rows of a matrix that occurs `weight` times in the share.
typedef struct {
  Clocks *clocks;
  int count;
  double weight;
} Target;

static void time_position(const NestWalk *walk, int64_t position, TimedStep *timed) {
  Step step;
  Demand demand;
  plan_step_within(walk->pipeline->plan, walk->share, position, &step);
  demand_of_step(walk->pipeline->channels, &step, &demand);
  loop_nest_time_step(walk, &step, &demand, walk->rates, timed);
}

static void advance_step(NestWalk *walk, int64_t position, Target target) {
  TimedStep timed;
  time_position(walk, position, &timed);
  pipeline_add_times(&walk->total, &timed.times, target.weight);
  for (int row = 0; row < target.count; row++) maxplus_advance(walk->pipeline, &timed, &target.clocks[row]);
}

static void advance_range(NestWalk *walk, int level, int64_t first, int64_t end, Target target);

// Advances over `count` equal tiles of the level, the first at `start`. Unless `opened`, that tile's first step is
// skipped.
static void advance_equal_tiles(NestWalk *walk, int level, int64_t start, int64_t count, bool opened, Target target) {
  const int64_t span = walk->share->levels[level].span, first_steps = count - !opened;
  if (count == 1) {
    if (opened) advance_step(walk, start, target);
    advance_range(walk, level + 1, start + 1, start + span, target);
    return;
  }
  // The middle tile represents them all, which also suits boxes that grow evenly.
  const int64_t middle = start + count / 2 * span;
  MaxPlusMatrix tile;
  TimedStep first_step;
  time_position(walk, middle, &first_step);
  maxplus_of_step(walk->pipeline, &first_step, &tile);
  pipeline_add_times(&walk->total, &first_step.times, target.weight * (double)first_steps);
  if (span > 1) {
    MaxPlusMatrix rest;
    maxplus_identity(&rest);
    advance_range(walk, level + 1, middle + 1, middle + span,
                  (Target){rest.from, CLOCKS, target.weight * (double)count});
    maxplus_repeat(&rest, 1, tile.from, CLOCKS);
    if (!opened) maxplus_repeat(&rest, 1, target.clocks, target.count);
  }
  maxplus_repeat(&tile, first_steps, target.clocks, target.count);
}

// The range lies within one pass through the level's tiles, after the first step of that pass.
static void advance_range(NestWalk *walk, int level, int64_t first, int64_t end, Target target) {
  while (first < end) {
    const Level *cut = &walk->share->levels[level];
    const int64_t offset = first % cut->span, start = first - offset;
    const int64_t digit = start / cut->span % cut->count, equal = level_run_end(cut, digit) - digit;
    const int64_t whole = offset > 1 ? 0 : MIN(equal, (end - start) / cut->span);
    if (whole > 0) {
      advance_equal_tiles(walk, level, start, whole, offset == 0, target);
      first = start + whole * cut->span;
      continue;
    }
    if (offset == 0) advance_step(walk, first++, target);
    advance_range(walk, level + 1, first, MIN(end, start + cut->span), target);
    first = start + cut->span;
  }
}

static void advance_chunk(NestWalk *walk, int64_t first, int64_t end, Target target) {
  for (Repeat repeat; first < end; first += repeat.steps * repeat.count) {
    repeat = plan_repeat_in_chunk(walk->pipeline->plan, walk->share->part, first, end);
    if (repeat.count == 1) {
      advance_step(walk, first, target);
      continue;
    }
    MaxPlusMatrix once;
    maxplus_identity(&once);
    advance_chunk(walk, first, first + repeat.steps, (Target){once.from, CLOCKS, target.weight * (double)repeat.count});
    maxplus_power(&once, repeat.count, target.clocks, target.count);
  }
}

static void advance_copies(NestWalk *walk, const TimedStep *timed, int64_t count, Clocks *clocks) {
  MaxPlusMatrix step;
  maxplus_of_step(walk->pipeline, timed, &step);
  maxplus_repeat(&step, count, clocks, 1);
  pipeline_add_times(&walk->total, &timed->times, (double)count);
}

// The others' tiles in a round are of the mean size, so a larger tile has the bus to itself for a part of its time.
static void time_among_others(const NestWalk *walk, int64_t position, TimedStep *timed) {
  time_position(walk, position, timed);
  Rate rates[DIRECTIONS];
  for (int d = 0; d < DIRECTIONS; d++) {
    rates[d] = walk->rates[d];
    if (timed->times.data[d] <= walk->typical->data[d] || rates[d].contenders <= 1) continue;
    const double contended = blended(1 / rates[d].contenders, 1, walk->typical->data[d] / timed->times.data[d]);
    rates[d].contenders *= contended;
    rates[d].bus *= contended;
    rates[d].link *= contended;
  }
  NestWalk among = *walk;
  among.rates = rates;
  time_position(&among, position, timed);
  // The host's threads work ahead through their slots, so their mean pace applies.
  for (int d = 0; d < DIRECTIONS; d++)
    timed->times.spacing[d] = smaller(timed->times.spacing[d], walk->typical->spacing[d]);
}

// Advances over `count` rounds of tiles dealt round-robin. Each is timed as the second whole tile of the row at
// `position`, or else its first.
static void advance_rounds(NestWalk *walk, int64_t position, int64_t count, Clocks *clocks) {
  if (count == 0) return;
  const Plan *plan = walk->pipeline->plan;
  const Level *row = &plan->levels[plan->level_count - 1];
  TimedStep timed;
  time_among_others(walk, MIN(position + (row->count - row->ragged > 1), plan->steps - 1), &timed);
  advance_copies(walk, &timed, count, clocks);
}

// Neighbours wait for each other, so a round lasts as long as a whole tile until it lies wholly in the outermost
// loop's last tile.
static void advance_round_robin(NestWalk *walk, int64_t first, int64_t end, Clocks *clocks) {
  const Plan *plan = walk->pipeline->plan;
  const int64_t edge = plan->steps - plan->levels[0].span;
  const int64_t short_from = CLAMP(count_divide_up(edge, plan->workers), first, end);
  advance_rounds(walk, 0, short_from - first, clocks);
  advance_rounds(walk, edge, end - short_from, clocks);
}

static void add_kind(const Step *step, int64_t count, void *context) {
  NestWalk *walk = context;
  Demand demand;
  StepTimes times;
  demand_of_step(walk->pipeline->channels, step, &demand);
  pipeline_times(walk->pipeline, &demand, walk->rates, &times);
  pipeline_add_times(&walk->total, &times, (double)count);
}

// Affine bounds leave no equal tiles to repeat, so the range's mean step is repeated, with a fraction of a put in each.
static void advance_mean(NestWalk *walk, const Share *share, int64_t first, int64_t end, Clocks *clocks) {
  const Pipeline *pipeline = walk->pipeline;
  const int64_t from = share->first + first * share->stride, to = share->first + (end - 1) * share->stride + 1;
  NestWalk tally = {.pipeline = pipeline, .rates = walk->rates};
  plan_tally(pipeline->plan, share, from, to, add_kind, &tally);
  TimedStep mean = {.begins_tile = true, .ends_tile = true};
  pipeline_add_times(&mean.times, &tally.total, 1 / (double)(to - from));
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) mean.lead[d] = lead_of(walk, &mean.times, d);
  advance_copies(walk, &mean, end - first, clocks);
}

void loop_nest_advance(NestWalk *walk, const Share *share, int64_t first, int64_t end, Clocks *clocks) {
  if (first >= end) return;
  if (share->part != NULL && share->part->irregular)
    advance_chunk(walk, first, end, (Target){clocks, 1, 1});
  else if (walk->pipeline->plan->uneven && share->part == NULL)
    advance_mean(walk, share, first, end, clocks);
  else if (share->stride > 1)
    advance_round_robin(walk, first, end, clocks);
  else
    advance_range(walk, 0, share->first + first, share->first + end, (Target){clocks, 1, 1});
}
