#include "machine/trend.h"

#include "base/count.h"
#include "base/statistics.h"
#include "machine/labour.h"

#include <math.h>

enum { FIRST_WINDOW_STEPS = 16, MOST_LANDINGS = 2048 };

// Cores can drift slowly towards a different pattern. So the steps simulated, times the tolerance, must reach the
// first of these, and must number the second unless a limit of steps leaves no room for that.
static const double LEAST_EFFORT = 40, LEAST_STEPS = 16000;

// In tolerances:
static const double SETTLED = 0.5; // how far a window's pace may be from the mean, and a landing from its place
static const double STILL = 0.1;   // a steady change of pace that is too small to be drift
static const double UNLIKE = 2;    // how unlike the window's the skipped steps may be; only their price's error counts

// Of the way to the first change: the skips to try.
static const double REACHES[] = {1, 0.9, 0.75, 0.5, 0.25, 0.1};

// How much faster than the mean a core went, as a fraction.
struct CorePace {
  double lead, earlier_lead;
  double expected; // its pace during a skip
  int64_t room;    // the most steps that it can skip
};

bool trend_wants_look(const Trend *trend, const Core *leader) {
  return trend->span == 0 || leader->index - trend->mark.cores[leader - leader->machine->cores].index >= trend->span;
}

static int64_t count_running(const Machine *machine) {
  int64_t running = 0;
  for (int64_t c = 0; c < machine->core_count; c++)
    if (core_is_running(&machine->cores[c])) running += machine->cores[c].weight;
  return running;
}

// A core is timed from one start of a step to another, which keeps whole-step rounding out of its pace.
static Labour measure_window(Trend *trend, const Machine *machine) {
  Labour all = {0};
  memmove(trend->pace + 1, trend->pace, sizeof trend->pace - sizeof *trend->pace);
  trend->pace[0] = 0;
  for (int64_t c = 0; c < machine->core_count; c++) {
    const Core *core = &machine->cores[c];
    if (!core_is_running(core)) continue;
    const Labour labour = labour_of(core, trend->mark.cores[c].index, core->index);
    const double ticks = (double)(core->step_began - trend->mark.cores[c].step_began);
    labour_add(&all, &labour, (double)core->weight);
    trend->cores[c].expected = ticks > 0 ? labour.cycles / ticks : 0;
    trend->pace[0] += trend->cores[c].expected * (double)core->weight / (double)trend->running_cores;
  }
  for (CorePace *core = trend->cores; core < trend->cores + machine->core_count; core++) {
    core->earlier_lead = core->lead;
    core->lead = core->expected / trend->pace[0] - 1;
  }
  trend->windows++;
  return all;
}

static double mean_pace(const Trend *trend) { return statistics_mean(trend->pace, TREND_WINDOWS); }

// Jitter goes both ways. A pace that has moved one way in every window may go on, however close the windows are.
static bool is_drifting(const Trend *trend, double tolerance) {
  int rises = 0;
  for (int window = 1; window < TREND_WINDOWS; window++) rises += trend->pace[window - 1] > trend->pace[window];
  const double change = fabs(trend->pace[0] / trend->pace[TREND_WINDOWS - 1] - 1);
  return (rises == 0 || rises == TREND_WINDOWS - 1) && change > STILL * tolerance;
}

static bool has_settled(const Trend *trend, const Machine *machine) {
  const double tolerance = machine->options->tolerance, limit = (double)machine->options->step_limit;
  const double least = fmax(LEAST_EFFORT / tolerance, limit > 0 ? fmin(LEAST_STEPS, limit / 4) : LEAST_STEPS);
  if (trend->windows < TREND_WINDOWS || (double)(machine->simulated_steps - trend->first_simulated_step) < least)
    return false;
  const double mean = mean_pace(trend);
  for (int window = 0; window < TREND_WINDOWS; window++)
    if (!(fabs(trend->pace[window] - mean) < SETTLED * tolerance * mean)) return false;
  return !is_drifting(trend, tolerance);
}

// A core keeps as much of a lead, or a lag, as it had in both of the last windows. The rest is jitter.
static void expect_paces(Trend *trend, const Machine *machine) {
  double mean = 0;
  for (int64_t c = 0; c < machine->core_count; c++) {
    CorePace *pace = &trend->cores[c];
    if (!core_is_running(&machine->cores[c])) continue;
    pace->expected = 1 + CLAMP(0, fmin(pace->lead, pace->earlier_lead), fmax(pace->lead, pace->earlier_lead));
    mean += pace->expected * (double)machine->cores[c].weight / (double)trend->running_cores;
  }
  for (int64_t c = 0; c < machine->core_count; c++) trend->cores[c].expected *= mean_pace(trend) / mean;
}

// The end of a row can change the whole pattern, as when it breaks up cores in lockstep. So a skip stops short of any
// change in a core's steps, unless that recurs with the cycle, which they have all been through.
static double ticks_to_first_change(Trend *trend, const Machine *machine, int64_t cycle) {
  double ticks = INFINITY;
  for (int64_t c = 0; c < machine->core_count; c++) {
    const Core *core = &machine->cores[c];
    if (!core_is_running(core)) continue;
    trend->cores[c].room = mark_room(&trend->mark, core, cycle);
    ticks =
        fmin(ticks, labour_of(core, core->index, core->index + trend->cores[c].room).cycles / trend->cores[c].expected);
  }
  return ticks;
}

// Whether the buffers and commands that the core has in flight would suit the steps so much further on.
static bool can_land(const Core *core, int64_t skip) {
  const Plan *plan = core->machine->plan;
  for (int64_t index = core->index; index < core->index + mark_lead(core); index++) {
    Step here, there;
    plan_step(plan, &core->share, index, &here);
    plan_step(plan, &core->share, index + skip, &there);
    if (here.renewed != there.renewed || here.begins_tile != there.begins_tile || here.ends_tile != there.ends_tile)
      return false;
    for (int a = 0; core->streams != NULL && a < plan->scenario->kernel.array_count; a++)
      if ((here.moved[a].bytes == 0) != (there.moved[a].bytes == 0)) return false;
  }
  return true;
}

// Moves a skip to the nearest that can land, if that is near enough.
static bool find_landing(const Core *core, int64_t room, int64_t *skip) {
  const double allowed = SETTLED * core->machine->options->tolerance * (double)*skip;
  for (int64_t miss = 0; (double)miss + 0.5 <= allowed && miss < MOST_LANDINGS; miss++)
    for (int side = 1; side >= (miss == 0 ? 1 : -1); side -= 2) {
      if (*skip + side * miss > room || !can_land(core, *skip + side * miss)) continue;
      *skip += side * miss;
      return true;
    }
  return false;
}

// Finds the steps that each core takes in so many ticks. Fails if those are too unlike the window's.
static bool plan_skip(const Trend *trend, const Machine *machine, const Labour *window, double ticks, int64_t *steps) {
  Labour skipped = {0};
  for (int64_t c = 0; c < machine->core_count; c++) {
    const Core *core = &machine->cores[c];
    if (!core_is_running(core)) continue;
    Labour covered;
    const double half_step = window->cycles / (double)(trend->running_cores * trend->span) / 2;
    steps[c] = labour_steps_within(core, trend->cores[c].room, ticks * trend->cores[c].expected + half_step, &covered);
    labour_add(&skipped, &covered, (double)core->weight);
  }
  if (!(labour_mismatch(window, &skipped) <= UNLIKE * machine->options->tolerance)) return false;

  // Cores that exchange halos wait for each other by the numbers of their steps.
  const bool exchanges = machine->plan->scenario->schedule.sharing == SHARING_EXCHANGE;
  int64_t fewest = INT64_MAX;
  for (int64_t c = 0; c < machine->core_count; c++) fewest = MIN(fewest, steps[c]);
  for (int64_t c = 0; c < machine->core_count; c++) {
    const Core *core = &machine->cores[c];
    if (exchanges) steps[c] = fewest;
    if (core_is_running(core) &&
        !(find_landing(core, trend->cores[c].room, &steps[c]) && (!exchanges || steps[c] == fewest)))
      return false;
  }
  return true;
}

static bool extrapolate(Trend *trend, Machine *machine, const Labour *labour, int64_t cycle, int64_t *steps) {
  expect_paces(trend, machine);
  const double window = (double)(machine_now(machine) - trend->mark.time),
               most = ticks_to_first_change(trend, machine, cycle);
  for (const double *reach = REACHES; reach < REACHES + G_N_ELEMENTS(REACHES); reach++) {
    const double times = most * *reach / window;
    if (!(times > 1 && isfinite(times))) break;
    if (!plan_skip(trend, machine, labour, times * window, steps)) continue;
    machine->extrapolated = true;
    const int64_t parts = INT64_C(1) << MAX(0, 60 - ilogb(times) - 8);
    mark_repeat(&trend->mark, machine, llrint(times * (double)parts), parts, steps);
    return true;
  }
  return false;
}

bool trend_look(Trend *trend, Machine *machine, TrendCycles cycles, int64_t *steps) {
  if (trend->cores == NULL) trend->cores = machine_allocate(machine, (size_t)machine->core_count * sizeof(CorePace));
  const int64_t running = count_running(machine);
  bool skipped = false;
  if (running != trend->running_cores) {
    trend->running_cores = running;
    trend->windows = 0;
    trend->first_simulated_step = machine->simulated_steps;
    trend->span = FIRST_WINDOW_STEPS;
  } else {
    const Labour window = measure_window(trend, machine);
    skipped = has_settled(trend, machine) && extrapolate(trend, machine, &window, cycles.passed, steps);
    if (!skipped) trend->span = count_round_up(trend->span + trend->span / 3, cycles.short_enough);
  }
  mark_set(&trend->mark, machine);
  return skipped;
}
