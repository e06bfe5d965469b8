// Lower bounds on the iterations of a nest, and on the distinct elements that they touch.
#pragma once

#include "scenario/kernel.h"

// How the loops move one index of a reference. A loop that moves several indices counts in only one of them.
typedef struct {
  unsigned uses; // bit l: loop l moves it, whether or not it counts here
  double width;  // of its range
  int count, loop[MAX_LOOPS];
  double stride[MAX_LOOPS]; // rising
  int lead;                 // the place of the loop with the most trips
} Sweep;

typedef struct {
  int dimensions;
  Sweep of[MAX_DIMENSIONS];
} Sweeps;

void touched_sweeps(const Kernel *kernel, const Index *indices, int dimensions, Sweeps *sweeps);

// The values that the index takes in a tile of these extents.
double touched_values(const Sweep *sweep, const int64_t *extents);

// The places below and above the array's true shape that the index reaches in the whole nest.
double touched_padding(const Kernel *kernel, const Array *array, const Index *indices, int dimension);

// Exact, unless affine bounds have a very long boundary.
double touched_iterations(const Kernel *kernel);

// Of the array, without padding, by a nest of so many iterations.
double touched_elements(const Kernel *kernel, const Array *array, double iterations);
