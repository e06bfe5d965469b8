#include "machine/core.h"

#include "machine/activity.h"
#include "machine/failure.h"
#include "machine/halo.h"
#include "machine/step_cache.h"
#include "machine/sums.h"
#include "machine/transfers.h"
#include "machine/variation.h"

enum { STEPS_BETWEEN_REPORTS = 16384 };

// With `every_event`, a core goes on only when SimGrid's clock has reached its time.
static bool await_clock(Core *core) {
  if (core->time <= group_clock(&core->launch->group)) return true;
  inbox_post(core->reminder.inbox, &core->reminder.done, core->time);
  return false;
}

// Waits for the bus to reach the core's time. After a step with no command nothing else would, and the core would run
// to its end unobserved. The leader also waits for a pause that it has asked for, so that each step can have one.
static bool await_bus(Core *core) {
  BusActor *bus = &core->launch->bus;
  const bool awaits_pause = core->time >= bus->pause && core == core->launch->leader;
  const bool waits = awaits_pause || (!core->has_issued && core->time >= bus->now);
  core->has_issued = waits; // so that the core does not wait again when it is resumed
  if (waits) bus_remind(bus, &core->reminder, core->time);
  return !waits;
}

// An observer may recall an inner stage's later launches, so that the first is most of the work.
static void report_progress(const Launch *launch) {
  Machine *machine = launch->machine;
  if (machine->observer == NULL && launch->controller != NULL) launch = launch->controller->launch;
  double done = 0, steps = 0;
  for (int s = 0; s < launch->stage->launched_together; s++) steps += (double)launch->stage[s].plan->steps;
  for (const Core *core = launch->cores; core < launch->cores + launch->core_count; core++)
    done += (double)core->index * (double)core->workers.weight;
  if (!machine->options->progress(done / steps, machine->options->context))
    machine_fail(machine, ERROR_FAILURE, "the simulation was stopped");
}

_Noreturn static void refuse_length(Machine *machine) {
  machine->out_of_ticks = true;
  machine_fail(machine, ERROR_FAILURE, "the run is too long to simulate step by step; try --tolerance or --analytic");
}

static void begin_step(Core *core) {
  Launch *launch = core->launch;
  Machine *machine = launch->machine;
  if (core->time > launch->last_tick) refuse_length(machine);
  if (machine->options->step_limit > 0 && machine->simulated_steps == machine->options->step_limit)
    machine_fail(machine, ERROR_STEP_LIMIT, "the simulation reached its limit of steps");
  if (++machine->simulated_steps % STEPS_BETWEEN_REPORTS == 0 && machine->options->progress != NULL)
    report_progress(launch);
  if (launch->leader == NULL) launch->leader = core;
  if (launch->leader == core && launch->observed != NULL && machine->observer->step_begun(launch->observed, core))
    bus_pause_after(&launch->bus, core->time);
}

void core_collect(Core *controller, const LaunchResult *inner) {
  Launch *launch = controller->launch;
  const long double ticks_per_cycle = launch->timebase.ticks_per_cycle;
  // Rounded up, so that the next launch starts no sooner than this one ends, but not for an error in the last bits.
  const long double ticks = ceill(inner->duration * ticks_per_cycle * (1 - 0x1p-50L));
  if (controller->time + ticks > launch->last_tick) refuse_length(launch->machine);
  const Ticks end = controller->time + (Ticks)ticks;
  if (is_recorded(launch)) recorder_add_activity(controller, SPAN_INNER_WAIT, NO_ARRAY, end);
  // The controller only waits, so its time counts as that of the inner stage's last core. The largest part takes up
  // the rounding.
  int largest = 0;
  Ticks unbooked = end - controller->time;
  for (int activity = 0; activity < ACTIVITIES; activity++) {
    const Ticks spent = llrintl(inner->spent[activity] * ticks_per_cycle);
    controller->spent[activity] += spent;
    unbooked -= spent;
    if (inner->spent[activity] > inner->spent[largest]) largest = activity;
  }
  controller->spent[largest] += unbooked;
  controller->time = end;
  launch->inner_margin = fmax(launch->inner_margin, inner->margin);
  launch->extrapolated = launch->extrapolated || inner->extrapolated;
}

static bool launch_inner(Core *core, const CostedStep *step) {
  Machine *machine = core->launch->machine;
  const Observer *observer = machine->observer;
  const Stage *inner = stage_inner(core->stage, step->shape);
  const LaunchResult *known = observer != NULL ? observer->recall(observer->context, core, inner) : NULL;
  if (known != NULL) {
    core_collect(core, known);
    return true;
  }
  core->launch->group.held = true;
  core->awaited = inner;
  core->launch->call = (Message){.kind = MESSAGE_LAUNCH, .subject = core};
  inbox_post(&machine->inbox, &core->launch->call, 0);
  return false;
}

static bool compute(Core *core, const CostedStep *step) {
  const Launch *launch = core->launch;
  if (core->stage->inner_count > 0) return launch_inner(core, step);
  const double variation = core->plan->scenario->platform.variation.compute;
  const Ticks ticks =
      variation == 0 ? step->compute
                     : timebase_ticks(&launch->timebase, step->compute_cycles * variation_of_compute(core, variation));
  core_spend_until(core, SPAN_COMPUTE, NO_ARRAY, core->time + ticks);
  return true;
}

// Goes on from the core's place in the step in hand. Returns false if the core is blocked.
static bool run_step(Core *core) {
  const bool has_halo = core->stage->halo.engine != NULL;
  const CostedStep *step = step_at(core, core->cursor, core->index);
  switch (core->place) {
  case PLACE_BEGIN:
    if (!await_bus(core)) return false;
    begin_step(core);
    core->place = PLACE_TAKE_EARLY;
    // fall through
  case PLACE_TAKE_EARLY:
    if (has_halo && !halo_take_early(core, step)) return false;
    core->place = PLACE_RECLAIM;
    // fall through
  case PLACE_RECLAIM:
    if (has_halo && !halo_reclaim(core)) return false;
    if (core->index > 0) transfers_release_inputs(core, step);
    core->place = PLACE_GETS;
    // fall through
  case PLACE_GETS:
    if (!await_clock(core) || !transfers_issue_gets(core)) return false;
    core->place = PLACE_AWAIT_GETS;
    core->quiet = core->lender == NULL ? step->least_compute : 0;
    // fall through
  case PLACE_AWAIT_GETS:
    if (!transfers_await_gets(core, step)) return false;
    core->place = PLACE_HALO;
    // fall through
  case PLACE_HALO:
    if (has_halo && !halo_share(core, step)) return false;
    core->place = PLACE_AWAIT_PUTS;
    // fall through
  case PLACE_AWAIT_PUTS:
    if (step->begins_tile && !transfers_claim_outputs(core, step)) return false;
    core->place = PLACE_AWAIT_HANDOVER;
    // fall through
  case PLACE_AWAIT_HANDOVER:
    if (core->adder != NULL && step->begins_tile && !sums_await_room(core)) return false;
    core->place = PLACE_COMPUTE;
    // fall through
  case PLACE_COMPUTE:
    if (!await_clock(core)) return false;
    core->place = PLACE_TAKE_SUMS;
    core->quiet = 0;
    if (!compute(core, step)) return false;
    // fall through
  case PLACE_TAKE_SUMS:
    if (core->summands != NULL && step->ends_tile && !sums_pass_on(core, step)) return false;
    core->place = PLACE_PUTS;
    // fall through
  case PLACE_PUTS:
    if (!await_clock(core) || (step->ends_tile && !transfers_issue_puts(core, step))) return false;
    core->place = PLACE_AWAIT_OWN_PUTS;
    // fall through
  default:
    if (step->ends_tile && !transfers_await_puts(core, false)) return false;
  }
  core->step_began = core->launch->skipped + core->time;
  core->place = ++core->index < core->share.steps ? PLACE_BEGIN : PLACE_DRAIN;
  return true;
}

static void start(Core *core, Ticks time) {
  core->spent[ACTIVITY_STARTUP] = core->launch->skipped;
  core_spend_until(core, SPAN_STARTUP, NO_ARRAY, time);
  core->launch->started_cores++;
  core->step_began = core->launch->skipped + core->time;
  core->has_issued = true;
  transfers_start_prefetching(core);
  core->place = PLACE_PROLOGUE;
}

static bool run_prologue(Core *core) {
  for (; core->opening < MIN(core->plan->depth - 1, core->share.steps); core->opening++)
    if (!transfers_issue_gets(core)) return false;
  core->place = PLACE_BEGIN;
  return true;
}

void core_resume(Core *core, Ticks time) {
  Launch *launch = core->launch;
  if (core->place == PLACE_UNSTARTED) start(core, time);
  if (core->place == PLACE_PROLOGUE && !run_prologue(core)) return;
  while (core->place != PLACE_DRAIN)
    if (!run_step(core)) return;
  if (!transfers_await_puts(core, true) || !await_clock(core)) return;
  core->place = PLACE_ENDED;
  core->ended = launch->skipped + core->time;
  if (launch->leader == core) launch->leader = NULL;
  launch->ended_cores++;
}
