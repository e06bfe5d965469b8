// Seeded random scenarios that use what today's accelerators have: grids of cores, wide sums, blocks and the like.
#pragma once

#include "support/random_scenario.h"

// A feature that is asked for is always switched on.
typedef enum {
  ACCELERATOR_GRID = 1 << 0,
  ACCELERATOR_MULTICAST = 1 << 1, // implies a grid
  ACCELERATOR_SPLIT = 1 << 2,     // and so does a split reduction
  ACCELERATOR_SPILL = 1 << 3,     // not with a split reduction
  ACCELERATOR_MULTIPLE = 1 << 4,
  ACCELERATOR_STEP_COST = 1 << 5,
  ACCELERATOR_LOCAL_ELEMENT = 1 << 6,
  ACCELERATOR_SCRATCH = 1 << 7,
  ACCELERATOR_SHAPE = 1 << 8,
  ACCELERATOR_BLOCK = 1 << 9,
  ACCELERATOR_HOME_SCRATCHPAD = 1 << 10,
  ACCELERATOR_HOME_MIDDLE = 1 << 11,
  ACCELERATOR_MAX_LINES = 1 << 12,
  ACCELERATOR_PER_COMMAND = 1 << 13, // of a channel
  ACCELERATOR_ALIGNMENT = 1 << 14,   // that differs by direction
  ACCELERATOR_SKEW = 1 << 15,        // not where cores start together
} AcceleratorFeature;
enum { ACCELERATOR_FEATURES = 16 };

// The name of the feature 1 << `bit`.
const char *random_accelerator_name(int bit);

// Two to seven features that go together. Most mixes have a grid, or spill.
unsigned random_accelerator_mix(uint32_t seed);

// Fills in a scenario that plans_init accepts, with a mask of AcceleratorFeature. The options' features that these
// would be refused with are left out. `most_loops` defaults to 4; `burst`, `triangular` and `short_rows` do not apply.
void random_accelerator(uint32_t seed, unsigned features, const RandomOptions *options, Scenario *scenario);

// Gives any scenario those features, but for a grid and compute_per_step. It may then be refused, or not use them.
void random_accelerator_switch_on(GRand *random, unsigned features, const RandomOptions *options, Scenario *scenario);
