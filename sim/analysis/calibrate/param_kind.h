// How each param enters the rows, which decides how it is searched for. Its key says nothing of that.
#pragma once

#include "analysis/calibrate/objective.h"

// Sets each param that takes fractions to 1, where the rows allow it. A poor start then hides no other value, as a
// factor of 0 or a huge operand of max() would.
void params_neutralise(Objective *objective, Fit *fit);

// Sets `whole` and `proportional` for the fit's params, and a first scale. A param stays whole if a size uses it, or if
// it acts only in steps, as `n` does in `ceil(i/n)`.
void params_classify(Objective *objective, Fit *fit);
