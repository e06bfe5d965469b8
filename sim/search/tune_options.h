// What a search is asked to do.
#pragma once

#include "scenario/scenario.h"

#include <signal.h>

// Makespans within this factor of the best count as close to it.
#define TUNE_CLOSE 1.01

typedef struct {
  Choices free;  // the keys to choose; all others are held
  bool analytic; // the model decides, and nothing is simulated
  double effort; // a factor on the usual amount of work; 0 stands for 1
  // If set, the search ends as soon as this is not 0, with the best so far.
  const volatile sig_atomic_t *interrupted;
} TuneOptions;
