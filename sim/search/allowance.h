// How much a stage of a search may do.
#pragma once

#include "search/trials.h"

typedef struct {
  double tries;       // schedules
  double least, most; // work
} Allowance;

// The most work is for a schedule that is this far from the bound. One that is nearer has less to gain, and gets less.
#define WIDE_GAP 0.05

static inline double allowance_at(const Allowance *allowance, const Trials *trials, double value) {
  const double gap = (value / trials->least - 1) / (trials_margin(trials, WIDE_GAP) - 1);
  return MAX(allowance->least, allowance->most * (gap < 1 ? gap : 1));
}
