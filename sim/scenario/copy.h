// A copy of a scenario for a plan to change.
#pragma once

#include "scenario/scenario.h"

// Most of a kernel is room for what it does not have, and that room is left undefined. The caller frees it with g_free.
Scenario *scenario_copy(const Scenario *scenario);

// Likewise leaves the unused room unset.
void kernel_copy(const Kernel *from, Kernel *to);
