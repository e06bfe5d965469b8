#include "machine/queue.h"

#include "machine/multicast.h"
#include "machine/recorder.h"

// A transfer starts only when it has a full buffer to read and an empty one to fill. Returns TICKS_NEVER if it lacks
// either, and otherwise the first time from `time` on at which it has both, which it takes.
static Ticks take_buffers(const Command *command, Ticks time) {
  const Port *port = command->port;
  Tokens *full = port->source != NULL ? &port->source->full : NULL;
  Tokens *empty = port->destination != NULL ? &port->destination->empty : NULL;
  if ((full != NULL && !tokens_any(full)) || (empty != NULL && !tokens_any(empty))) return TICKS_NEVER;
  if (full != NULL) time = tokens_free_at(full, time);
  if (port->multicast != NULL && (time = multicast_take_room(command, time)) == TICKS_NEVER) return time;
  if (empty != NULL) tokens_take(empty, time = tokens_free_at(empty, time));
  if (full != NULL) tokens_take(full, time);
  return time;
}

void queue_serve(Queue *queue) {
  while (queue->waiting != NULL && tokens_any(&queue->channels)) {
    Command *command = queue->waiting;
    const Port *port = command->port;
    Ticks start = tokens_free_at(&queue->channels, command->admitted);
    if (command->opens && (start = take_buffers(command, start)) == TICKS_NEVER) return;
    tokens_take(&queue->channels, start);
    queue->waiting = command->next;
    command->moves = start + command->setup;
    Launch *launch = port->core->launch;
    if (is_recorded(launch)) recorder_expect_command(command);
    bus_carry(&launch->bus, &command->flow, command->moves);
  }
}

void queue_append(Command *command, Ticks time) {
  Queue *queue = command->port->queue;
  command->admitted = time;
  command->previous = queue->last;
  command->next = NULL;
  *(queue->last != NULL ? &queue->last->next : &queue->first) = command;
  queue->last = command;
  if (queue->waiting != NULL) return;
  queue->waiting = command;
  queue_serve(queue);
}
