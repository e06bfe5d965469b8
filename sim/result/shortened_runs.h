// What --tolerance allows where tiles wait for each other. Such cores cannot skip ahead one by one. So the kernel is
// simulated with its outermost loop cut short, and the time that each further tile of that loop adds is carried
// forward.
#pragma once

#include "result/plans.h"

// Leaves `simulation->extrapolated` false if the run must be simulated whole.
bool shortened_runs_extrapolate(const Plans *plans, const MachineOptions *options, Simulation *simulation,
                                GError **error);
