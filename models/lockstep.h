// How long the other workers stay in lockstep with the critical one, so that their transfers coincide with its own.
#pragma once

#include "models/critical_worker.h"

typedef struct {
  double lasting;     // the fraction of the others that stay in lockstep for the whole run
  double near;        // the fraction that diverge by a small shift, each weighted by how small it is
  double diverge_at;  // the mean step at which the others diverge
  double drift_steps; // from then until half of the near ones are out of phase
} Lockstep;

// `together` is the steady state of all workers in lockstep. If `aligned`, waiting for a multicast undoes the stagger
// of their starts.
Lockstep lockstep_find(const MeanWorker *mean, const SteadyState *together, const CriticalWorker *critical,
                       bool aligned);

// The weight of the rates in lockstep against those out of phase, from 0 to 1, over the steps first .. end.
double lockstep_weight(const Lockstep *lockstep, double first, double end);
