// A tile cut down to the iterations that affine loop bounds allow.
#pragma once

#include "schedule/box.h"

typedef enum { SIDE_OUTSIDE, SIDE_ACROSS, SIDE_INSIDE } Side;

// A quick test. A tile that lies across the boundary may still turn out to be empty.
Side clip_side(const Kernel *kernel, const Tile *tile);

// Remembers the clips of tiles by their shape: their size, and where the boundary crosses them.
typedef struct Clipper Clipper;

Clipper *clipper_new(const Kernel *kernel);
void clipper_free(Clipper *clipper);

// The clip belongs to the clipper. NULL once the shapes have had too many rows to go through.
const Clip *clipper_clip(Clipper *clipper, const Tile *tile);
