// Watches one simulation: draws its progress, and says once how to get a quicker answer if it proves long.
#pragma once

#include "output/progress.h"
#include "result/result.h"

// Zero it before the first run, and wipe the bar after each with progress_clear.
typedef struct {
  Progress progress;
  double fraction;
  bool advised;
  const char *advice; // from long_run_advice, or NULL
} LongRun;

// What would give a quicker answer than these options. `may_predict` says whether the command takes --analytic.
const char *long_run_advice(const MachineOptions *options, bool may_predict);

// Fits MachineOptions.progress, with a LongRun as the context.
bool long_run_watch(double fraction, void *long_run);
