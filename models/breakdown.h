// The models' figures taken apart, so that a report can show each formula with its values put in.
#pragma once

#include "models/models.h"

// The commands of a step on one direction's busiest channel, under full contention.
typedef struct {
  double commands, lines, bytes;
  double contenders;       // q: the transfers that share this side of the bus
  double per_byte;         // α(q)
  double setup_cycles;     // I + I1 × lines, for all the commands
  double data_cycles;      // α(q) × bytes, or the time of a slower channel or link
  double multicast_cycles; // a sender waits for its get to complete, and passes it on
  double issue_cycles, latency_cycles;
} TransferParts;

// What T and C are made of. Every figure is a mean over the steps of the core that has the most work.
typedef struct {
  Balance balance;
  TransferParts transfers[DIRECTIONS];
  bool one_channel;           // T is the sum of the directions, and otherwise the larger
  double workers_per_channel; // of a shared engine, and otherwise 1: T is multiplied by it
  double iterations;
  double compute_cycles;                 // with the overhead and a team's barrier
  double sharing_cycles, summing_cycles; // C is these and the computation
} BalanceParts;

BalanceParts model_balance_parts(const Plan *plan);

// Saïdi's formula for whole tiles: get + put + compute + (steps − 1) × max(get, put, compute) when `overlapped`,
// and steps × (get + put + compute) when not. `get` and `put` are its T, and `compute` its C. With a reduction, the
// puts are counted by tiles.
typedef struct {
  double get, put, compute;
  int64_t steps, tiles; // m, and those of them that have a put
  bool overlapped;
  double cycles;
} SaidiParts;

SaidiParts model_saidi_parts(const Plan *plan);

// What sets the pace of the steps.
typedef enum {
  PACE_CORE,       // computing and issuing
  PACE_GETS,       // the busiest get channel
  PACE_PUTS,       // the busiest put channel
  PACE_CHANNEL,    // a channel or engine that serves both directions
  PACE_ROUND_TRIP, // too few buffers to hide a command's way from issue to completion
  PACE_HOST,       // staging through pinned memory
  PACE_BUS,        // a bus, or a cluster's link, that is never idle
  PACE_TILES,      // waiting for other tiles
} Pace;

// The prediction: cycles = start + fill + steps × period + drain, for the core that is predicted to finish last.
typedef struct {
  double cycles;
  double bound;  // which the prediction is never below
  double start;  // until the host has started that core
  double fill;   // until its first gets have arrived
  int64_t steps; // of that core
  double period; // the mean time from one step to the next
  double drain;  // from its last computation until its last put has completed
  Pace pace;
} PredictionParts;

PredictionParts model_predict_parts(const Plan *plan);

// The same if no tile had to wait for another.
PredictionParts model_predict_unhindered(const Plan *plan);
