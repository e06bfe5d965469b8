// The receivers' side of a multicast. Each offers its buffers in the order of the sender's gets, and leaves out only
// those of tiles that it does not have. So its oldest offer is always for the next multicast that it takes part in.
#pragma once

#include "machine/parts.h"

// Returns TICKS_NEVER if some receiver has no room for the command. Otherwise it takes each one's buffer, and returns
// the first time from `time` on at which all have theirs.
Ticks multicast_take_room(const Command *command, Ticks time);

// Whether that receiver may be the one for whose room the next multicast waits.
static inline bool multicast_waits_for(const Multicast *multicast, const Core *receiver) {
  return multicast->receivers[multicast->with_room] == receiver;
}

// Fills the receivers' buffers.
void multicast_deliver(const Command *command, Ticks time);
