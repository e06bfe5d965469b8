#include "schedule/access/packing.h"

#include "base/count.h"
#include "schedule/access/address.h"

#include <stdlib.h>

Packing *packing_new(int64_t rows, int64_t columns, const bool *read) {
  int64_t count = 0;
  for (int64_t cell = 0; cell < rows * columns; cell++) count += read[cell];
  Packing *packing = g_malloc(sizeof *packing + (size_t)(count + rows + 1) * sizeof(int32_t));
  *packing = (Packing){.rows = rows, .columns = columns, .starts = packing->kept + count};
  packing->starts[0] = 0;
  for (int64_t row = 0; row < rows; row++) {
    for (int32_t column = 0; column < columns; column++)
      if (read[row * columns + column]) packing->kept[packing->count++] = column;
    packing->starts[row + 1] = (int32_t)packing->count;
    packing->width = MAX(packing->width, packing_row_length(packing, row));
  }
  return packing;
}

// The lanes cannot stage the other arrays at all, which access_check says.
bool packing_is_wanted(const Plan *plan, const Array *array) {
  const Schedule *schedule = &plan->scenario->schedule;
  bool wanted = schedule->access == ACCESS_STAGED && schedule->allocation == ALLOCATION_MIN &&
                array->direction == DIRECTION_GET && array->route == NULL && !array->mixed;
  for (int d = 0; wanted && d < array->dimensions; d++) wanted = index_keeps_length(&array->index[d]);
  return wanted;
}

// Marks the cells that lie up to `copies` − 1 shifts from a marked one. Each pass doubles the copies made so far.
static void spread(bool *read, int64_t cells, int64_t shift, int64_t copies) {
  for (int64_t made = 1; shift != 0 && made < copies; made *= 2) {
    const int64_t distance = llabs(shift) * MIN(made, copies - made);
    if (shift > 0)
      for (int64_t cell = cells - 1; cell >= distance; cell--) read[cell] |= read[cell - distance];
    else
      for (int64_t cell = 0; cell < cells - distance; cell++) read[cell] |= read[cell + distance];
  }
}

// Every iteration reads the same cells as the first, only shifted.
Packing *packing_of_tile(const Plan *plan, const Array *array, const Tile *tile) {
  if (!packing_is_wanted(plan, array)) return NULL;
  const Kernel *kernel = &plan->scenario->kernel;
  const Layout layout = layout_of_cells(kernel, array, tile);
  const int64_t cells = layout.bytes;
  if (cells > MOST_PACKED_CELLS) return NULL;
  g_autofree bool *read = g_new0(bool, cells);
  const Index *index;
  for (int r = 0; (index = array_reference(kernel, array, r)) != NULL; r++) {
    const int64_t first = layout_address(&layout, index).constant;
    g_autoptr(GArray) offsets = layout_offsets(&layout, index);
    for (guint o = 0; o < offsets->len; o++) read[first + g_array_index(offsets, int64_t, o)] = true;
  }
  const Affine address = layout_address(&layout, array->index);
  for (int loop = 0; loop < kernel->loop_count; loop++) spread(read, cells, address.per_loop[loop], tile->size[loop]);
  const int64_t columns = array->dimensions > 1 ? layout.stride[array->dimensions - 2] : cells;
  return packing_new(cells / columns, columns, read);
}

static int64_t row_bytes(const Packing *packing, int64_t element, int64_t row_alignment) {
  return count_round_up(count_multiply(packing->width, element), row_alignment);
}

int64_t packing_address(const Packing *packing, int64_t cell, int64_t element, int64_t row_alignment) {
  const int64_t row = cell / packing->columns, column = cell % packing->columns;
  int64_t place = 0;
  for (int64_t left = packing_row_length(packing, row); left > 1; left -= left / 2)
    if (packing_column(packing, row, place + left / 2) <= column) place += left / 2;
  return row * row_bytes(packing, element, row_alignment) + place * element;
}

int64_t packing_buffer_bytes(const Plan *plan, const Array *array, const Tile *tile) {
  const int64_t row_alignment = plan->scenario->schedule.row_alignment;
  g_autofree Packing *packing = packing_of_tile(plan, array, tile);
  if (packing != NULL) return count_multiply(packing->rows, row_bytes(packing, array->element, row_alignment));
  Box box;
  box_of_tile(&plan->scenario->kernel, array, tile, &box);
  return box_padded_bytes(array, &box, row_alignment);
}
