#include "schedule/access/address.h"

#include "base/count.h"

static Layout layout_of_box(const Array *array, const Box *box, int64_t element, int64_t row_alignment) {
  Layout layout = {.dimensions = array->dimensions, .bytes = element};
  for (int dimension = array->dimensions - 1; dimension >= 0; dimension--) {
    layout.low[dimension] = box->low[dimension];
    layout.stride[dimension] = layout.bytes;
    layout.bytes = count_multiply(layout.bytes, box->extent[dimension]);
    if (dimension == array->dimensions - 1) layout.bytes = count_round_up(layout.bytes, row_alignment);
  }
  return layout;
}

Layout layout_of_array(const Plan *plan, const Array *array) {
  const Kernel *given = &plan->given->kernel;
  const Tile nest = tile_of_nest(given);
  Box box;
  box_of_tile(given, &given->arrays[plan->arrays[array - plan->scenario->kernel.arrays].source], &nest, &box);
  return layout_of_box(array, &box, array->element, plan->scenario->schedule.row_alignment);
}

Layout layout_of_tile(const Plan *plan, const Array *array) {
  Tile first;
  plan_tile(plan, 0, &first);
  Box box;
  box_of_tile(&plan->scenario->kernel, array, &first, &box);
  return layout_of_box(array, &box, array->element, plan->scenario->schedule.row_alignment);
}

Layout layout_of_cells(const Kernel *kernel, const Array *array, const Tile *tile) {
  Tile at_origin = *tile;
  for (int loop = 0; loop < kernel->loop_count; loop++) at_origin.first[loop] = 0;
  Box box;
  box_of_tile(kernel, array, &at_origin, &box);
  return layout_of_box(array, &box, 1, 0);
}

Affine layout_address(const Layout *layout, const Index *index) {
  Affine address = {0};
  for (int dimension = 0; dimension < layout->dimensions; dimension++) {
    const Affine *low = &index[dimension].low;
    const int64_t stride = layout->stride[dimension];
    address.constant += (low->constant - layout->low[dimension]) * stride;
    // Only a loop that stays at 0 can have a step so long that it overflows.
    for (int loop = 0; loop < MAX_LOOPS; loop++)
      address.per_loop[loop] = count_add(address.per_loop[loop], count_multiply(low->per_loop[loop], stride));
  }
  return address;
}

static int64_t range_length(const Index *index) { return index->high.constant - index->low.constant + 1; }

int64_t layout_elements(const Layout *layout, const Index *index) {
  int64_t elements = 1;
  for (int dimension = 0; dimension < layout->dimensions; dimension++)
    elements = count_multiply(elements, range_length(&index[dimension]));
  return elements;
}

GArray *layout_offsets(const Layout *layout, const Index *index) {
  GArray *offsets = g_array_new(FALSE, FALSE, sizeof(int64_t));
  const int64_t elements = layout_elements(layout, index);
  for (int64_t element = 0; element < elements; element++) {
    int64_t offset = 0, rest = element;
    for (int dimension = layout->dimensions - 1; dimension >= 0; dimension--) {
      offset += rest % range_length(&index[dimension]) * layout->stride[dimension];
      rest /= range_length(&index[dimension]);
    }
    g_array_append_val(offsets, offset);
  }
  return offsets;
}
