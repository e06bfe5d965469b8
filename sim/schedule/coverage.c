#include "schedule/coverage.h"

#include "base/count.h"
#include "schedule/lattice.h"
#include "schedule/polyhedra.h"
#include "schedule/union.h"

#include <stdlib.h>
#include <string.h>

// A loop as it moves one index: `count` copies of a stretch, each `shift` further on.
typedef struct {
  int loop;
  int64_t shift, count;
} Sweep;

// Lists the loops that move the index, by rising shift. With `tile`, they move it a tile at a time.
static int list_sweeps(const Kernel *kernel, const Index *index, const int64_t *tile, Sweep *sweeps) {
  int count = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int64_t size = tile == NULL ? 1 : tile[loop], trips = kernel->loops[loop].trips;
    if (index->low.per_loop[loop] == 0 || size >= trips) continue;
    const Sweep sweep = {loop, llabs(index->low.per_loop[loop]) * size, count_divide_up(trips, size)};
    int place = count++;
    for (; place > 0 && sweeps[place - 1].shift > sweep.shift; place--) sweeps[place] = sweeps[place - 1];
    sweeps[place] = sweep;
  }
  return count;
}

// The length of the index's range over a tile of the given sizes.
static int64_t stretch(const Kernel *kernel, const Index *index, const int64_t *size) {
  int64_t length = index->high.constant - index->low.constant + 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int64_t low = index->low.per_loop[loop], high = index->high.per_loop[loop];
    length += (MAX(high, 0) - MIN(low, 0)) * (size[loop] - 1);
  }
  return length;
}

// The same, summed over all tiles of the `cut` loops.
static int64_t summed_stretch(const Kernel *kernel, const Index *index, const Sweep *cut, int count, int64_t *size) {
  if (count == 0) return stretch(kernel, index, size);
  const int64_t full = size[cut->loop];
  const int64_t most = count_multiply(summed_stretch(kernel, index, cut + 1, count - 1, size), cut->count - 1);
  size[cut->loop] = kernel->loops[cut->loop].trips - full * (cut->count - 1);
  const int64_t last = summed_stretch(kernel, index, cut + 1, count - 1, size);
  size[cut->loop] = full;
  return count_add(most, last);
}

static void copy_tile(const Scenario *scenario, int64_t *size) {
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    size[loop] = MIN(scenario->schedule.tile[loop], scenario->kernel.loops[loop].trips);
}

static bool leaves_gaps(const Kernel *kernel, const Array *array) {
  bool used[MAX_LOOPS] = {false};
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    const Index *index = &array->index[dimension];
    Sweep sweeps[MAX_LOOPS];
    const int count = list_sweeps(kernel, index, NULL, sweeps);
    int64_t covered = index->high.constant - index->low.constant + 1;
    for (const Sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
      if (used[sweep->loop] || sweep->shift > covered) return true;
      used[sweep->loop] = true;
      covered += sweep->shift * (sweep->count - 1);
    }
  }
  return false;
}

// Boxes that leave no gap overlap exactly when their lengths sum to more than the array's.
static bool overlaps(const Plan *plan, int a) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Array *array = &kernel->arrays[a];
  for (int level = 0; level < plan->output_levels; level++) {
    const int loop = plan->levels[level].loop;
    if (!array_uses_loop(array, loop) || !array_keeps_shape(array, loop)) return true;
  }
  int64_t size[MAX_LOOPS];
  copy_tile(plan->scenario, size);
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    Sweep cut[MAX_LOOPS];
    const int count = list_sweeps(kernel, &array->index[dimension], size, cut);
    if (summed_stretch(kernel, &array->index[dimension], cut, count, size) > plan->arrays[a].extent[dimension])
      return true;
  }
  return false;
}

// The range around several references may hide gaps between them.
static bool references_leave_gaps(const Kernel *kernel, const Array *array) {
  if (array->reference_count == 0) return false;
  const Tile nest = tile_of_nest(kernel);
  Box whole;
  box_of_tile(kernel, array, &nest, &whole);
  g_autoptr(isl_ctx) context = polyhedra_context();
  g_autoptr(isl_set) written = isl_map_range(polyhedra_access(context, kernel, array, &nest));
  return polyhedra_fills(written, &whole) != isl_bool_true;
}

// Whether some index is the loop alone, so that an element tells which iteration of it wrote there.
static bool reveals_loop(const Kernel *kernel, const Array *array, int loop) {
  for (const Index *index = array->index; index < array->index + array->dimensions; index++) {
    bool alone = index->low.per_loop[loop] != 0 && memcmp(&index->low, &index->high, sizeof index->low) == 0;
    for (int other = 0; other < kernel->loop_count; other++)
      alone = alone && (other == loop || index->low.per_loop[other] == 0);
    if (alone) return true;
  }
  return false;
}

static bool two_tiles_write_an_element(const Plan *plan, const Array *array) {
  const Kernel *kernel = &plan->scenario->kernel;
  bool revealed = true;
  for (int level = 0; level < plan->output_levels; level++)
    revealed = revealed && reveals_loop(kernel, array, plan->levels[level].loop);
  if (revealed) return false;
  const Tile nest = tile_of_nest(kernel);
  g_autoptr(isl_ctx) context = polyhedra_context();
  g_autoptr(isl_map) writers = isl_map_apply_range(isl_map_reverse(polyhedra_access(context, kernel, array, &nest)),
                                                   polyhedra_tiling(context, plan));
  return isl_map_is_single_valued(writers) != isl_bool_true;
}

bool coverage_check_outputs(const Plan *plan, GError **error) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    if (array->direction != DIRECTION_PUT) continue;
    if (plan->domain == NULL && (leaves_gaps(kernel, array) || references_leave_gaps(kernel, array)))
      return error_set(error, ERROR_INPUT,
                       "kernel.arrays.%s.write: the indices leave gaps in the array, and a put would overwrite them",
                       array->name);
    if (plan->domain == NULL ? overlaps(plan, a) : two_tiles_write_an_element(plan, array))
      return error_set(error, ERROR_INPUT,
                       "kernel.arrays.%s.write: output tiles overlap, so that two of them would write one element",
                       array->name);
  }
  return true;
}

// Whether the boxes form a grid, so that what they cover is a product over the dimensions.
static bool boxes_form_grid(const Plan *plan, const Array *array) {
  for (int level = 0; level < plan->level_count; level++) {
    int moved = 0;
    for (int dimension = 0; dimension < array->dimensions; dimension++)
      moved += array->index[dimension].low.per_loop[plan->levels[level].loop] != 0;
    if (moved > 1) return false;
  }
  return true;
}

static int64_t bytes_in_union(const Plan *plan, int a) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(Box));
  g_array_set_size(boxes, (unsigned)plan->steps);
  for (int64_t position = 0; position < plan->steps; position++)
    plan_box(plan, position, a, &g_array_index(boxes, Box, position));
  return union_count(boxes, array->dimensions) * array->element;
}

static int64_t bytes_in_grid(const Plan *plan, int a) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Array *array = &kernel->arrays[a];
  int64_t bytes = array->element;
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    const Index *index = &array->index[dimension];
    int64_t size[MAX_LOOPS];
    copy_tile(plan->scenario, size);
    Sweep cut[MAX_LOOPS];
    const int count = list_sweeps(kernel, index, size, cut);
    // Boxes that touch merge into one stretch; the remaining loops lay copies of it apart.
    int merged = 0;
    for (; merged < count && cut[merged].shift <= stretch(kernel, index, size); merged++)
      size[cut[merged].loop] = kernel->loops[cut[merged].loop].trips;
    const int64_t covered = summed_stretch(kernel, index, cut + merged, count - merged, size);
    bytes *= MIN(covered, plan->arrays[a].extent[dimension]);
  }
  return bytes;
}

int64_t coverage_refetched_bytes(const Plan *plan, int a) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  if (array->direction != DIRECTION_GET || array->is_relation) return 0;
  const int64_t moved = plan->arrays[a].moved_bytes;
  if (array->route != NULL) return MAX(0, moved - plan->arrays[a].bytes);
  if (!plan->uniform || plan->domain != NULL || array->mixed)
    return plan->steps <= MOST_UNITED_BOXES ? moved - bytes_in_union(plan, a) : NOT_COUNTED;
  if (boxes_form_grid(plan, array)) return MAX(0, moved - bytes_in_grid(plan, a));
  const int64_t elements = lattice_count(plan, array);
  return elements == NOT_COUNTED ? NOT_COUNTED : moved - elements * array->element;
}
