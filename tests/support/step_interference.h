// Finds, element by element, whether a plan's steps depend on each other.
#pragma once

#include "schedule/plan.h"

// Whether iterations of different steps touch an element that one of them writes, or a put holds an element that its
// tile does not write. The terms of a reduction within one output tile do not count.
bool execution_steps_interfere(const Plan *plan);
