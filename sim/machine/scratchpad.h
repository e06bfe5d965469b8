// The scratchpad: an actor that grants each core its buffers out of the capacity, and then lets it start. The grants
// police every use without a message, so that the actor is off the path of each tile.
#pragma once

#include "machine/parts.h"

void scratchpad_run(Cluster *cluster);

_Noreturn void scratchpad_refuse(const Core *core, int stream, const char *fault);

// The live buffer with `age` older ones before it.
static inline Buffer *scratchpad_buffer(const Grant *grant, int64_t age) {
  const int64_t slot = grant->oldest + age;
  return &grant->slots[slot < grant->slot_count ? slot : slot - grant->slot_count];
}

// Takes the stream's next buffer. Fails the run if that one is still live, or is smaller than `bytes`.
static inline void scratchpad_claim(Core *core, int stream, int64_t bytes) {
  Grant *grant = &core->streams[stream].grant;
  if (grant->live == grant->slot_count) scratchpad_refuse(core, stream, "reused a live buffer");
  if (bytes > grant->slot_bytes) scratchpad_refuse(core, stream, "overran a buffer");
  grant->live++;
}

// Gives back the stream's oldest live buffer. Fails the run if a transfer is still using it.
static inline void scratchpad_release(Core *core, int stream) {
  Grant *grant = &core->streams[stream].grant;
  const Buffer *buffer = &grant->slots[grant->oldest];
  if (grant->live == 0 || buffer->pending > 0 || buffer->ready > core->time)
    scratchpad_refuse(core, stream, "gave up a buffer in transfer");
  grant->live--;
  if (++grant->oldest == grant->slot_count) grant->oldest = 0;
}
