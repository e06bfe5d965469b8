// How long data take to move while other transfers share the bus, the cluster's link and the cluster's engine.
#pragma once

#include "models/demand.h"

// The traffic that a transfer in one direction competes with.
typedef struct {
  double workers;  // that are running
  double own;      // transfers moving in its direction, itself included
  double opposite; // those moving in the other, while there are any
  double opposed;  // the fraction of the time in which there are
} Contention;

typedef struct {
  double contenders;      // the mean q on its side of the bus
  double bus, link;       // cycles a byte
  double cluster_workers; // the workers of its cluster that are running
  double queued;          // other workers' commands that stand before its own in a shared engine
} Rate;

static inline double rate_data_cycles(const Rate *rate, const Load *load) {
  const LinkUse path[] = {{load->bus_bytes, rate->bus, load->bus_least, rate->contenders},
                          {.bytes = load->bytes, .per_byte = rate->link}};
  return transfer_data_cycles(load->channel, path, G_N_ELEMENTS(path));
}

// Whether one channel, or one pool of channels, serves both the gets and the puts of a worker.
bool contention_one_channel(const Plan *plan);

// Whether the two directions slow each other on the bus.
bool contention_couples(const Plan *plan);

// The most transfers that can be moving on one side of the bus.
double contention_most_contenders(const Plan *plan);

Rate contention_rate(const Plan *plan, Direction direction, const Contention *contention);

// While every channel of that direction is moving data and, if `opposed`, every one of the other.
Rate contention_full(const Plan *plan, Direction direction, bool opposed);
