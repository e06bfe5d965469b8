// Cores that wait for each other stay within about a step of each other, even out of phase. So a step's transfers
// compete with the same step's on the other cores, and not with the run's mean traffic.
#pragma once

#include "models/pipeline.h"

// Changes a steady state's rates for timing single steps, if so many of the running workers keep in step.
void group_step_rates(const Pipeline *pipeline, double in_step, double running, Rate rates[DIRECTIONS]);

// As mixed_traffic_data, at such rates.
void group_step_data(const Pipeline *pipeline, const Demand *demand, const Rate rates[DIRECTIONS], double *data);
