// The jitter model: what random variation of the costs adds to a run, on average.
#pragma once

#include "models/critical_worker.h"

// The mean factor on a step's computation, since a team waits for its slowest member.
double jitter_compute_factor(const Plan *plan, int64_t team);

// The delay from stalls that the buffers cannot absorb, and from waiting for the slowest worker.
double jitter_delay(const MeanWorker *mean, const CriticalWorker *critical, const SteadyState *steady);
