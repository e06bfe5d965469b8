// The analytic model's error against the simulator, on seeded random programs.
#pragma once

#include "support/model_error.h"
#include "support/random_program.h"

// Over `count` seeds from `first_seed`. Sets how many bounds lie above their makespans.
Errors program_error_measure(ProgramFamily family, bool further_features, uint32_t first_seed, int count,
                             int *bounds_broken);
