// What a search is asked to do.
#pragma once

#include "search/tune_objective.h"

#include <signal.h>

// Values within this fraction of the best count as close to it.
#define TUNE_CLOSE 0.01

// Within this fraction of the best, the plainest schedule wins.
#define TUNE_TIE 0.003

enum { MOST_EFFORT = 100 };

typedef struct {
  Choices free; // the keys to choose; all others are held
  TuneObjective objective;
  bool analytic;             // the model decides, and nothing is simulated
  double effort;             // a factor on the usual amount of work; 0 stands for 1
  const struct Point *start; // if set, a schedule that is known to be good, and that has the held keys' values
  // If set, the search ends as soon as this is not 0, with the best so far.
  const volatile sig_atomic_t *interrupted;
  // If set, called after each schedule that has been predicted or simulated.
  void (*progress)(bool simulated, void *context);
  void *context;
} TuneOptions;

static inline bool tune_is_interrupted(const TuneOptions *options) {
  return options->interrupted != NULL && *options->interrupted != 0;
}
