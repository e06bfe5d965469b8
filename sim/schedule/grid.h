// Who is who on a grid of cores. They are numbered with the nest's last loop fastest.
#pragma once

#include "schedule/plan.h"

enum { NO_WORKER = -1 };

// Workers from one position along the loop to the next.
int64_t grid_stride(const Plan *plan, int loop);

static inline int64_t grid_position(const Plan *plan, int64_t worker, int loop) {
  return worker / grid_stride(plan, loop) % plan->grid[loop];
}

// The first of the workers that differ from this one only along the loops in that mask.
int64_t grid_first_along(const Plan *plan, int64_t worker, unsigned loops);

// The cores of a split reduction add their partial sums up in a binomial tree. This is the one that hands the worker
// its `nth` sums, counted from 0, or NO_WORKER.
int64_t grid_summand(const Plan *plan, int64_t worker, int nth);
