#include "machine/multicast.h"

#include "machine/scratchpad.h"

// The receiver's side of the command's stream, or NULL if it lacks the command's tile.
static CoreStream *stream_of(const Command *command, int64_t receiver) {
  const Core *core = command->port->multicast->receivers[receiver];
  return (core->share.part->short_loops & command->last_loops) == 0 ? &core->streams[command->port->stream] : NULL;
}

Ticks multicast_take_room(const Command *command, Ticks time) {
  Multicast *multicast = command->port->multicast;
  CoreStream *stream;
  for (; multicast->with_room < multicast->receiver_count; multicast->with_room++)
    if ((stream = stream_of(command, multicast->with_room)) != NULL && !tokens_any(&stream->room)) return TICKS_NEVER;
  multicast->with_room = 0;
  for (int64_t r = 0; r < multicast->receiver_count; r++)
    if ((stream = stream_of(command, r)) != NULL) time = tokens_free_at(&stream->room, time);
  for (int64_t r = 0; r < multicast->receiver_count; r++)
    if ((stream = stream_of(command, r)) != NULL) tokens_take(&stream->room, time);
  return time;
}

void multicast_deliver(const Command *command, Ticks time) {
  const Multicast *multicast = command->port->multicast;
  for (int64_t r = 0; r < multicast->receiver_count; r++) {
    const CoreStream *stream = stream_of(command, r);
    if (stream == NULL) continue;
    int64_t age = 0;
    while (scratchpad_buffer(&stream->grant, age)->pending == 0) age++;
    buffer_complete(scratchpad_buffer(&stream->grant, age), multicast->receivers[r], time, time);
  }
}
