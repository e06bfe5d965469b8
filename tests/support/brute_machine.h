// Cores that run written-out programs, and channels that serve their commands, from one event to the next.
#pragma once

#include "scenario/scenario.h"

#include <glib.h>

typedef long double Time;

// Something that happens once. Its time is infinite until it is known.
typedef struct {
  Time at;
} Event;

// A get or a put. One without bytes only keeps its channel busy for `setup`.
typedef struct {
  Direction direction;
  bool on_middle_link;
  Time setup, least_per_byte, latency, bytes_left;
  Event issued, completed;
  GPtrArray *awaited; // events that must have happened before it starts, or NULL
  Time moves_from;
} Command;

// The core waits for `awaited`, is busy for `cycles`, and then causes `caused`. Either event may be NULL.
typedef struct {
  const Event *awaited;
  Time cycles;
  Event *caused;
} Instruction;

// The first four are for gets and puts on the bus and on the middle memory's link. Each array has another to send on.
enum { CHANNEL_OF_SENDER = 4, CHANNELS = CHANNEL_OF_SENDER + MAX_ARRAYS };

typedef struct {
  GArray *program; // of Instruction
  guint next;
  Time time;
  struct Channel {
    GQueue commands;
    Time free_from;
  } channels[CHANNELS];
} Core;

// Returns the makespan, which is infinite after a deadlock.
double brute_run(const Platform *platform, Core *cores, int64_t count);
