// A step's times where a worker has several channels in one direction. Only the busiest of them is taken to fall
// behind, so it stands for the direction. The others can still be the last to complete.
#pragma once

#include "models/step_times.h"

// For how long the channel is busy with the step, if its data take `data` cycles.
double side_channels_busy(const Demand *demand, int channel, double data);

// Finds each direction's busiest channel in that step.
void side_channels_choose(Pipeline *pipeline, const Demand *demand, const double *data);

// Adds the side channels to the times of the worker's own.
void side_channels_add(const Pipeline *pipeline, const Demand *demand, const double *data, StepTimes *times);

// A sender's channel waits for its get to complete, and then passes it on. Any other is free during its latency.
double side_channels_after_data(const Demand *demand, int channel);
