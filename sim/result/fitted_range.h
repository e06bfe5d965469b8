// Whether a run lies within the range of the measurements that its platform was fitted on.
#pragma once

#include "result/result_record.h"

// Widens the range to hold the run. A zeroed range holds nothing yet.
void fitted_range_include(FittedRange *range, const Result *result);

// The bits of Result.outside_fit.
unsigned fitted_range_compare(const Scenario *scenario, const Result *result);

// For a column: `cores`, `command size`, both, or NULL.
const char *fitted_range_name(unsigned outside_fit);

// "120 cores (fitted on 1 to 110)", or NULL if the run lies inside. The caller frees it.
char *fitted_range_describe(const Scenario *scenario, const Result *result);
