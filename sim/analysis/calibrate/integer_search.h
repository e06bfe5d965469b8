// The search over one integer's values. Many have no slope to follow, such as a limit on a command or a divisor that is
// rounded up. A fractional param that is no cost takes its starts from it too.
#pragma once

#include "analysis/calibrate/objective.h"

// Tries values over its whole range, fits the other unknowns anew for each, and keeps the best.
void integer_search(Objective *objective, Fit *fit, int position);
