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

// The same where channels are not plain. Each channel's rate then follows from this and from the step's transfers.
typedef struct {
  double in_phase;              // the fraction of the other workers that move the same step's data at the same time
  bool burst;                   // in the first step or the last, so that all of them count in full
  bool by_step;                 // see group_step.h
  double in_step;               // then, the fraction that move it within that step, but at any time
  Contention background[LINKS]; // the traffic of the rest
} Mix;

typedef struct {
  double contenders;      // the mean q on its side of the bus
  double bus, link;       // cycles a byte
  double cluster_workers; // the workers of its cluster that are running
  double queued;          // other workers' commands that stand before its own in a shared engine
  Mix mix;
} Rate;

// Brief commands are limited by their number and the others by their bytes, so the two kinds are timed apart.
double rate_data_by_kind(const Rate *rate, const Load *load);

static inline double rate_data_cycles(const Rate *rate, const Load *load) {
  const LinkUse path[] = {{load->bus_bytes, rate->bus, load->bus_least, rate->contenders},
                          {.bytes = load->bytes, .per_byte = rate->link}};
  const double least = load->brief.bus_bytes > 0 ? rate_data_by_kind(rate, load) : load->channel;
  return transfer_data_cycles(least, path, G_N_ELEMENTS(path));
}

// Whether one channel, or one pool of channels, serves both the gets and the puts of a worker.
bool contention_one_channel(const Plan *plan);

// Whether the two directions slow each other on the bus.
bool contention_couples(const Plan *plan);

// The most transfers that so many workers' own channels can have moving in one direction.
double contention_most_transfers(const Plan *plan, double workers);

// The most transfers that can be moving on one side of a link.
double contention_most_contenders(const Channels *channels, Home link);

// α(q) of the link, while the other direction is idle.
double contention_per_byte(const Plan *plan, Home link, Direction direction, double transfers);

// Sets those of the rate's figures that follow from the contention.
void contention_update(const Plan *plan, Direction direction, const Contention *contention, Rate *rate);

static inline Rate contention_rate(const Plan *plan, Direction direction, const Contention *contention) {
  Rate rate = {0};
  contention_update(plan, direction, contention, &rate);
  return rate;
}

// The same on the middle memory's link.
Rate contention_in_middle(const Plan *plan, const Contention *contention);

// While every channel of that direction is moving data and, if `opposed`, every one of the other.
Rate contention_full(const Plan *plan, Direction direction, bool opposed);
