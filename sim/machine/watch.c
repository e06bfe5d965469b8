#include "machine/watch.h"

#include "base/count.h"
#include "machine/recurrence.h"
#include "machine/trend.h"
#include "schedule/cost.h"
#include "schedule/repetition.h"

typedef struct {
  int64_t steps; // of a core
  int64_t positions;
  Recurrence recurrence;
  bool check;
} Cycle;

struct Watch {
  Machine *machine;
  const Core *leader;
  bool can_recur, called, check_trend;
  int64_t started_cores;   // when the leader last began a step
  double events_in_a_step; // of all cores
  int cycle_count;
  Cycle cycles[MAX_LOOPS + 1]; // longest first
  Trend trend;
  State state;
  int64_t *steps;
};

static void add_cycle(Watch *watch, int64_t positions) {
  const Share *share = &watch->leader->share;
  const int64_t steps = positions / count_common_divisor(positions, share->stride);
  if (steps > share->steps / 3 || (watch->cycle_count > 0 && watch->cycles[watch->cycle_count - 1].steps == steps))
    return;
  watch->cycles[watch->cycle_count++] = (Cycle){.steps = steps, .positions = positions};
}

Watch *watch_new(Machine *machine) {
  const Plan *plan = machine->plan;
  const bool can_recur = !machine->options->every_event && !cost_varies(&plan->scenario->platform);
  const bool may_extrapolate = !machine->options->every_event && machine->options->tolerance > 0;
  if (!plan->uniform || !(can_recur || may_extrapolate)) return NULL;
  Watch *watch = g_new0(Watch, 1);
  watch->machine = machine;
  watch->leader = machine->cores;
  watch->can_recur = can_recur;
  double events = (double)plan->steps;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) events += (double)plan->arrays[a].commands;
  watch->events_in_a_step = events / (double)plan->steps * (double)machine->core_count;
  watch->steps = g_new0(int64_t, machine->core_count);
  for (int level = 0; level < plan->level_count; level++)
    if (repetition_notices(plan, level)) add_cycle(watch, plan->levels[level].span * plan->levels[level].count);
  add_cycle(watch, 1);
  return watch;
}

void watch_free(Watch *watch) {
  if (watch == NULL) return;
  for (int cycle = 0; cycle < watch->cycle_count; cycle++) g_free(watch->cycles[cycle].recurrence.saved.words);
  g_free(watch->state.words);
  g_free(watch->steps);
  g_free(watch);
}

void watch_step(Watch *watch, const Core *core) {
  Machine *machine = watch->machine;
  if (watch->leader->place == PLACE_ENDED) watch->leader = core;
  const bool all_started = machine->started_cores == machine->core_count;
  // A timeline records a core's start-up from 0 on the clock, so nothing may be skipped before it.
  if (core != watch->leader || (!all_started && machine->recording != NULL) || core->index == 0 ||
      core->share.steps - core->index <= machine->plan->depth)
    return;
  const int64_t position = core->share.first + core->index * core->share.stride;
  // Each core that starts changes the pattern, and so does each longer cycle: the search then begins afresh.
  bool restart = watch->started_cores != machine->started_cores;
  watch->started_cores = machine->started_cores;
  for (Cycle *cycle = watch->cycles; cycle < watch->cycles + watch->cycle_count; cycle++) {
    if (restart) cycle->recurrence.span = cycle->recurrence.age = 0;
    if (position % cycle->positions >= cycle->positions / cycle->steps) continue;
    restart = restart || cycle->steps > 8 * machine->plan->depth;
    if (watch->can_recur && recurrence_wants_look(&cycle->recurrence, watch->events_in_a_step * (double)cycle->steps))
      watch->called = cycle->check = true;
  }
  if (machine->options->tolerance > 0 && all_started && trend_wants_look(&watch->trend, core))
    watch->called = watch->check_trend = true;
  if (watch->called) signal_raise(&machine->host_signal);
}

bool watch_is_called(const Watch *watch) { return watch->called; }

static void look_for_recurrence(Watch *watch) {
  bool recorded = false;
  for (Cycle *cycle = watch->cycles; cycle < watch->cycles + watch->cycle_count; cycle++) {
    if (!cycle->check) continue;
    if (!recorded) recurrence_record(watch->machine, &watch->state);
    recorded = true;
    recurrence_look(&cycle->recurrence, watch->machine, &watch->state, watch->steps);
    cycle->check = false;
  }
}

static int64_t longest_cycle_within(const Watch *watch, int64_t steps) {
  for (const Cycle *cycle = watch->cycles; cycle < watch->cycles + watch->cycle_count; cycle++)
    if (cycle->steps <= steps) return cycle->steps;
  return 1;
}

static void look_for_trend(Watch *watch) {
  watch->check_trend = false;
  const int64_t span = watch->trend.span;
  const TrendCycles cycles = {longest_cycle_within(watch, watch->leader->index - span),
                              longest_cycle_within(watch, 2 * span)};
  if (!trend_look(&watch->trend, watch->machine, cycles, watch->steps)) return;
  for (Cycle *cycle = watch->cycles; cycle < watch->cycles + watch->cycle_count; cycle++)
    cycle->recurrence.span = cycle->recurrence.age = 0;
}

void watch_look(Watch *watch) {
  engine_await(INSTANT_OBSERVE);
  watch->called = false;
  Machine *machine = watch->machine;
  const LongTicks skipped = machine->skipped;
  look_for_recurrence(watch);
  if (watch->check_trend) look_for_trend(watch);
  if (machine->skipped == skipped || machine->started_cores == machine->core_count) return;
  for (int64_t c = 0; c < machine->cluster_count; c++) signal_raise(&machine->clusters[c].signal);
}
