// Seeded random scenarios, for property, differential and accuracy tests.
#pragma once

#include "schedule/plan.h"

// What a scenario may use beyond the basic timing rules. A feature that is asked for is always switched on.
typedef enum {
  FEATURE_BUFFER_SHARING = 1 << 0,
  FEATURE_EXCHANGE = 1 << 1,
  FEATURE_COLLABORATIVE = 1 << 2,
  FEATURE_SHARED_ENGINE = 1 << 3,
  FEATURE_QUEUE = 1 << 4,
  FEATURE_MAX_COMMAND = 1 << 5,
  FEATURE_ALIGNMENT = 1 << 6,
  FEATURE_CLUSTER_LINK = 1 << 7,
  FEATURE_VARIATION = 1 << 8,
  FEATURE_ARRAY_BUFFERS = 1 << 9,
  FEATURE_LOOP_ORDER = 1 << 10,
  FEATURE_MIDDLE = 1 << 11,
  FEATURE_DIRECTIONAL_COSTS = 1 << 12,
  FEATURE_PER_COMMAND = 1 << 13,
  FEATURE_CONCURRENT_RATE = 1 << 14,
  FEATURE_STAGING = 1 << 15, // not with a shared engine
} Feature;
enum { FEATURES = 16 };

// The name of the feature 1 << `bit`.
const char *random_feature_name(int bit);

typedef enum { STARTS_EITHER, STARTS_TOGETHER, STARTS_STAGGERED } Starts;

// How the costs are drawn.
typedef enum {
  COSTS_BALANCED,    // the computation is within a factor of about 5 of the transfers, where prediction is hardest
  COSTS_INDEPENDENT, // each cost is drawn by itself, over a wide range
  COSTS_TRANSFER,    // the transfers take longer than the computation
} Costs;

// Zeroed fields have the default in brackets.
typedef struct {
  unsigned features;          // a mask of Feature
  bool mixed;                 // three or four further features are drawn too
  const char *const *presets; // up to a NULL: the platform is one of these, with a cost for each line [a random one]
  int64_t least_cores;        // [1]
  int64_t most_cores;         // [24, or all of a preset's]
  int64_t most_steps;         // for each core, roughly [40]
  int64_t most_trips;         // of any one loop, for tests that count elements or try every tile [no limit]
  int most_loops;             // [3]
  Starts starts;
  Costs costs;
  bool burst;       // a fetch or a fill with no computation, and a buffer for every tile
  bool triangular;  // the second loop ends, or begins, where the first stands
  bool whole_tiles; // every tile divides its loop
  bool ragged;      // no tile does, unless it is the whole loop
  bool short_rows;  // the inner loops have 1 to 5 tiles each, so that the cores' shares differ widely
} RandomOptions;

// Fills in a scenario that plan_init accepts and that fits its scratchpad. The same seed and options give the same one.
void random_scenario(uint32_t seed, const RandomOptions *options, Scenario *scenario);

// The draws that it is made of, for other generators.

// Every schedule fits this.
#define ROOMY ((int64_t)1 << 40)

// Three or four features that go together.
unsigned random_features(GRand *random);

// The platform and `schedule.cores`. The options' defaults must have been filled in.
void random_platform(GRand *random, const RandomOptions *options, Scenario *scenario);

// Needs the platform, the kernel and its tiles.
void random_switch_on(GRand *random, unsigned features, Scenario *scenario);

// Cycles for an iteration.
double random_compute(GRand *random, Costs costs, const Plan *plan);
