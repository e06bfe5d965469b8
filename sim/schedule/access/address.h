// Where the elements of a row-major array lie.
#pragma once

#include "schedule/box.h"

typedef struct {
  int dimensions;
  int64_t low[MAX_DIMENSIONS], stride[MAX_DIMENSIONS];
  int64_t bytes; // or COUNT_OVERFLOW
} Layout;

// The whole array in off-chip memory. Here and in the scratchpad, rows are padded to the schedule's alignment.
Layout layout_of_array(const Plan *plan, const Array *array);

// The first tile's box by itself, as it lies in the scratchpad.
Layout layout_of_tile(const Plan *plan, const Array *array);

// Numbers the cells of the box of a first tile that has this one's size. Its `bytes` counts them.
Layout layout_of_cells(const Kernel *kernel, const Array *array, const Tile *tile);

// The address of the first element that the indices name, as a function of the loops.
Affine layout_address(const Layout *layout, const Index *index);

// How many elements the indices name in an iteration, or COUNT_OVERFLOW. Their ranges have fixed lengths.
int64_t layout_elements(const Layout *layout, const Index *index);

// How far each of them lies from the first, as int64_t.
GArray *layout_offsets(const Layout *layout, const Index *index);
