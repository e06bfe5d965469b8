// The steps of a scenario, found by visiting every iteration.
#pragma once

#include "support/brute_boxes.h"

typedef struct {
  int64_t tile, iterations;
  int64_t place[MAX_LOOPS];   // which tile of each loop it has
  int64_t extent[MAX_LOOPS];  // and how long that is
  BruteBox boxes[MAX_ARRAYS]; // of an array that is put, its whole output tile's
  int64_t scratch_elements[MAX_SCRATCH_ARRAYS];
} BruteStep;

typedef struct {
  GArray *steps; // of BruteStep, output tile by output tile
  int64_t tiles;
  int64_t places[MAX_LOOPS]; // tiles of each loop
  bool reduces[MAX_LOOPS];
  BruteBox whole[MAX_ARRAYS];
} BruteSteps;

void brute_steps(const Scenario *scenario, BruteSteps *all);

static inline const BruteStep *brute_step(const BruteSteps *all, int64_t number) {
  return &g_array_index(all->steps, BruteStep, number);
}
