// The fitted values, and how well the measurements determine each.
#pragma once

#include "analysis/calibrate/interval.h"
#include "analysis/validate/accuracy.h"

typedef enum {
  VERDICT_FITTED,
  VERDICT_WEAK,        // its interval is wider than itself, or reaches down to a small part of it
  VERDICT_INSEPARABLE, // other values can stand in for it
  VERDICT_NO_EFFECT,   // it shows in no row
  VERDICT_AT_BOUND,    // the rows call for a value that it cannot have
  VERDICT_UNFINISHED,  // the search was still gaining when its budget was spent
} Verdict;

typedef struct {
  Verdict verdict;
  Interval interval;
  char *note; // NULL if there is nothing to add
} Finding;

typedef struct {
  Fit fit;
  Finding findings[MAX_UNKNOWNS];
  GPtrArray *remarks; // sentences about what was not fitted
  bool finished;      // whether the search ran to its end
  int folds;
  Accuracy training, cross_validated; // of the simulator
} Calibration;
