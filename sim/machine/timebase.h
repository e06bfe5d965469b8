// The length of a tick. It is chosen from the length of a step, not of the run, so a long run is as precise as a short.
#pragma once

#include "machine/ticks.h"
#include "topology/topology.h"

#include <math.h>

typedef struct {
  double ticks_per_cycle;
  // The bus counts a flow in units that take at most a tick, even under full contention. They go by its first link.
  double work_per_byte[MAX_LINKS];
  bool timeless; // every cost is zero
} Timebase;

// For a stage that is launched at most so many times.
Timebase timebase_choose(const Topology *topology, const Stage *stage, int64_t launches);

static inline Ticks timebase_round(double ticks) { return llrint(ticks); }

static inline Ticks timebase_ticks(const Timebase *timebase, double cycles) {
  return timebase_round(cycles * timebase->ticks_per_cycle);
}

static inline long double timebase_cycles(const Timebase *timebase, LongTicks ticks) {
  return (long double)ticks / timebase->ticks_per_cycle;
}
