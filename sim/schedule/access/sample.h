// Counts the events of a nest that the lanes run. A small nest is replayed whole, and a large one in a few windows.
#pragma once

#include "schedule/access/replay.h"

// Each core has `resident` tiles in flight. Returns whether the counts are exact.
bool sample_count(const Plan *plan, int64_t resident, EventCounts *counts);
