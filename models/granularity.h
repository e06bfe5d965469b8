// Saïdi's closed-form optimal tile: the smallest transfer time T with which T ≤ C still holds.
#pragma once

#include "scenario/scenario.h"

typedef enum {
  GRANULARITY_FOUND,
  GRANULARITY_TRANSFER_BOUND, // ψ ≤ 0: no tile reaches the computation regime
  GRANULARITY_NOT_COVERED,    // not a one- or two-loop streaming kernel, or a cost that it needs is unknown
} GranularityStatus;

// Sizes are real numbers, by loop, and are held neither to the trip counts nor to the scratchpad.
typedef struct {
  GranularityStatus status;
  double psi;          // ψ = ω − α(p)·b, unless the kernel is not covered
  double tile[2];      // Saïdi's
  double minimiser[2]; // the true minimiser of T on T = C; it differs only for a two-dimensional halo
} Granularity;

// For the scenario's cores; its tile is ignored.
Granularity model_granularity(const Scenario *scenario);

// Rounds a size of a Granularity up to a tile of that loop, between 1 and its trip count.
int64_t granularity_round(const Scenario *scenario, int loop, double size);
