// A schedule with a middle memory is two single-level scenarios. In the outer one, a lone controller moves middle
// tiles over the bus. In the inner one, the cores run one middle tile as a nest of its own, over the middle's link.
#pragma once

#include "schedule/plan.h"

void middle_outer(const Scenario *scenario, Scenario *outer);

// Bit l of `shape` says that the middle tile is the ragged last one of the outer plan's level l.
void middle_inner(const Scenario *scenario, const Plan *outer, unsigned shape, Scenario *inner);

// How many of the outer plan's steps have that shape.
int64_t middle_shape_count(const Plan *outer, unsigned shape);

// Refuses a middle level that the platform lacks, or whose costs are unknown.
bool middle_check(const Scenario *scenario, GError **error);

// The part of that which an array at home in the middle memory needs too. `user` is what calls for that memory.
bool middle_check_platform(const Platform *platform, const char *user, GError **error);

// Gives the platform the costs of the cores' transfers to and from the middle memory, in place of those of the bus.
void middle_use_link(Platform *platform);

// Over the network, a command has the DMA engine's own setup.
static inline double middle_setup(const Platform *platform, Direction direction) {
  return platform->middle.is_network ? platform->dma.costs[direction].setup : platform->middle.setup;
}

// Moves the room for arrays whose home is the scratchpad from the outer plan to the inner one of a full middle tile.
void middle_place_residents(const Scenario *scenario, Plan *outer, Plan *inner);
