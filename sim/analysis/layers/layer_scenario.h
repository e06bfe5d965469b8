// A layer as a scenario.
#pragma once

#include "base/error.h"
#include "scenario/scenario.h"

// `kernel` is a Layer's. `base` gives the platform, and those keys of the schedule that it does not leave open. The
// result leaves the tile and the order out.
bool layer_scenario(const char *kernel, const Scenario *base, Scenario *scenario, GError **error);
