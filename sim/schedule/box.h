// The part of an array that a tile touches, and how it lies in off-chip memory.
#pragma once

#include "schedule/plan.h"

typedef struct {
  int64_t first[MAX_LOOPS], size[MAX_LOOPS];
} Tile;

typedef struct {
  int64_t low[MAX_DIMENSIONS], extent[MAX_DIMENSIONS];
} Box;

typedef struct {
  int64_t low, high; // inclusive
} Range;

// What affine loop bounds leave of a tile.
typedef struct {
  int64_t iterations;
  Range trims[]; // what each index's range gains at either end, array by array in the order of array_box_indices
} Clip;

static inline Range range_join(Range a, Range b) { return (Range){MIN(a.low, b.low), MAX(a.high, b.high)}; }

// The values that an index takes over the tile, which has `loops` loops.
Range index_range(const Index *index, int loops, const Tile *tile);

// The indices that decide the array's boxes: one for each dimension, and so again for each of mixed references.
const Index *array_box_indices(const Kernel *kernel, const Array *array, int *count);

Tile tile_of_nest(const Kernel *kernel);
Tile tile_first(const Scenario *scenario);

// As `{i: 4, j: 8}`.
void tile_append_text(GString *text, const Kernel *kernel, const int64_t *sizes);

// The tile of the step at that position.
void plan_tile(const Plan *plan, int64_t position, Tile *tile);

// And what it touches of array number `a`.
void plan_box(const Plan *plan, int64_t position, int a, Box *box);

void box_of_tile(const Kernel *kernel, const Array *array, const Tile *tile, Box *box);

// The same for just the array's reference number `r`.
void box_of_reference(const Kernel *kernel, const Array *array, int r, const Tile *tile, Box *box);

// As box_of_tile, for array number `a` and a clip that may be NULL.
void box_of_clipped(const Kernel *kernel, int a, const Tile *tile, const Clip *clip, Box *box);

// Grows the box until it holds the other.
void box_join(const Array *array, Box *box, const Box *other);

// May be COUNT_OVERFLOW.
int64_t box_bytes(const Array *array, const Box *box);

// The same, with each row padded to a multiple of `row_alignment` if that is not 0.
int64_t box_padded_bytes(const Array *array, const Box *box, int64_t row_alignment);

bool box_equal(const Array *array, const Box *a, const Box *b);

// Whether two of the share's levels move one index, so that their moves can cancel and leave the box in place.
bool box_is_skewed(const Share *share, const Array *array);

// Takes away what `box` shares with `other`, provided that a box is left. Returns the bytes taken.
int64_t box_subtract(const Array *array, Box *box, const Box *other);

// The box's maximal contiguous runs in an array of the given extents, each padded to `alignment` if that is not 0.
Transfer box_transfer(const Array *array, int64_t element, const int64_t *array_extent, const Box *box,
                      int64_t alignment);
