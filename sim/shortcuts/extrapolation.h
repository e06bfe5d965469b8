// What --tolerance allows: each core's pace is estimated by the method of batch means, and carried forward once its
// confidence interval is narrow enough. Pace is step cost in a tick, so a skip can cross the ends of rows.
#pragma once

#include "shortcuts/skip.h"

typedef struct CoreSample CoreSample;

// Zeroed, it is ready for use.
typedef struct {
  Checkpoint start;    // of the sample
  int64_t batch_steps; // of the leading core; 0 before the first sample
  int64_t batch_end;   // the leader's step at which the present batch ends
  bool warmed_up;      // a sample has ended
  int batches;         // that the sample has so far
  const Core *leader;
  int64_t ended_cores;
  CoreSample *cores;
  StepCursor cursors[2];
} Extrapolation;

static inline bool extrapolation_ends_batch(const Extrapolation *extrapolation, const Core *leader) {
  return leader != extrapolation->leader || leader->index >= extrapolation->batch_end;
}

// The leader's steps in a whole sample.
int64_t extrapolation_sample_steps(const Extrapolation *extrapolation);

// Two cycles of the grid, in a core's steps.
typedef struct {
  int64_t sampled;    // the longest that a sample covers
  int64_t affordable; // the longest that is no more than the steps simulated so far
} GridCycles;

// Ends a batch and, if that ends a sample that is precise enough, skips ahead and says so. `steps` is scratch space,
// with an entry for each core.
bool extrapolation_look(Extrapolation *extrapolation, Launch *launch, GridCycles cycles, int64_t *steps);

// Cores that wait for each other on a grid can skip alike only if they have equally many tiles.
bool extrapolation_applies(const Launch *launch);
