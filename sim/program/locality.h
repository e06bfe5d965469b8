// Whether the cores find in their own scratchpads what earlier stages have left there.
#pragma once

#include "program/stage_groups.h"

// For groups that run in sequence. Fails with ERROR_INFEASIBLE if a core uses an element that another has written.
bool locality_check(const Groups *groups, GError **error);
