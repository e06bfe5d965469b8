// What a command costs on a hop, before contention is known.
#pragma once

#include "schedule/cost.h"
#include "topology/topology.h"

// In cycles.
typedef struct {
  double issue;           // the worker is busy
  double setup;           // the channel is busy before data move
  double channel;         // the least time in which the channel moves the data
  double latency;         // from the last byte to the completion
  LinkUse uses[MAX_PATH]; // as if it had each link to itself
} HopCost;

// The transfer as the commands of the hop's engine.
Pieces hop_split(const Hop *hop, Direction direction, Transfer transfer);

// Whether a worker has the hop's channel to itself, so that a transfer's commands follow each other on it.
static inline bool hop_is_private(const Hop *hop) {
  return hop->engine->dma.queue == 0 && hop->engine->dma.shared_channels == 0;
}

HopCost hop_cost(const Hop *hop, Direction direction, const Transfer *command, double unit_bytes);

// The setup and the data, where no other transfer is on the path.
double hop_cost_alone(const Hop *hop, const HopCost *cost);

// The same while every worker of the plan has a transfer on the hop.
double hop_cost_contended(const Hop *hop, Direction direction, const HopCost *cost, const Plan *plan);

// The plan's workers that share one copy of the link.
int64_t link_sharers(const Link *link, const Plan *plan);

// For how long the worker copies a halo of so many bytes.
double stage_halo_cycles(const Stage *stage, int64_t bytes);
