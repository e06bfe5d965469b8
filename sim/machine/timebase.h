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

// For a stage of the topology's sequence, and its inner stages.
Timebase timebase_choose(const Topology *topology, const Stage *stage);

static inline Ticks timebase_round(double ticks) { return llrint(ticks); }

static inline Ticks timebase_ticks(const Timebase *timebase, double cycles) {
  return timebase_round(cycles * timebase->ticks_per_cycle);
}

static inline double timebase_cycles(const Timebase *timebase, LongTicks ticks) {
  return (double)((long double)ticks / timebase->ticks_per_cycle);
}
