// The elements that the boxes of a uniform, rectangular plan cover together, however they are skewed.
#pragma once

#include "schedule/plan.h"

// NOT_COUNTED if that would take more than MOST_UNITED_BOXES boxes.
int64_t lattice_count(const Plan *plan, const Array *array);
