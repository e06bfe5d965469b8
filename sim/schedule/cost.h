// What a transfer costs, apart from contention. The machine and the analytic models both charge these figures.
#pragma once

#include "schedule/plan.h"
#include "schedule/rate.h"

#include <math.h>

typedef struct {
  int64_t commands;
  double issue;     // the core is busy
  double setup;     // the channel is busy before data move
  double channel;   // the least time in which the channel moves the data
  double bytes;     // what a cluster's link carries
  double bus_bytes; // the data take α(q) × this on the bus,
  double bus_least; // or q × this, or `channel`, whichever is longest
  double latency;   // from a command's last byte to its completion; not summed over commands
} Cost;

// A transfer as commands: so many full ones and so many shorter ones.
typedef struct {
  Transfer full, rest;
  int64_t full_count, rest_count;
} Pieces;

// Splits a transfer at the largest command and the most lines: into whole lines where a line fits, and otherwise each
// line by itself. Every command is a multiple of the alignment.
Pieces cost_split(const Dma *dma, Direction direction, Transfer transfer);

// Of one command. An unknown cost for each line does not hinder a command of one line.
static inline double cost_of_setup(const DmaCosts *dma, const Transfer *command) {
  const double per_line = isnan(dma->per_line) && command->lines == 1 ? 0 : dma->per_line;
  return dma->setup + per_line * (double)command->lines + command->decode_cycles;
}

// The least time in which a channel moves the data of so many commands of `bytes` each.
static inline double cost_of_channel(const DmaCosts *dma, double bytes, double commands) {
  const double by_bytes = commands * bytes * dma->per_byte, by_commands = commands * dma->per_command;
  return by_bytes > by_commands ? by_bytes : by_commands;
}

// The sum over all commands of the transfer. All zero for an empty one.
Cost cost_of_transfer(const Platform *platform, Direction direction, Transfer transfer);

// Command number `index`, in order of issue.
Transfer cost_command(const Pieces *pieces, int64_t index);

// Cycles for each of a transfer's `bus_bytes` while `transfers` share its side of the bus.
double cost_per_bus_byte(const Platform *platform, Direction direction, double transfers, bool other_direction_busy);

// A transfer of that cost on the bus, while `transfers` share its side and the other side is idle.
LinkUse cost_on_bus(const Platform *platform, Direction direction, const Cost *cost, double transfers);

// For how long a sender's channel passes a get on to the other cores. 0 for an empty one.
double cost_of_multicast(const Platform *platform, Transfer transfer);

// For how long a core takes so many bytes from another's scratchpad: a halo, or partial sums.
static inline double cost_of_taking(const Platform *platform, int64_t bytes) {
  return platform->network.synchronisation + platform->network.per_byte * (double)bytes;
}

// Whether times are multiplied by random factors.
bool cost_varies(const Platform *platform);

// Whether transfers go through pinned memory on the host.
bool cost_is_staged(const Platform *platform);

// What a host thread then spends on the transfer. 0 for an empty one.
double cost_of_staging(const Platform *platform, Transfer transfer);

// The shared channels that can be busy at once, since each needs a place in the queue.
static inline int64_t dma_usable_channels(const Dma *dma) {
  return dma->queue > 0 ? MIN(dma->shared_channels, dma->queue) : dma->shared_channels;
}

// The time over which the cores' starts spread: that of gets, or that of puts if the kernel reads nothing.
double cost_skew(const Scenario *scenario);

// When the host starts one of the schedule's cores, counted from 0.
double cost_start(const Scenario *scenario, int64_t core);

// Refuses a plan whose result would depend on an unknown cost, naming the key to set.
bool cost_check_known(const Plan *plan, GError **error);

// Refuses one cost if it is unknown. `purpose` says what pays it.
bool cost_need(double cost, const char *key, const char *purpose, GError **error);
