// Corrects the analytic model by the simulations so far. A schedule is expected to miss its prediction as the most
// similar simulated one did, the more so the more alike they are.
#pragma once

#include "search/trials.h"

// What is known of one trial's miss, which is the logarithm of its simulated value over its predicted one.
typedef struct {
  guint compared; // with so many of the simulated trials
  float distance; // to the nearest of those
  double miss;    // of that one
} Nearest;

#define NO_NEAREST ((Nearest){.distance = INFINITY})

typedef struct Correction Correction;

// It starts from the trials that have been simulated.
Correction *correction_new(Trials *trials);
void correction_free(Correction *correction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Correction, correction_free)

// Compares the trial with the simulations that `nearest` does not know yet. Returns whether there were any.
bool correction_update(Correction *correction, const Trial *trial, Nearest *nearest);

// Learns from a trial that has just been measured. `nearest` is what was known of it before.
void correction_learn(Correction *correction, const Trial *trial, const Nearest *nearest);

// The standard deviation of a miss, for a schedule that is like none of those simulated.
double correction_deviation(const Correction *correction);

// The trial's value if it turned out better than expected by so many standard deviations, but at least its bound.
double correction_hope(const Correction *correction, const Trial *trial, const Nearest *nearest, double deviations);
