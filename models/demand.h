// Service demands: what a step asks of its core and its channels, before contention is known.
#pragma once

#include "models/arithmetic.h"
#include "models/channels.h"
#include "schedule/cost.h"

// The Cost of a step's commands in one direction. In a mean step, even the commands are a fraction.
typedef struct {
  double commands, issue, setup, channel, bytes, bus_bytes, bus_least, latency;
  struct {
    double channel, bus_bytes, bus_least;
  } brief; // the part of those that belongs to commands too short for their bytes to limit them, even under full
           // contention
  double longest_setup; // of any one command
  double staging;       // the time of the host's slowest thread
  double staged_share;  // the fraction of the bytes that are that thread's
} Load;

// What a channel's commands depend on where a worker has side channels.
typedef struct {
  double issued_before; // the core's time for the step's earlier commands in that direction, on other channels
  double multicast;     // the time in which a sender passes the get on
  double room;          // when the last receiver has a buffer for it, counted from the step's first issue
  double steps_ahead;   // how much sooner its commands are issued than those of the array with the fewest buffers
  double share;         // the fraction of the channel's copies that have the step
  bool sends;           // the channel multicasts what it gets
  bool received;        // another core issues them
} ChannelTerms;

// Most of it is room for channels that the worker does not have, and that part is not set.
typedef struct {
  double compute, sharing;  // the first includes the second, and taking partial sums
  Load awaited[DIRECTIONS]; // of its own channels: up to the last command of an array that has the fewest buffers
  Load moved[MOST_CHANNELS];
  ChannelTerms terms[MOST_CHANNELS]; // not set if the channels are plain
} Demand;

// load += times × cost, but for the latency, which is paid once.
void load_add(Load *load, const Cost *cost, double times);

// `times` as many commands, each `size` times as large.
Load load_scaled(const Load *load, double times, double size);

Cost demand_cost_in_middle(const Platform *platform, Direction direction, Transfer transfer);

// The cost of a transfer of that array, on the link to its home.
static inline Cost demand_cost(const Plan *plan, int a, Transfer transfer) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  return (array->home == HOME_MIDDLE ? demand_cost_in_middle : cost_of_transfer)(&plan->scenario->platform,
                                                                                 array->direction, transfer);
}

void demand_copy(const Channels *channels, const Demand *from, Demand *to);

void demand_of_step(const Channels *channels, const Step *step, Demand *demand);

// Makes the core wait for all of the step's commands in that direction, however many buffers their arrays have.
void demand_await_all(const Channels *channels, Direction direction, Demand *demand);

// As demand_of_step, for the first of a worker's `steps`: it awaits all its gets, and those issued before them.
void demand_of_first_step(const Channels *channels, const Step *step, int64_t steps, Demand *demand);

// The mean step of the whole nest or, on a grid, of the first core. `first` is that core's first step.
void demand_mean(const Channels *channels, const Step *first, Demand *demand);
