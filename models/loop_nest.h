// Moves a worker's clocks over a range of the nest's steps. Each level of the nest has a first tile, a run of equal
// ones and a last, so the work depends on the number of levels and not on the number of steps.
#pragma once

#include "models/maxplus.h"

typedef struct {
  const Pipeline *pipeline;
  const Share *share;
  const Rate *rates;
  const StepTimes *typical; // the nest's mean step
  double typical_period;    // the time of its busiest part
  StepTimes total;          // the sum over all the steps passed
} NestWalk;

void loop_nest_time_step(const NestWalk *walk, const Step *step, const Demand *demand, const Rate *rates,
                         TimedStep *timed);

// Advances the clocks over the share's steps first .. end-1, where first is at least 1.
void loop_nest_advance(NestWalk *walk, const Share *share, int64_t first, int64_t end, Clocks *clocks);
