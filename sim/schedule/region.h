// A nest with affine loop bounds, as a tree. A *region* has one tile of each level above it and all tiles of the
// others, so the root is the whole nest and a leaf is a step. A region lists its slices along its own level, in runs of
// equal ones. Regions that the boundary crosses in the same way are one object, so the tree grows with the rows of
// tiles along the boundary, and a loop that no bound mentions adds next to nothing.
//
// Every step but the first begins a slice and follows another slice of the same region. Such a pair is a *joint*. On a
// uniform plan, the steps of one joint are equal.
#pragma once

#include "schedule/clip.h"

typedef struct Region Region;

typedef struct {
  Region *slice;
  int64_t digit, count;
  int64_t steps, tiles, iterations; // of the region's earlier runs
  uint32_t joint;                   // with the run before
} Run;

struct Region {
  // These four tell regions apart.
  Clip *clip;
  const Clip *output; // the clip of the output tile, if this is a part of one that holds its last step
  int64_t kinds;      // level_kind of the tiles above it
  int level;

  bool whole;            // the bounds leave all of it
  int64_t steps, tiles;  // the second counts output tiles, and means nothing within one
  int64_t whole_end;     // the step after its last whole slice
  uint32_t own_joint;    // with a copy of itself
  uint32_t latest_joint; // with `latest_before`, the slice that it last came right after
  const Region *latest_before;
  int run_count;
  Run runs[];
};

typedef struct {
  Clipper *clipper;
  GHashTable *all;
  const Region *root;
  uint32_t joints;   // they are numbered from 0, which stands for the first step
  uint32_t changing; // bit a: the box of array a is not the same in every step
} Regions;

// Fails with ERROR_INPUT on a boundary that is too long. Clear the regions whether or not it fails.
bool regions_init(Regions *regions, const Plan *plan, GError **error);
void regions_clear(Regions *regions);
