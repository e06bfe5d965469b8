// Cores that wait for each other stay within about a step of each other, even out of phase. So a step's transfers
// compete with the same step's on the other cores, and not with the run's mean traffic.
#pragma once

#include "models/step_times.h"

// Whether a step's puts can move while the next steps' gets do.
static inline bool group_step_opposes(const Pipeline *pipeline) {
  return !pipeline->one_channel && pipeline->depth[DIRECTION_GET] + pipeline->depth[DIRECTION_PUT] > 2;
}

// As mixed_traffic_data, at rates that are `by_step`.
void group_step_data(const Pipeline *pipeline, const Demand *demand, const Rate rates[DIRECTIONS], double *data);
