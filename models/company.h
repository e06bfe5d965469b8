// Which worker finishes last, and what company it has on the bus as its run goes on.
#pragma once

#include "models/cohort.h"
#include "models/steady.h"

typedef struct {
  Cohorts cohorts;
  double length[MOST_COHORTS]; // each cohort's time in lockstep
  int critical;                // the cohort whose last worker finishes last
  double early, late;          // the workers that run beside it, itself included, before and in its last tile
  double cycles_per_work;      // what a mean step's iterations add to a worker's time in lockstep
} Company;

// Fills in all but the cohorts, which it needs. `together` is the steady state of all workers in lockstep.
void company_find(const Crowd *crowd, const Steady *together, Company *company);
