// Whether a schedule computes what the kernel's loops would if they ran one after another.
#pragma once

#include "schedule/legality/hazard.h"

// Misses no hazard of a complete plan, and may report one that is not there. It takes microseconds, so a search can ask
// it of a plan that is only laid out.
Hazard legality_suspect(const Plan *plan);

// Fails with ERROR_INFEASIBLE, naming the array and the loop and giving a schedule that is legal. `scenario` is the
// user's, and the plan is its own or that of its middle tiles.
bool legality_check(const Scenario *scenario, const Plan *plan, GError **error);

// The same for the cores' plan of one middle tile. That plan represents middle tiles at every position in the nest, so
// even a suspected hazard is refused.
bool legality_check_inner(const Scenario *scenario, const Plan *plan, GError **error);
