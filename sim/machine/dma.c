#include "machine/dma.h"

#include "machine/arbiter.h"
#include "machine/failure.h"
#include "machine/gate.h"
#include "machine/multicast.h"
#include "machine/queue.h"
#include "machine/recorder.h"
#include "machine/step_cache.h"
#include "machine/variation.h"

static void pass_buffers_on(const Port *port, Ticks moved, Ticks completed) {
  Arena *arena = &port->core->launch->arena;
  if (port->source != NULL) {
    tokens_give(&port->source->empty, arena, moved);
    queue_serve(port->source->filler);
  }
  if (port->destination != NULL) {
    tokens_give(&port->destination->full, arena, completed);
    queue_serve(port->destination->emptier);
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
  queue_serve(queue);
  if (command->closes || engine->limited) return now;
  const Ticks admission = engine->arbitrated && had_waiting ? arbiter_set_alarm(engine, now) : TICKS_NEVER;
  if (port->completions != NULL) return MIN(admission, now + command->latency);
  // A core that waits for something else will be resumed by that, and not by this command.
  if (core->awaited != command->buffer) return admission;
  return MIN(admission, MAX(core->time, now + command->latency) + core->quiet);
}

static void complete(Command *command, Ticks moved) {
  Port *port = command->port;
  Launch *launch = port->core->launch;
  Queue *queue = port->queue;
  if (is_recorded(launch)) recorder_add_command(command, moved);
  *(command->previous != NULL ? &command->previous->next : &queue->first) = command->next;
  *(command->next != NULL ? &command->next->previous : &queue->last) = command->previous;
  EngineState *engine = queue->engine;
  if (engine->limited) tokens_give(&engine->room, &launch->arena, moved);
  if ((engine->limited || (engine->arbitrated && command->closes)) && !engine->alarm.went_off)
    arbiter_set_alarm(engine, 0);
  const Ticks completed = moved + command->latency;
  if (command->closes) pass_buffers_on(port, moved, completed);
  if (command->closes && port->hop > 0 && port->path.direction == DIRECTION_GET) dma_prefetch(port, moved);
  if (command->buffer != NULL) buffer_complete(command->buffer, port->core, moved, completed);
  if (port->completions != NULL) gate_record_completed(command, completed);
  if (port->multicast != NULL) multicast_deliver(command, moved);
  command->next = launch->spare_commands;
  launch->spare_commands = command;
}

void dma_run(Launch *launch) {
  for (Message *message; (message = inbox_take(&launch->dma_inbox)) != NULL;) {
    if (message->kind == MESSAGE_MOVED)
      complete(message->subject, message->time);
    else
      arbiter_decide(message->subject);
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

static Command *make_command(Port *port, const TransferCost *transfer, int64_t step, int64_t number, Buffer *buffer,
                             Ticks time) {
  const CommandCost *cost = step_command(transfer, number);
  Core *core = port->core;
  const bool has_ring = port->source != NULL || port->destination != NULL;
  Command *command = new_command(core->launch);
  command->flow.work = cost->work;
  command->flow.path = &port->path;
  command->flow.demand = cost->demand;
  command->flow.repeats.count = cost->repeats;
  if (cost->repeats > 0) {
    command->flow.repeats.issued = time + cost->issue;
    command->flow.repeats.issue = cost->issue;
    command->flow.repeats.setup = cost->setup;
  }
  command->port = port;
  command->buffer = buffer;
  command->issued = time;
  command->setup = cost->setup;
  command->latency = cost->latency;
  command->moves = TICKS_NEVER;
  command->opens = has_ring && number == 0;
  command->closes = has_ring && number == transfer->commands - 1;
  command->step = step - core->skipped_steps;
  command->number = number == 0 ? 0 : number - 1 + transfer->full.merged;
  command->bytes = cost->bytes;
  command->merged = cost->merged;
  if (port->variation > 0) vary(command, cost, step);
  if (buffer != NULL) buffer->pending++;
  return command;
}

static void submit(Command *command) {
  if (command->port->gate != NULL)
    gate_submit(command);
  else
    arbiter_submit(command);
}

void dma_issue(Port *port, const TransferCost *transfer, int64_t step, int64_t number, Buffer *buffer, Ticks time) {
  if (port->completions != NULL && number == 0) gate_record_issued(port, step, transfer->commands);
  submit(make_command(port, transfer, step, number, buffer, time));
}

void dma_issue_multicast(Port *port, const CostedStep *costed, int64_t step, Buffer *buffer, Ticks time) {
  const struct StreamCost *stream = &costed->streams[port->stream];
  const Pieces *pieces = &stream->hops->pieces;
  const int64_t bytes = stream->hops->full.bytes * pieces->full_count + pieces->rest.bytes * pieces->rest_count;
  const TransferCost transfer = {.commands = 1, .full = {.setup = stream->multicast, .bytes = bytes, .merged = 1}};
  Command *command = make_command(port, &transfer, step, 0, buffer, time);
  command->last_loops = costed->last_loops & port->core->stage->streams[port->stream].multicast_loops;
  submit(command);
}

void dma_issue_all(Port *port, const TransferCost *transfer, int64_t step, Buffer *buffer, Ticks time) {
  for (int64_t number = 0; number < transfer->commands; number++) dma_issue(port, transfer, step, number, buffer, time);
}

void dma_prefetch(Port *port, Ticks time) {
  Core *core = port->core;
  const int64_t end = core->plan->arrays[port->stream].constant ? 1 : core->share.steps;
  for (; port->next_step < end; port->next_step = port->cursor->end) {
    const CostedStep *step = step_at(core, port->cursor, port->next_step);
    const TransferCost *transfer = &step->streams[port->stream].hops[port->hop];
    if (transfer->commands == 0) continue;
    dma_issue_all(port, transfer, port->next_step++, NULL, time);
    return;
  }
}
