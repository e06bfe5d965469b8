// Whether a run lies within the range of the measurements that its platform was fitted on.
#pragma once

#include "result/result_record.h"

// The bytes in the run's mean command of that direction, or 0 if it has none.
double fitted_range_command_bytes(const Scenario *scenario, const Result *result, Direction direction);

// Widens the range to hold the run. A zeroed range holds nothing yet.
void fitted_range_include(FittedRange *range, const Scenario *scenario, const Result *result);

// The bits of Result.outside_fit.
unsigned fitted_range_compare(const Scenario *scenario, const Result *result);

// For a column: `cores`, `command size`, both, or NULL.
const char *fitted_range_name(unsigned outside_fit);

// "120 cores (fitted on 1 to 110)", or NULL if the run lies inside. The caller frees it.
char *fitted_range_describe(const Scenario *scenario, const Result *result);
