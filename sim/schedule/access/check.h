// What the lanes can run.
#pragma once

#include "schedule/plan.h"

// Fails as access_lower does.
bool access_check(const Plan *plan, GError **error);
