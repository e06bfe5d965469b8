// Kernels whose data the lanes move themselves, with no DMA: `direct` from off-chip memory, or `staged` through the
// scratchpad. Such a scenario is lowered to an ordinary one, which the machine and the models run as any other:
//
//   a step's get and put   the transactions that miss the caches
//   its computation        the kernel's, and the time that the lanes spend on accesses, copies and barriers
//   the buffers            the tiles that a core holds at once
//   a channel's speed      the most that the resident lane groups can fetch, each waiting for one access at a time
#pragma once

#include "schedule/access/replay.h"

typedef struct {
  Plan original; // a copy, which the caller makes the owner
  Scenario lowered;
  LanesSummary summary;
  EventCounts counts;
  ArrayPlan arrays[MAX_ARRAYS]; // of the original kernel
  int64_t moved_bytes[DIRECTIONS], scratchpad_bytes;
} Lowering;

// Takes the original scenario's plan, which fits the scratchpad. Fails with ERROR_INPUT on an unknown cost, and with
// ERROR_INFEASIBLE on a kernel or strategy that only DMA can run.
bool access_lower(const Plan *plan, Lowering *lowering, GError **error);

// How long a lane group waits for a read that its core's cache lacks.
double access_latency(const Platform *platform);

// How a platform fills its scratchpad: by its lanes if their cost of copying is known, and otherwise by DMA.
Access access_local(const Platform *platform);

// Whether the platform says anything about its cores' own accesses to off-chip memory. A chip that has none does not.
bool access_is_described(const Platform *platform);
