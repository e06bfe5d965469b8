// The *min* allocation: of a box's cells only those that are read are kept, with each row packed to the left.
#pragma once

#include "schedule/box.h"

enum { MOST_PACKED_CELLS = 1 << 24 };

typedef struct {
  int64_t rows, columns; // of the box, whose rows are numbered through all its dimensions but the last
  int64_t width;         // of the fullest row
  int64_t count;         // of the cells that are kept
  int32_t *starts;       // how many of them lie before each row, and before the end
  int32_t kept[];        // their columns
} Packing;

// `read` has the box's cells row by row. Free a packing with g_free.
Packing *packing_new(int64_t rows, int64_t columns, const bool *read);

// Whether the schedule asks for the array to be packed.
bool packing_is_wanted(const Plan *plan, const Array *array);

// For tiles of this one's size. NULL if it is not wanted, or the box has more than MOST_PACKED_CELLS.
Packing *packing_of_tile(const Plan *plan, const Array *array, const Tile *tile);

static inline int64_t packing_row_length(const Packing *packing, int64_t row) {
  return packing->starts[row + 1] - packing->starts[row];
}

// The box's column that lies at this place in the packed row.
static inline int64_t packing_column(const Packing *packing, int64_t row, int64_t place) {
  return packing->kept[packing->starts[row] + place];
}

// Where a cell that is read lies in the scratchpad, whose rows are padded to the schedule's alignment.
int64_t packing_address(const Packing *packing, int64_t cell, int64_t element, int64_t row_alignment);

// The room that the array takes for that tile, under the schedule's allocation.
int64_t packing_buffer_bytes(const Plan *plan, const Array *array, const Tile *tile);
