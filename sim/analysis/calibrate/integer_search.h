// The search over one integer's values. Many have no slope to follow, such as a limit on a command or a divisor that is
// rounded up.
#pragma once

#include "analysis/calibrate/objective.h"

// The least power of two at which it changes some row by `share` of its measurement, against a value of 0. NaN unless
// it acts as a cost there: the rows take longer in proportion to it.
double integer_reach_as_cost(Objective *objective, const Fit *fit, int position, double share);

// Tries values over its whole range, fits the other unknowns anew for each, and keeps the best.
void integer_search(Objective *objective, Fit *fit, int position);
