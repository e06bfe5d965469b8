// Properties of a kernel that do not depend on its tiling.
#pragma once

#include "scenario/scenario.h"
#include <glib.h>

// Indices and loop bounds lie strictly between minus this and this, so their differences fit 64 bits.
#define MOST_INDEX (INT64_C(1) << 62)

// The number of the loop with this name, or -1.
int kernel_find_loop(const Kernel *kernel, const char *name);

// The first use of the array, or NULL.
const Array *kernel_find_array(const Kernel *kernel, const char *name);

// Whether some loop's bounds depend on outer loops.
bool kernel_is_bounded(const Kernel *kernel);

// Whether the bounds of an inner loop depend on this one.
bool kernel_bounds_others(const Kernel *kernel, int loop);

// Whether some array is gathered or scattered.
bool kernel_is_routed(const Kernel *kernel);

// Neither bounded nor routed, so that every tile's data are boxes that follow from its extents.
static inline bool kernel_is_rectangular(const Kernel *kernel) {
  return !kernel_is_bounded(kernel) && !kernel_is_routed(kernel);
}

// Whether some array lies there.
bool kernel_has_home(const Kernel *kernel, Home home);

// Whether some array moves in that direction.
bool kernel_moves(const Kernel *kernel, Direction direction);

// Whether some written array has the loop in an index.
bool kernel_indexes_output(const Kernel *kernel, int loop);

// Whether the kernel writes something, and the loop indexes none of it. Such loops run innermost.
bool kernel_reduces(const Kernel *kernel, int loop);

// Whether neighbouring tiles can read a part of the same elements: an index is a range or a sum of loops, references
// differ by a constant, or boxes grow with a loop's bounds.
bool kernel_has_halo(const Kernel *kernel);

// The least tile of the loop that wastes nothing: a multiple of what the hardware works on, that moves by whole blocks.
int64_t kernel_tile_unit(const Kernel *kernel, int loop);

// The array of that name that is read, or NULL.
const Array *kernel_find_read(const Kernel *kernel, const char *name);

bool kernel_writes(const Kernel *kernel, const char *name);

// From the least start to the greatest end of the range, over all of the loops' trips. False on overflow.
bool kernel_span(const Kernel *kernel, const Index *index, int64_t *first, int64_t *count);

// Whether the range's end is at least its start in every iteration.
bool kernel_keeps_order(const Kernel *kernel, const Index *range);

// Gives the kernel's last array, whose `reference_count` began at 0, one more of its several references.
void array_add_reference(Kernel *kernel, Array *array, const Index *indices);

// The indices of the array's reference number `r`, or NULL past the last.
const Index *array_reference(const Kernel *kernel, const Array *array, int r);

static inline int64_t array_local_element(const Array *array) {
  return array->local_element > 0 ? array->local_element : array->element;
}

static inline bool array_has_shape(const Array *array) { return array->shape[0] > 0; }
static inline bool array_has_blocks(const Array *array) { return array->block[0] > 0; }

bool array_uses_loop(const Array *array, int loop);

// Whether both ends of every range move together along the loop.
bool array_keeps_shape(const Array *array, int loop);

// Whether both ends of the range move together along every loop.
bool index_keeps_length(const Index *index);

// Makes an array with one dimension for each of the first `loops` loops, and an element for each of their points.
Array array_over_loops(const char *name, Direction direction, int64_t element, int loops);

// Appends it as a user would write it, and returns the text.
GString *affine_append(GString *text, const Kernel *kernel, const Affine *affine);
