// A schedule in a few words, for a cell of a table.
#pragma once

#include "scenario/scenario.h"

// A tile as "i=16 j=64". The caller frees it.
char *schedule_tile_text(const Kernel *kernel, const int64_t *tile);

// The arrays that have buffers of their own, as "A=3 C=1". The caller frees it.
char *schedule_array_buffers_text(const Scenario *scenario);

// The tile, and each other choice but the cores and `buffers` that differs from the usual. The caller frees it.
char *schedule_text(const Scenario *scenario);
