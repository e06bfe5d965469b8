#include "machine/dma.h"

#include "machine/failure.h"
#include "machine/recorder.h"
#include "machine/variation.h"

// A transfer starts only when it has a full buffer to read and an empty one to fill. Returns TICKS_NEVER if it lacks
// either, and otherwise the first time from `time` on at which it has both, which it takes.
static Ticks take_buffers(const Port *port, Ticks time) {
  Tokens *full = port->source != NULL ? &port->source->full : NULL;
  Tokens *empty = port->destination != NULL ? &port->destination->empty : NULL;
  if ((full != NULL && !tokens_any(full)) || (empty != NULL && !tokens_any(empty))) return TICKS_NEVER;
  if (full != NULL) time = tokens_free_at(full, time);
  if (empty != NULL) tokens_take(empty, time = tokens_free_at(empty, time));
  if (full != NULL) tokens_take(full, time);
  return time;
}

// Starts the waiting commands in order, for as long as there are free channels.
static void serve(Queue *queue) {
  while (queue->waiting != NULL && tokens_any(&queue->channels)) {
    Command *command = queue->waiting;
    const Port *port = command->port;
    Ticks start = tokens_free_at(&queue->channels, command->admitted);
    if (command->opens && (start = take_buffers(port, start)) == TICKS_NEVER) return;
    tokens_take(&queue->channels, start);
    queue->waiting = command->next;
    command->moves = start + command->setup;
    Launch *launch = port->core->launch;
    if (is_recorded(launch)) recorder_expect_command(command);
    if (port->path.length > 0)
      bus_carry(&launch->bus, &command->flow, command->moves);
    else
      inbox_post(command->flow.inbox, &command->flow.done, command->moves);
  }
}

static void enqueue(Command *command, Ticks time) {
  Queue *queue = command->port->queue;
  command->admitted = time;
  command->previous = queue->last;
  command->next = NULL;
  *(queue->last != NULL ? &queue->last->next : &queue->first) = command;
  queue->last = command;
  if (queue->waiting != NULL) return;
  queue->waiting = command;
  serve(queue);
}

// When the oldest request can be admitted, as far as is known.
static Ticks next_admission(const EngineState *engine) {
  if (engine->requesters.length == 0) return TICKS_NEVER;
  const Ticks time = MAX(heap_least(&engine->requesters), engine->earliest);
  if (!engine->limited) return time;
  return tokens_any(&engine->room) ? tokens_free_at(&engine->room, time) : TICKS_NEVER;
}

// Returns the time of the alarm. A shared queue without a limit needs none while admitted commands wait in it, since
// further ones could not start anyway.
static Ticks set_alarm(EngineState *engine, Ticks not_before) {
  if (!engine->limited && engine->queues->waiting != NULL) return TICKS_NEVER;
  BusActor *bus = &engine->launch->bus;
  if (bus->alarms_in_turn) engine->earliest = MAX(engine->earliest, bus->alarmed + 1);
  const Ticks time = next_admission(engine);
  bus_set_alarm(bus, &engine->alarm, MAX(time, not_before));
  return engine->alarm.time;
}

// Returns whether that resumes the core.
static bool admit_oldest(EngineState *engine, Ticks time) {
  Core *core = heap_pop(&engine->requesters);
  Command *command = core->request;
  core->request = command->next;
  core->admitted = time;
  if (engine->limited) tokens_take(&engine->room, time);
  enqueue(command, time);
  if (core->request != NULL) {
    heap_push(&engine->requesters, &core->launch->arena, core->request->issued, core);
    return false;
  }
  const bool waits = core->awaited == &core->request;
  core_notify(core, &core->request, time);
  return waits;
}

// Admits requests by their time of issue, and then by core. All of a tick are in before any is admitted, so the order
// does not depend on which actor SimGrid ran first. A core that is resumed may make more, so that ends the round.
static void arbitrate(EngineState *engine) {
  if (!engine->alarm.went_off) return;
  engine->alarm.went_off = false;
  Ticks known = engine->alarm.message.time, decided = -1;
  for (Ticks time = next_admission(engine); time <= known; time = next_admission(engine)) {
    if (admit_oldest(engine, time)) known = time;
    decided = time;
  }
  engine->earliest = MAX(engine->earliest, decided + 1);
  set_alarm(engine, 0);
}

static void request(EngineState *engine, Command *command) {
  // A decision that is due comes before whatever other decisions of its tick have caused.
  arbitrate(engine);
  Core *core = command->port->core;
  command->next = NULL;
  if (core->request != NULL) {
    core->requests = core->requests->next = command;
    return;
  }
  core->request = core->requests = command;
  heap_push(&engine->requesters, &core->launch->arena, command->issued, core);
  set_alarm(engine, 0);
}

static void pass_buffers_on(const Port *port, Ticks moved, Ticks completed) {
  Arena *arena = &port->core->launch->arena;
  if (port->source != NULL) {
    tokens_give(&port->source->empty, arena, moved);
    serve(port->source->filler);
  }
  if (port->destination != NULL) {
    tokens_give(&port->destination->full, arena, completed);
    serve(port->destination->emptier);
  }
}

Ticks dma_free_channel(Flow *flow, Ticks now) {
  const Command *command = flow->done.subject;
  const Port *port = command->port;
  const Core *core = port->core;
  Queue *queue = port->queue;
  EngineState *engine = queue->engine;
  const bool had_waiting = queue->waiting != NULL;
  tokens_give(&queue->channels, &core->launch->arena, now);
  serve(queue);
  if (command->closes || engine->limited) return now;
  const Ticks admission = engine->arbitrated && had_waiting ? set_alarm(engine, now) : TICKS_NEVER;
  // A core that waits for something else will be resumed by that, and not by this command.
  if (core->awaited != command->buffer) return admission;
  return MIN(admission, MAX(core->time, now + command->latency) + core->quiet);
}

static void complete(Command *command, Ticks moved) {
  const Port *port = command->port;
  Launch *launch = port->core->launch;
  Queue *queue = port->queue;
  if (is_recorded(launch)) recorder_add_command(command, moved);
  *(command->previous != NULL ? &command->previous->next : &queue->first) = command->next;
  *(command->next != NULL ? &command->next->previous : &queue->last) = command->previous;
  if (port->path.length == 0) dma_free_channel(&command->flow, moved);
  if (queue->engine->limited) {
    tokens_give(&queue->engine->room, &launch->arena, moved);
    if (!queue->engine->alarm.went_off) set_alarm(queue->engine, 0);
  }
  const Ticks completed = moved + command->latency;
  if (command->closes) pass_buffers_on(port, moved, completed);
  Buffer *buffer = command->buffer;
  if (buffer != NULL) {
    buffer->ready = MAX(buffer->ready, completed);
    if (--buffer->pending == 0) core_notify(port->core, buffer, moved);
  }
  command->next = launch->spare_commands;
  launch->spare_commands = command;
}

void dma_run(Launch *launch) {
  for (Message *message; (message = inbox_take(&launch->dma_inbox)) != NULL;) {
    if (message->kind == MESSAGE_MOVED)
      complete(message->subject, message->time);
    else
      arbitrate(message->subject);
  }
}

static Command *new_command(Launch *launch) {
  Command *command = launch->spare_commands;
  if (command != NULL) {
    launch->spare_commands = command->next;
    return command;
  }
  launch_check_size(launch, sizeof *command);
  command = arena_new(&launch->arena, Command, 1);
  command->flow.done = (Message){.kind = MESSAGE_MOVED, .subject = command};
  command->flow.inbox = &launch->dma_inbox;
  return command;
}

static void vary(Command *command, const CommandCost *cost, int64_t step) {
  const Port *port = command->port;
  const double factor = variation_of_transfer(port, step);
  command->setup = timebase_ticks(&port->core->launch->timebase, cost->setup_cycles * factor);
  if (port->path.length > 0)
    command->flow.work = timebase_round(cost->link_bytes * factor * port->path.links[0]->work_per_byte);
}

void dma_issue(Port *port, const TransferCost *transfer, const CommandCost *cost, int64_t step, int64_t number,
               Buffer *buffer) {
  Core *core = port->core;
  const bool has_ring = port->source != NULL || port->destination != NULL;
  Command *command = new_command(core->launch);
  command->flow.work = cost->work;
  command->flow.path = &port->path;
  command->flow.demand = cost->demand;
  command->port = port;
  command->buffer = buffer;
  command->issued = core->time;
  command->setup = cost->setup;
  command->latency = cost->latency;
  command->moves = TICKS_NEVER;
  command->opens = has_ring && number == 0;
  command->closes = has_ring && number == transfer->commands - 1;
  command->step = step - core->skipped_steps;
  command->number = number;
  command->bytes = cost->bytes;
  if (port->variation > 0) vary(command, cost, step);
  if (buffer != NULL) buffer->pending++;
  if (port->queue->engine->arbitrated)
    request(port->queue->engine, command);
  else
    enqueue(command, core->time);
}
