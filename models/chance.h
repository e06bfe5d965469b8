// What random variation adds to a run, in the mean over its draws.
#pragma once

#include "models/company.h"

// The mean factor on a step's computation: a team waits for its unluckiest member.
double chance_compute_factor(const Plan *plan, int64_t team);

// The delay from stalls that the buffers cannot absorb, and from waiting for the unluckiest worker.
double chance_delay(const Crowd *crowd, const Company *company, const Steady *steady);
