// The queue of a shared DMA engine. It serves a cluster's commands in order of issue, which staggers the workers'
// starts.
#pragma once

#include "models/steady_state.h"
#include "models/worker_classes.h"

// Adds to each start the time for which the worker's first `gets`, at `rate`, wait behind those of other workers.
void engine_queue_delay_starts(const MeanWorker *mean, const Load *gets, const Rate *rate, WorkClasses *classes);
