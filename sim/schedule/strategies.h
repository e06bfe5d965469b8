// Refuses, with ERROR_INFEASIBLE, the features that cannot run together or on this platform.
#pragma once

#include "schedule/plan.h"

// What can be told before affine bounds are applied.
bool strategies_check_kernel(const Plan *plan, GError **error);

// And the rest.
bool strategies_check(const Plan *plan, GError **error);
