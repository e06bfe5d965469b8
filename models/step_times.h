// A worker's pipeline of gets, computation and puts, and the times of one step in it, as data.
#pragma once

#include "models/breakdown.h"
#include "models/mixed_traffic.h"

typedef struct {
  const Plan *plan;
  const Channels *channels;
  int busiest[DIRECTIONS];  // the channel that stands for each direction
  double span;              // the steps of a tile
  double depth[DIRECTIONS]; // the fewest buffers of any array
  bool one_channel;         // a get and a put are served one after the other
  bool takes_early;         // an exchanged halo is taken before the wait for the gets
  double compute_factor;
  double engine_channels; // 0 without a shared engine
  double queue;           // 0 without a limit
} Pipeline;

typedef struct {
  double compute;
  double engine;               // a shared engine is busy, with a step of each of its workers
  double issue[DIRECTIONS];    // the core is busy, or blocked by a full queue
  double busy[DIRECTIONS];     // the channel is busy; a shared engine's channels count as one
  double data[DIRECTIONS];     // the bus is
  double service[DIRECTIONS];  // from the first issue to the last awaited byte, on an idle channel
  double trailing[DIRECTIONS]; // the part of `busy` after that byte
  double latency[DIRECTIONS];
  double beside[DIRECTIONS];  // how much later than that channel, if it was idle, another completes its commands
  double staging[DIRECTIONS]; // the slowest of the host's threads is busy
  double spacing[DIRECTIONS]; // the least time between two steps' commands that staging allows
} StepTimes;

// The channel starts once the first command is issued, and cannot start the last command before that is issued.
static inline double pipeline_service(const Load *load, double busy) {
  if (load->commands <= 1) return load->issue + busy;
  return larger(load->issue / load->commands + busy, load->issue + busy / load->commands);
}

// The time for which each channel moves the step's data.
static inline void pipeline_data(const Pipeline *pipeline, const Demand *demand, const Rate rates[DIRECTIONS],
                                 double *data) {
  if (!pipeline->channels->plain) {
    mixed_traffic_data(pipeline->channels, demand, rates, data);
    return;
  }
  for (int d = 0; d < DIRECTIONS; d++) data[d] = rate_data_cycles(&rates[d], &demand->moved[d]);
}

// From the issue of a step's first command in that direction until the awaited ones have completed, on idle channels.
static inline double pipeline_in_flight(const StepTimes *times, Direction direction) {
  return times->service[direction] + times->latency[direction] + times->beside[direction];
}

static inline double pipeline_core(const StepTimes *times) {
  return times->compute + times->issue[DIRECTION_GET] + times->issue[DIRECTION_PUT];
}

// How long the channel that serves this direction is busy in a step, or waits for the host.
static inline double pipeline_channel(const Pipeline *pipeline, const StepTimes *times, Direction direction) {
  const double busy = times->busy[direction] + (pipeline->one_channel ? times->busy[1 - direction] : 0);
  return larger(busy, times->spacing[direction]);
}

// The time of the worker's busiest part: the period, if there are buffers enough.
static inline double pipeline_busiest(const Pipeline *pipeline, const StepTimes *times) {
  return larger(pipeline_core(times), larger(pipeline_channel(pipeline, times, DIRECTION_GET),
                                             pipeline_channel(pipeline, times, DIRECTION_PUT)));
}
