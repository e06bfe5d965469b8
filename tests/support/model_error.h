// The analytic models' errors against the simulator, on families of seeded random scenarios.
#pragma once

#include "result/result.h"
#include "support/chip_workload.h"
#include "support/random_accelerator.h"

typedef struct {
  const char *name;
  RandomOptions options;
  unsigned accelerator; // a mask of AcceleratorFeature
  bool accelerator_mix; // each seed has its own
  Workload workload;    // if set, all else is ignored
  bool misses_target;   // docs/accuracy.md says by how much
} Family;

// The basic rules drawn in several ways, then each further feature by itself, and then large machines and mixtures.
enum { BASIC_FAMILIES = 10, SMALL_FAMILIES = BASIC_FAMILIES + FEATURES, CLASSIC_FAMILIES = SMALL_FAMILIES + 12 };

// After those come an accelerator's features: each by itself, on large machines and mixed, and then the workloads.
enum { FAMILIES = CLASSIC_FAMILIES + ACCELERATOR_FEATURES + 18 };

Family model_error_family(int index);

void model_error_draw(const Family *family, uint32_t seed, Scenario *scenario);

// Runs the job for each family from number `first` on, in a process of its own. Returns whether all succeeded.
bool model_error_each_family(int first, bool (*job)(const Family *family, void *context), void *context);

// The result of one seed's scenario. With variation, its makespan is the mean of 20 repetitions.
Result model_error_simulate(const Family *family, uint32_t seed);

// Of the absolute error, in percent of the simulated makespan.
typedef struct {
  double median, p90, p99, worst;
} Errors;

typedef struct {
  Errors predicted, saidi, bound;
  double exact_percent; // of the predictions that agree to one part in a million
  int bounds_broken;    // above the makespan, or above the prediction
} ModelErrors;

// Over `count` seeds from `first_seed`.
ModelErrors model_error_measure(const Family *family, uint32_t first_seed, int count);
