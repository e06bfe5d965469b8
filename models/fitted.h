// The prediction's fitted constants. scripts/fit-model fits them to the simulator, and writes fitted.c.
#pragma once

#include "scenario/scenario.h"

typedef struct {
  // Workers whose phases differ by less than this fraction of a transfer's time still begin almost in lockstep.
  double near_shift;
  // The steps after which half of those workers have drifted out of lockstep.
  double drift_steps;
  // The channels of a shared engine overlap on the bus this fraction as often as independent ones would.
  double channel_overlap;
  // With a shared engine: the fraction of the first gets, and of the last puts, that move as a burst in one direction.
  double end_burst[DIRECTIONS];
  // The fraction of a group's senders that waiting for each other's receivers keeps in phase.
  double held_in_phase;
} FittedConstants;

extern const FittedConstants FITTED_CONSTANTS;
