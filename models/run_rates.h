// The transfer rates that the critical worker gets in each part of its run: the fill, the steps and the drain.
#pragma once

#include "models/coupling.h"
#include "models/lockstep.h"

// A range of the critical worker's steps.
typedef struct {
  SteadyState steady;       // the mean over the range
  SteadyState out_of_phase; // once the workers have drifted apart
  double lockstep_weight;
} RunPart;

typedef struct {
  Channels channels;
  MeanWorker mean;
  double repeats[MOST_CHANNELS]; // all workers together move so many times the mean step's load on each channel
  Demand first;                  // the nest's first step
  CriticalWorker critical;
  const WorkClass *ours; // the critical worker's class
  GroupStart start;      // of the critical worker
  Lockstep lockstep;
  RunPart early, late; // before its last tile, and in it
  Rate fill, drain;    // of its first gets, and of its last puts
} RunRates;

void run_rates_find(const Plan *plan, const FittedConstants *fitted, RunRates *run);
