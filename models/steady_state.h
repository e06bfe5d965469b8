// The steady state of many workers: how many transfers share the bus with each one, and the period that results.
#pragma once

#include "models/fitted.h"
#include "models/pipeline.h"

// The steady state takes every worker to be this one.
typedef struct {
  const FittedConstants *fitted;
  Pipeline pipeline;
  Demand step;        // see demand_mean
  bool coupled;       // the directions slow each other
  double concurrency; // the fraction of a worker's gets and puts that can be in flight together
} MeanWorker;

typedef struct {
  Contention contention[DIRECTIONS];
  Rate rates[DIRECTIONS];
  double data[MOST_CHANNELS]; // for how long each channel moves the mean step's data
  StepTimes times;            // of the mean step
  double period;
  Pace pace;
} SteadyState;

// The `workers` run in groups of `in_phase`. A group is in lockstep, and the groups' phases are independent.
void steady_state_solve(const MeanWorker *mean, double workers, double in_phase, SteadyState *steady);

// Replaces the rates of `steady`, which is in lockstep, by their weighted mean with those of `out_of_phase`.
void steady_state_blend(const MeanWorker *mean, const SteadyState *out_of_phase, double lockstep_weight,
                        SteadyState *steady);
