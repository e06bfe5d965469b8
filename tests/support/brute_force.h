// The timing rules worked out the slow way, sharing no code with the simulator: every element is visited, every step
// is stored, and time moves in long doubles from one event to the next. For small scenarios.
//
// It leaves out exchange, collaborative fetching, shared engines, limited queues, a middle level, host staging,
// variation, costs that follow the number of cores, and all that a link costs beyond its α.
#pragma once

#include "scenario/scenario.h"

// Over the bus, or over the middle memory's link.
typedef struct {
  int64_t bytes[DIRECTIONS], commands, lines;
} BruteTraffic;

typedef struct {
  double makespan_cycles;
  int64_t tiles, steps, active_cores;
  BruteTraffic off_chip, middle;
  int64_t refetched_bytes, multicast_bytes, scratchpad_bytes, middle_bytes;
  int64_t iterations, sum_bytes; // the latter are handed from core to core
  int64_t returns;               // gets of spilt partial sums
  int64_t early_returns;         // those that a core issues before it has waited for their put
} BruteForce;

BruteForce brute_force(const Scenario *given);
