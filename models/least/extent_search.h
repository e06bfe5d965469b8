// Branch and bound over the extents that a step can have.
#pragma once

#include "scenario/kernel.h"

typedef struct {
  int64_t low[MAX_LOOPS], high[MAX_LOOPS]; // inclusive
} Extents;

// A memory that must hold one box of each array of a step.
typedef struct {
  double bytes;
  bool may_be_middle; // then it holds only what comes from off chip, and perhaps not at `local_element`
} Room;

// At most the cost of any extents in the range.
typedef double ExtentsCost(const Extents *extents, const void *context);

// At most the cost of any extents whose boxes fit the room, or 0 if none do. The work is limited, so it may be less
// than the least. With `by_multiples`, the cost must depend only on the extents as `kernel.multiple` rounds them.
double extent_search(const Kernel *kernel, Room room, bool by_multiples, ExtentsCost *cost, const void *context);
