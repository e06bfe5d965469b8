// A tile cut down to the iterations that affine loop bounds allow.
#pragma once

#include "schedule/box.h"

// The values of one loop at which a slice through a tile is whole, and those at which it may have any iteration.
// Either range may be empty.
typedef struct {
  Range whole, possible;
} Slices;

// The tile has all the trips of that loop.
Slices clip_slices(const Kernel *kernel, const Tile *tile, int loop);

// Remembers the clips of tiles by their shape: their size, and where the boundary crosses them.
typedef struct Clipper Clipper;

Clipper *clipper_new(const Kernel *kernel);
void clipper_free(Clipper *clipper);

// The one clip of all tiles of this shape, which belongs to the clipper. A new one has NOT_COUNTED iterations.
Clip *clipper_find(Clipper *clipper, const Tile *tile);

// The same, counted. NULL once the shapes have had too many rows to go through.
const Clip *clipper_clip(Clipper *clipper, const Tile *tile);

// Adds to a tile's clip those of `count` equal slices that follow one another along the loop. `slice` is the first.
// The sum starts from 0 iterations.
void clipper_add_slices(const Clipper *clipper, Clip *sum, int loop, const Tile *slice, const Clip *clip,
                        int64_t count);
