// A step from its place on the grid.
#pragma once

#include "schedule/locate.h"

// The step at those digits, taking its tile and the one before it on the grid to be whole.
void step_on_grid(const Plan *plan, const Share *share, const Digits *digits, bool opens_share, Step *step);

// Keeps the nest's first, second and last step in the plan, if they stand for others of their kinds.
void step_keep_common(Plan *plan);
