// Times a step in a worker's pipeline at given rates.
#pragma once

#include "models/step_times.h"

Pipeline pipeline_of(const Channels *channels);

// `data` is that of pipeline_data.
void pipeline_times_with(const Pipeline *pipeline, const Demand *demand, const Rate rates[DIRECTIONS],
                         const double *data, StepTimes *times);

void pipeline_times(const Pipeline *pipeline, const Demand *demand, const Rate rates[DIRECTIONS], StepTimes *times);

// sum += weight × times.
void pipeline_add_times(StepTimes *sum, const StepTimes *times, double weight);

// The time in which one of that direction's buffers is used and is ready again.
double pipeline_round_trip(const Pipeline *pipeline, const StepTimes *times, Direction direction);

// The time from one step to the next in a long run of such steps. `pace` may be NULL.
double pipeline_period(const Pipeline *pipeline, const StepTimes *times, Pace *pace);
