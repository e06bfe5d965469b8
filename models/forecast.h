// What is known of a run before the last worker's path through it is measured.
#pragma once

#include "models/lockstep.h"

// A part of the critical worker's run.
typedef struct {
  Steady steady; // in the mean
  Steady apart;  // once the workers have drifted apart
  double cohesion;
} RunPart;

typedef struct {
  Crowd crowd;
  Demand first; // the nest's first step
  Company company;
  Lockstep lockstep;
  const Cohort *critical; // the cohort whose last worker finishes last
  RunPart early, late;    // before its last tile, and in it
  Rate fill;              // of its first gets
  bool keeps_phase;       // nothing but their work and their starts sets the workers apart
} Forecast;

void forecast_run(const Plan *plan, const FittedConstants *fitted, Forecast *forecast);

// The rate of the critical worker's last puts.
Rate forecast_drain(const Forecast *forecast);
