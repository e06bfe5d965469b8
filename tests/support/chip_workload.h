// Seeded kernels of the sizes that people run on the `wormhole` and `blackhole` presets: bf16 elements in blocks of
// 32 × 32, on grids of up to 120 cores. Four in five use multicast.
#pragma once

#include "scenario/scenario.h"

typedef enum {
  WORKLOAD_NONE,
  WORKLOAD_PRODUCT,     // one in five has few rows, and splits its reduction
  WORKLOAD_CONVOLUTION, // 3 × 3, padded
  WORKLOAD_ATTENTION,   // with its scores in a scratch array
} Workload;

// Fills in a scenario that runs.
void chip_workload(uint32_t seed, Workload workload, Scenario *scenario);
