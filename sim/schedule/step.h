// A step from its place on the grid.
#pragma once

#include "schedule/locate.h"

// The step at those digits, taking its tile and the one before it on the grid to be whole.
void step_on_grid(const Plan *plan, const Share *share, const Digits *digits, bool opens_share, Step *step);

// Most of a Step is room for arrays that the kernel does not have, and this leaves that out.
void step_copy(const Step *from, int arrays, Step *to);

// Whether steps fall into a few kinds, so that one can stand for others.
static inline bool step_has_kinds(const Plan *plan) {
  return plan->uniform && !kernel_is_routed(&plan->scenario->kernel);
}

// Under affine bounds, the number of the step at that position among the domain's known steps, counted from 1. It is 0
// if there is no room for another.
int step_make_known(const Plan *plan, uint32_t joint, int64_t position);

// The known step of that number, as the share's worker computes it. It is good until the next call.
const Step *step_known(const Plan *plan, const Share *share, int number);

// Keeps the nest's first, second and last step in the plan, if they stand for others of their kinds.
void step_keep_common(Plan *plan);
