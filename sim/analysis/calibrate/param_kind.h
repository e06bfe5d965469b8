// How each param enters the rows, which decides how it is searched for. Its key says nothing of that.
#pragma once

#include "analysis/calibrate/objective.h"

// Sets `whole` and `proportional` for the fit's params, and a first scale. A param stays whole if a size uses it, or if
// it acts only in steps, as `n` does in `ceil(i/n)`.
void params_classify(Objective *objective, Fit *fit);
