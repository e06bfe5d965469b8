// The steps of a nest with affine loop bounds. The grid of tiles covers the bounding box; a tile with no iteration is
// no step, and positions number the others. They are held as a tree of regions (region.h).
#pragma once

#include "schedule/box.h"

// A step, as the grid knows it.
typedef struct {
  int64_t cell;       // its position if no tile were empty
  const Clip *clip;   // NULL if the tile is whole
  const Clip *output; // of its output tile over all reduction steps; NULL if that is whole
  bool begins_tile, ends_tile;
  int64_t run_end;   // the position after the steps around it that have consecutive cells and the same clip
  uint32_t joint;    // on a uniform plan, steps are equal wherever this is
  int64_t joint_end; // the steps from this one up to that position have its joint
} Site;

// Replaces the grid's counts of tiles and steps in the plan by the domain's, and sets Plan.domain.
bool domain_attach(Plan *plan, GError **error);
void domain_free(Domain *domain);

Site domain_site(const Domain *domain, int64_t position);

// The position of the output tile's first step. One past the last tile gives the number of steps.
int64_t domain_tile_start(const Domain *domain, int64_t tile);

// The iterations of the steps at the positions first .. end-1.
int64_t domain_iterations(const Domain *domain, int64_t first, int64_t end);

// The step at that position stands for `count` that have its joint.
typedef void JointVisitor(uint32_t joint, int64_t position, int64_t count, void *context);

// Visits the steps at the positions first .. end-1, with equal slices taken together. A joint may come several times.
void domain_tally(const Domain *domain, int64_t first, int64_t end, JointVisitor *visit, void *context);

// The distinct steps that have been generated for joints. Most joints differ only in where their tiles lie.
enum { MOST_KNOWN_STEPS = UINT8_MAX };
typedef struct {
  int count;
  Step *steps[MOST_KNOWN_STEPS]; // freed with the domain
  uint8_t *of_joint;             // counted from 1, or 0
} KnownSteps;

KnownSteps *domain_known_steps(Domain *domain);

// The box that the whole nest touches, and whether every step touches just that.
const Box *domain_box(const Domain *domain, int array);
bool domain_box_is_constant(const Domain *domain, int array);

// NULL if the tile has no iteration.
const Clip *domain_clip(Domain *domain, const Tile *tile);
