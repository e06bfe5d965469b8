// Where the steps of a uniform plan repeat: between workers, and along one worker's share.
#pragma once

#include "schedule/plan.h"

// In a rectangular nest, workers with equal routines run the same sequence of steps. Compare the bytes.
typedef struct {
  int64_t start; // the bits of the time
  int64_t steps, team, phase[MAX_LOOPS];
} Routine;

Routine repetition_routine(const Plan *plan, const Share *share);

// Whether a step depends on its position within the level. If not, the level needs no period of its own.
bool repetition_notices(const Plan *plan, const Share *share, int level);

// An index below which the share's steps, from index `from` on, equal those `period` steps earlier or later.
int64_t repetition_end(const Plan *plan, const Share *share, int64_t from, int64_t period);
