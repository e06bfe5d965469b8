// What a step's computation costs.
#pragma once

#include "scenario/nest.h"

// For a kernel that has its loops.
bool resolve_compute(Scenario *scenario, const Section *section, Params *params, GError **error);
