// From a step's position to its iterations, and to those of the step before it.
#pragma once

#include "schedule/box.h"

// A step's place on the grid of tiles, as one digit for each of a share's levels.
typedef struct {
  int64_t at[MAX_LOOPS];
} Digits;

// The iterations of a step, or of an output tile.
typedef struct {
  Tile tile;
  const Clip *clip; // NULL: all of the tile
} Work;

// Everything that determines a step.
typedef struct {
  Digits digits;
  Work work, before, output;
  bool follows; // some step comes before it, which is then `before`
  bool begins_tile, ends_tile;
} Location;

// One past the last cell gives a first digit equal to its level's count.
void digits_of(const Share *share, int64_t cell, Digits *digits);

// Whether positions are the cells of the share's grid, and every tile is whole.
static inline bool locate_is_on_grid(const Plan *plan, const Share *share) {
  return plan->domain == NULL && (share->part == NULL || !share->part->irregular);
}

// Fills in the rest from the digits, taking the tile and the one before it on the grid to be whole.
void locate_on_grid(const Plan *plan, const Share *share, Location *at);

void locate(const Plan *plan, const Share *share, int64_t position, Location *at);

// The index in the share of the step that has these digits at the levels of the whole nest, which must be rectangular.
int64_t locate_index(const Plan *plan, const Share *share, const Digits *digits);
