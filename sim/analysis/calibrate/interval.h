// 95% intervals by profile: an unknown's interval holds each value at which the others, fitted anew, can still match
// the rows nearly as well. Unlike a standard error, that stays true at a bound, at a kink, and for a hidden cost.
#pragma once

#include "analysis/calibrate/objective.h"

typedef struct {
  double low, high; // infinite if neither the rows nor the key set a limit
} Interval;

// Finds an interval for each unknown. Held unknowns count as free, so that no interval depends on an arbitrary choice.
// This removes any slope corrections.
bool intervals_find(Objective *objective, const Fit *fit, Interval *intervals, GError **error);
