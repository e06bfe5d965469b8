#include "machine/recorder.h"

#include "base/number.h"
#include "machine/failure.h"

// Later than any run ends, and within the range of LongTicks.
static const long double END_OF_TIME = 0x1p120L;

static Recording *recording_of(const Launch *launch) { return launch->machine->options->recording; }

static LongTicks ticks_of(const Launch *launch, double cycles) {
  return (LongTicks)CLAMP(roundl((cycles - launch->epoch) * launch->timebase.ticks_per_cycle), -END_OF_TIME,
                          END_OF_TIME);
}

// With what has been skipped.
static LongTicks full_time(const Launch *launch, LongTicks time) { return launch->skipped + time; }

void recorder_start(Launch *launch, const int64_t *stand_ins) {
  launch->recorded.from = ticks_of(launch, recording_of(launch)->window.from);
  launch->recorded.to = ticks_of(launch, recording_of(launch)->window.to);
  if (stand_ins == NULL) return;
  int64_t *next = launch->recorded.next_alike = arena_new(&launch->arena, int64_t, launch->plan->workers);
  for (int64_t worker = 0; worker < launch->plan->workers; worker++) {
    if (stand_ins[worker] == worker) continue;
    next[worker] = next[stand_ins[worker]];
    next[stand_ins[worker]] = worker;
  }
}

static double cycles_in_window(const Launch *launch, LongTicks time) {
  return (double)(launch->epoch +
                  timebase_cycles(&launch->timebase, CLAMP(time, launch->recorded.from, launch->recorded.to)));
}

_Noreturn static void refuse_length(const Launch *launch, double reached) {
  const double from = recording_of(launch)->window.from;
  const double length = fmax(1, pow(10, floor(log10(reached - from)) - 1));
  machine_fail(launch->machine, ERROR_INPUT,
               "the timeline passes its limit of %s slices near cycle %s; choose a part of the run, as with "
               "--trace-window %.0f..%.0f",
               number_brief(MAX_SPANS).text, number_brief(round(reached)).text, from, from + length);
}

// Adds the stage and the worker to the span. Its times are full ones.
static void add(const Core *core, Span span, LongTicks begin, LongTicks moves, LongTicks end) {
  Launch *launch = core->launch;
  launch->recorded.horizon = MAX(launch->recorded.horizon, end);
  if (begin >= launch->recorded.to || (begin < launch->recorded.from && end <= launch->recorded.from)) return;
  span.begin = cycles_in_window(launch, begin);
  span.moves = cycles_in_window(launch, moves);
  span.end = cycles_in_window(launch, end);
  span.stage = core_stage_number(core);
  span.shape = core->stage->shape;
  span.outer_step = launch->controller != NULL ? launch->controller->index : NO_STEP;
  if (launch->controller != NULL && span.array != NO_ARRAY) span.array = launch->plan->arrays[span.array].source;
  GArray *spans = recording_of(launch)->spans;
  int64_t worker = core->workers.worker;
  do {
    if (spans->len == MAX_SPANS) refuse_length(launch, span.begin);
    span.worker = core->plan->first_worker + worker;
    span.cluster = span.worker / core->plan->workers_per_cluster;
    g_array_append_val(spans, span);
  } while (launch->recorded.next_alike != NULL && (worker = launch->recorded.next_alike[worker]) != 0);
}

void recorder_add_activity(const Core *core, SpanKind kind, int stream, Ticks until) {
  const Launch *launch = core->launch;
  const LongTicks begin = kind == SPAN_STARTUP ? 0 : full_time(launch, core->time);
  const LongTicks end = full_time(launch, until);
  // A step that takes no time is still the target of its gets.
  if (end <= begin && kind != SPAN_COMPUTE && kind != SPAN_INNER_WAIT) return;
  const bool in_step = kind != SPAN_STARTUP && core->index < core->share.steps;
  Span span = {.kind = kind, .array = stream, .step = in_step ? core->index : NO_STEP};
  for (int s = 0; s < core->stage->stream_count; s++)
    span.bytes += core->streams[s].grant.live * core->streams[s].grant.slot_bytes;
  add(core, span, begin, begin, end);
}

static bool begins_in_time(const Command *command) {
  const Launch *launch = command->port->core->launch;
  return full_time(launch, command->moves - command->setup) < launch->recorded.to;
}

void recorder_expect_command(const Command *command) {
  command->port->core->launch->recorded.expected += begins_in_time(command);
}

void recorder_add_command(const Command *command, Ticks end) {
  const Port *port = command->port;
  Launch *launch = port->core->launch;
  launch->recorded.expected -= begins_in_time(command);
  const bool gets = port->path.direction == DIRECTION_GET;
  const LongTicks begin = full_time(launch, command->moves - command->setup);
  Span span = {.kind = gets ? SPAN_GET : SPAN_PUT,
               .array = port->stream,
               .stream = port->stream,
               .on_middle_link = launch->controller != NULL ||
                                 port->core->plan->scenario->kernel.arrays[port->stream].home == HOME_MIDDLE,
               .step = command->step + port->core->skipped_steps,
               .command = command->number,
               .commands = command->merged,
               .bytes = command->bytes};
  if (port->multicast != NULL) span.kind = SPAN_MULTICAST;
  if (port->hop > 0) span = (Span){.kind = SPAN_STAGING, .array = span.array, .step = gets ? span.step : NO_STEP};
  add(port->core, span, begin, port->path.length == 0 ? begin : full_time(launch, command->moves),
      full_time(launch, end));
}

bool recorder_finish(Launch *launch) {
  if (full_time(launch, bus_settled(&launch->bus)) <= launch->recorded.to || launch->recorded.expected > 0)
    return false;
  for (; launch->recorded.passed < launch->core_count; launch->recorded.passed++) {
    const Core *core = &launch->cores[launch->recorded.passed];
    if (core_is_running(core) && full_time(launch, core->time) < launch->recorded.to) return false;
  }
  for (const Core *core = launch->cores; core < launch->cores + launch->core_count; core++)
    if (core->place == PLACE_UNSTARTED) recorder_add_activity(core, SPAN_STARTUP, NO_ARRAY, core->reminder.done.time);
  return true;
}

bool recorder_misses(const Launch *launch, Ticks begin, long double cycles) {
  const LongTicks first = full_time(launch, begin);
  const LongTicks ticks = (LongTicks)fminl(cycles * launch->timebase.ticks_per_cycle + 1, END_OF_TIME);
  return first >= launch->recorded.to || first + ticks < launch->recorded.from;
}

// Actors add spans that lie ahead of the bus. A skip moves those on without adding them again.
int64_t recorder_room(const Launch *launch, LongTicks period) {
  const LongTicks reached = MAX(launch->recorded.horizon, full_time(launch, launch->bus.now));
  const LongTicks room = launch->recorded.from - 1 - reached;
  return room < 0 ? 0 : (int64_t)MIN(room / MAX(period, 1), INT64_MAX);
}
