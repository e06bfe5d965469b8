// The critical worker, which finishes last, and how many other workers run at the same time as it does.
#pragma once

#include "models/steady_state.h"
#include "models/worker_classes.h"

typedef struct {
  WorkClasses classes;
  double length[MOST_WORK_CLASSES];   // each class's run time in lockstep
  int index;                          // of the class whose last worker is critical
  double early_overlap, late_overlap; // the mean workers running, itself included: before its last tile, and in it
  double cycles_per_work;             // what the iterations of a mean step add to a run in lockstep
} CriticalWorker;

// Needs `classes` filled in, and fills in the rest. `together` is the steady state of all workers in lockstep.
void critical_worker_find(const MeanWorker *mean, const SteadyState *together, CriticalWorker *critical);
