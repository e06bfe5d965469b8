// Once a launch's whole state has recurred, whole periods are skipped. This changes no result.
#pragma once

#include "shortcuts/skip.h"
#include "shortcuts/snapshot.h"

// Brent's search for a cycle: one saved snapshot, replaced after ever longer spans. Zeroed, it is ready for use.
typedef struct {
  Snapshot saved;
  Checkpoint checkpoint;
  int64_t age, span; // in calls; a span of 0 means that nothing is saved
} FastForward;

static inline void fast_forward_restart(FastForward *search) { search->span = search->age = 0; }

// Counts a call, and says whether it is worth a look. Looks grow rare in a run that does not recur.
// `steps` is about how many all cores take between two calls.
bool fast_forward_wants_look(FastForward *search, int64_t steps);

// Compares the launch with the saved snapshot, and skips what it can. `steps` is scratch space, with an entry for each
// core.
void fast_forward_look(FastForward *search, Launch *launch, int64_t *steps);
