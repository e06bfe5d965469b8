// The topology of a scenario.
#pragma once

#include "topology/topology.h"

// What the cores do with a middle tile of one shape.
typedef struct {
  const Plan *plan;
  unsigned shape;
} InnerPlan;

// `plan` moves data over the bus. Where there are inner plans, its worker is the middle memory's controller.
Topology *chip_topology(const Plan *plan, const InnerPlan *inner, int inner_count);

// The precedence's plans, as stages that run at once on one chip.
Topology *chip_topology_of_pipeline(const Precedence *precedence);
