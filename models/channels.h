// The channels that carry a worker's transfers. The first two are its own on the bus, numbered by direction. Any others
// are *side channels*: a pair on the middle memory's link, and a sender's for each array that is multicast.
#pragma once

#include "schedule/plan.h"

// A link is numbered by the Home that it leads to.
enum { LINKS = HOME_MIDDLE + 1, MOST_CHANNELS = 2 * DIRECTIONS + MAX_ARRAYS, NO_CHANNEL = -1 };

typedef struct {
  Direction direction;
  Home link;
  unsigned multicast_loops;
  int partner;        // the channel of the other direction, if the two are one in hardware
  int64_t depth;      // the fewest buffers of its arrays
  double bytes;       // that all workers' channels of this kind move in the run
  double copies;      // how many of them there are
  double nearby;      // of those, in the first cluster; counted only if its cores share a link or an engine
  double mean_copies; // the copies, each weighted by its bytes relative to those of its group's leader
  double step_copies; // the same in a step that all of them have
} Channel;

typedef struct {
  const Plan *plan;
  bool plain;             // every worker has traffic of the same kind, and only on its own two channels
  bool staged;            // transfers on the bus go through the host
  unsigned coupled_loops; // see grid_classes.h
  int count;
  int64_t depth[DIRECTIONS];      // the fewest buffers of any array that moves that way
  double most[LINKS][DIRECTIONS]; // the most transfers that can be moving at once; not set if they are plain
  uint8_t of_array[MAX_ARRAYS];
  double movers[MAX_ARRAYS]; // the workers that move each, by the size of their boxes; not set if they are plain
  Channel at[MOST_CHANNELS]; // not set if they are plain
} Channels;

void channels_find(const Plan *plan, Channels *channels);

static inline Home channels_link(const Channels *channels, int c) {
  return c < DIRECTIONS ? HOME_MEMORY : channels->at[c].link;
}

static inline Direction channels_direction(const Channels *channels, int c) {
  return c < DIRECTIONS ? (Direction)c : channels->at[c].direction;
}

// How many of them use the link in that direction.
double channels_on_link(const Channels *channels, Home link, Direction direction);

// Whether any data cross the link in that direction.
static inline bool channels_move(const Channels *channels, Home link, Direction direction) {
  if (link == HOME_MEMORY) return channels->plan->moved_bytes[direction] > 0;
  return !channels->plain && channels_on_link(channels, link, direction) > 0;
}
