// What the lanes can run.
#pragma once

#include "schedule/plan.h"

// Fails as access_lower does.
bool access_check(const Plan *plan, GError **error);

// Fails with ERROR_INFEASIBLE on a tile of too many work-items, or too large to pack. It comes before the check of
// capacity, whose advice of a smaller tile then holds for these limits too.
bool access_check_work_group(const Plan *plan, GError **error);
