// The analytic models' errors against the simulator, on families of seeded random scenarios.
#pragma once

#include "result/result.h"
#include "support/random_scenario.h"

typedef struct {
  const char *name;
  RandomOptions options;
} Family;

// The basic rules drawn in several ways, then each further feature by itself, and then large machines and mixtures.
enum { BASIC_FAMILIES = 10, SMALL_FAMILIES = BASIC_FAMILIES + FEATURES, FAMILIES = SMALL_FAMILIES + 12 };

Family model_error_family(int index);

// Runs the job for each family in turn, in a process of its own. Returns whether all succeeded.
bool model_error_each_family(bool (*job)(const Family *family, void *context), void *context);

// The result of one seed's scenario. With variation, its makespan is the mean of 20 repetitions.
Result model_error_simulate(const RandomOptions *options, uint32_t seed);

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
ModelErrors model_error_measure(const RandomOptions *options, uint32_t first_seed, int count);
