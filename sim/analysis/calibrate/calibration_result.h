// The fitted values, and how well the measurements determine each.
#pragma once

#include "analysis/calibrate/interval.h"
#include "analysis/validate/accuracy.h"

typedef enum {
  FIT_STATUS_FITTED,
  FIT_STATUS_WEAK,        // its interval is wider than itself, or reaches down to a small part of it
  FIT_STATUS_INSEPARABLE, // other values can stand in for it
  FIT_STATUS_NO_EFFECT,   // it shows in no row
  FIT_STATUS_AT_BOUND,    // the rows call for a value that it cannot have
  FIT_STATUS_UNFINISHED,  // the search was still gaining when it reached its limit
} FitStatus;

typedef struct {
  FitStatus status;
  Interval interval;
  char *note; // NULL if there is nothing to add
} Diagnostic;

typedef struct {
  Fit fit;
  Diagnostic diagnostics[MAX_UNKNOWNS];
  GPtrArray *remarks; // sentences about what was not fitted
  bool finished;      // whether the search ran to its end
  int folds;
  Accuracy training, cross_validated; // of the simulator
} Calibration;
