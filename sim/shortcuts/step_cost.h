// A rough cost of a core's steps, by which unequal steps can be compared: the cycles of each step's slowest part,
// under full contention.
#pragma once

#include "machine/parts.h"

// Of the core's steps first .. end-1.
double step_cost_of(const Core *core, int64_t first, int64_t end);

// The number of steps, from the one in hand and up to `limit`, whose cost is nearest to `cycles`.
int64_t step_cost_steps_for(const Core *core, int64_t limit, double cycles);
