// Which unknowns the rows can tell apart, judged by the slopes at a fit.
#pragma once

#include "analysis/calibrate/objective.h"

typedef struct {
  bool shows;                  // a small change of it changes some row
  double unique;               // the share of that change which the other free unknowns cannot make up for: 0 to 1
  bool partners[MAX_UNKNOWNS]; // those that make up for the rest
} Identifiability;

// Below this unique share, an unknown and its partners have nearly the same effect.
#define INSEPARABLE_SHARE 0.03

// Below this one, it lies on a ridge of the loss, which may dip again far from the fit.
#define RIDGE_SHARE 0.15

// One for each unknown. Those that are held are judged too, but are nobody's partners. The caller frees them.
Identifiability *identifiability_measure(Objective *objective, const Fit *fit);
