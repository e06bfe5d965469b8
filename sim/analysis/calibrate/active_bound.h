// Whether the end of a key's range is all that keeps a value from fitting better.
#pragma once

#include "analysis/calibrate/objective.h"

// 1 if the rows clearly call for a larger value than the unknown can have, -1 if for a smaller one, and else 0.
int active_bound_direction(Objective *objective, const Fit *fit, int position);
