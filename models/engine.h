// A DMA engine that a cluster's workers share. It serves their commands in order of issue, one on each channel.
#pragma once

#include "models/cohort.h"
#include "models/steady.h"

// Adds to each start the time for which the worker's first `gets`, at `rate`, wait behind those of other workers.
void engine_delay_starts(const Crowd *crowd, const Load *gets, const Rate *rate, Cohorts *cohorts);
