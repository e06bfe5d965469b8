// What no schedule of a kernel can beat on its platform.
#pragma once

#include "scenario/scenario.h"

typedef struct {
  double cycles, dynamic_joules;
} ScheduleBound;

// Over all schedules on at most so many cores, whatever the scenario's own. An unknown cost counts as 0, but a network
// or a middle memory whose costs are unknown is not used.
ScheduleBound schedule_bound(const Scenario *scenario, int64_t most_cores);
