// What a step computes of the stages that are fused into its kernel.
#pragma once

#include "schedule/locate.h"

// Adds their iterations and their time to the step. An output tile computes all that it needs anew, and its further
// steps leave out a box that the step before has computed.
void producers_add(const Kernel *kernel, const Location *at, Step *step);

// The iterations of the plan's kernel and of its producers.
int64_t producers_all_iterations(const Plan *plan);
