// The steady state of many workers: how many transfers each one meets, and the period that follows from that.
#pragma once

#include "models/fitted.h"
#include "models/pipeline.h"

typedef struct {
  const FittedConstants *fitted;
  Pipeline pipeline;
  Demand mean;
  bool coupled;   // the directions slow each other
  double meeting; // the fraction of a worker's gets and puts that can be under way together
} Crowd;

typedef struct {
  Contention contention[DIRECTIONS];
  Rate rates[DIRECTIONS];
  StepTimes times; // of the mean step
  double period;
  Pace pace;
} Steady;

// `workers` workers that move in packs of `pack`. A pack is in lockstep, and so are all if it holds them all.
void steady_settle(const Crowd *crowd, double workers, double pack, Steady *steady);

// Turns a steady state in lockstep into one that lasts for the fraction `cohesion` of the steps, and is then `apart`.
void steady_blend(const Crowd *crowd, const Steady *apart, double cohesion, Steady *steady);
