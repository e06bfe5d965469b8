// How much a stage of a search may do.
#pragma once

#include "search/trials.h"

typedef struct {
  double tries;       // schedules
  double least, most; // work
} Allowance;

// What is left of the allowance once a schedule has reached `value`. The nearer that is to the bound over all
// schedules, the less there is to gain.
Allowance allowance_at(Allowance allowance, const Trials *trials, double value);
