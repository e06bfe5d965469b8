#include "schedule/coverage.h"

#include "base/count.h"
#include "schedule/domain.h"
#include "schedule/lattice.h"
#include "schedule/storage.h"
#include "schedule/union.h"

#include <stdlib.h>

// How a loop moves one index: it makes `count` copies of the index's range, each `shift` further on.
typedef struct {
  int loop;
  int64_t shift, count;
} IndexMove;

// Lists the loops that move the index, by rising shift. With `tile`, they move it a tile at a time.
static int list_moves(const Kernel *kernel, const Index *index, const int64_t *tile, IndexMove *moves) {
  int count = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int64_t size = tile == NULL ? 1 : tile[loop], trips = kernel->loops[loop].trips;
    if (index->low.per_loop[loop] == 0 || size >= trips) continue;
    const IndexMove sweep = {loop, llabs(index->low.per_loop[loop]) * size, count_divide_up(trips, size)};
    int place = count++;
    for (; place > 0 && moves[place - 1].shift > sweep.shift; place--) moves[place] = moves[place - 1];
    moves[place] = sweep;
  }
  return count;
}

// The length of the index's range over a tile of the given sizes.
static int64_t span(const Kernel *kernel, const Index *index, const int64_t *size) {
  int64_t length = index->high.constant - index->low.constant + 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int64_t low = index->low.per_loop[loop], high = index->high.per_loop[loop];
    length += (MAX(high, 0) - MIN(low, 0)) * (size[loop] - 1);
  }
  return length;
}

// The same, summed over all tiles of the `cut` loops.
static int64_t summed_span(const Kernel *kernel, const Index *index, const IndexMove *cut, int count, int64_t *size) {
  if (count == 0) return span(kernel, index, size);
  const int64_t full = size[cut->loop];
  const int64_t most = count_multiply(summed_span(kernel, index, cut + 1, count - 1, size), cut->count - 1);
  size[cut->loop] = kernel->loops[cut->loop].trips - full * (cut->count - 1);
  const int64_t last = summed_span(kernel, index, cut + 1, count - 1, size);
  size[cut->loop] = full;
  return count_add(most, last);
}

// Whether several references together touch all of the range around them, and so are as good as one.
static bool references_fill_range(const Kernel *kernel, const Array *array) {
  if (array->mixed) return false;
  g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(Box));
  Tile origin = {0};
  for (int loop = 0; loop < kernel->loop_count; loop++) origin.size[loop] = 1;
  Box box;
  for (int r = 0; r < array->reference_count; r++) {
    box_of_reference(kernel, array, r, &origin, &box);
    g_array_append_val(boxes, box);
  }
  box_of_tile(kernel, array, &origin, &box);
  for (int d = 0; d < array->dimensions; d++)
    if (!index_keeps_length(&array->index[d])) return false;
  return union_count(boxes, array->dimensions) * array->element == box_bytes(array, &box);
}

bool coverage_may_leave_gaps(const Kernel *kernel, const Array *array) {
  if (array->reference_count > 1 && !references_fill_range(kernel, array)) return true;
  bool used[MAX_LOOPS] = {false};
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    const Index *index = &array->index[dimension];
    IndexMove moves[MAX_LOOPS];
    const int count = list_moves(kernel, index, NULL, moves);
    int64_t covered = index->high.constant - index->low.constant + 1;
    for (const IndexMove *sweep = moves; sweep < moves + count; sweep++) {
      if (used[sweep->loop] || sweep->shift > covered) return true;
      used[sweep->loop] = true;
      covered += sweep->shift * (sweep->count - 1);
    }
  }
  return false;
}

// Boxes that leave no gap overlap exactly when their lengths sum to more than that of the box around them all.
int coverage_overlapping_loop(const Plan *plan, int a) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Array *array = &kernel->arrays[a];
  for (int level = 0; level < plan->output_levels; level++) {
    const int loop = plan->levels[level].loop;
    if (!array_uses_loop(array, loop) || !array_keeps_shape(array, loop)) return loop;
  }
  Tile first = tile_first(plan->scenario), nest = tile_of_nest(kernel);
  int64_t *size = first.size, *trips = nest.size;
  for (const Index *index = array->index; index < array->index + array->dimensions; index++) {
    IndexMove cut[MAX_LOOPS];
    const int count = list_moves(kernel, index, size, cut);
    if (count > 0 && summed_span(kernel, index, cut, count, size) > span(kernel, index, trips)) return cut->loop;
  }
  return -1;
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

// Of the boxes of the arrays first .. last, which are one array to the user.
static int64_t bytes_in_union(const Plan *plan, int first, int last) {
  if (count_multiply(plan->steps, last - first + 1) > MOST_UNITED_BOXES) return NOT_COUNTED;
  const Array *array = &plan->scenario->kernel.arrays[first];
  g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(Box));
  Box box;
  for (int a = first; a <= last; a++)
    for (int64_t position = 0; position < plan->steps; position++) {
      plan_box(plan, position, a, &box);
      storage_clip(array, &box);
      if (box_bytes(array, &box) > 0) union_add(boxes, &box, array->dimensions);
    }
  return union_count(boxes, array->dimensions) * array->element;
}

// The box around all boxes of array number `a`.
static Box region_of(const Plan *plan, int a) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Tile nest = tile_of_nest(kernel);
  Box region;
  if (plan->domain != NULL)
    region = *domain_box(plan->domain, a);
  else
    box_of_tile(kernel, &kernel->arrays[a], &nest, &region);
  storage_clip(&kernel->arrays[a], &region);
  return region;
}

static int64_t bytes_in_grid(const Plan *plan, int a) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Array *array = &kernel->arrays[a];
  int64_t bytes = array->element;
  const Box region = region_of(plan, a);
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    const Index *index = &array->index[dimension];
    Tile first = tile_first(plan->scenario);
    int64_t *size = first.size;
    IndexMove cut[MAX_LOOPS];
    const int count = list_moves(kernel, index, size, cut);
    // Boxes that touch merge into one span; the remaining loops lay copies of it apart.
    int merged = 0;
    for (; merged < count && cut[merged].shift <= span(kernel, index, size); merged++)
      size[cut[merged].loop] = kernel->loops[cut[merged].loop].trips;
    if (merged < count && array_has_shape(array)) return bytes_in_union(plan, a, a);
    const int64_t covered = summed_span(kernel, index, cut + merged, count - merged, size);
    bytes *= MIN(covered, region.extent[dimension]);
  }
  return bytes;
}

static int64_t bytes_covered(const Plan *plan, int a) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  if (array->route != NULL) return plan->arrays[a].bytes;
  if (!plan->uniform || plan->domain != NULL || array->mixed) return bytes_in_union(plan, a, a);
  if (boxes_form_grid(plan, array)) return bytes_in_grid(plan, a);
  if (array_has_shape(array)) return bytes_in_union(plan, a, a);
  const int64_t elements = lattice_count(plan, array);
  return elements == NOT_COUNTED ? NOT_COUNTED : elements * array->element;
}

// Where each of the arrays first .. last covers the box around it, those few boxes give their union.
static int64_t bytes_covered_together(const Plan *plan, int first, int last) {
  if (first >= last) return first == last ? bytes_covered(plan, first) : 0;
  const Array *array = &plan->scenario->kernel.arrays[first];
  g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(Box));
  for (int a = first; a <= last; a++) {
    const Box region = region_of(plan, a);
    if (bytes_covered(plan, a) != box_bytes(array, &region)) return bytes_in_union(plan, first, last);
    g_array_append_val(regions, region);
  }
  return union_count(regions, array->dimensions) * array->element;
}

// What array number `a` covers beyond the earlier boxes of the same array.
static int64_t new_bytes_of(const Plan *plan, int a) {
  int first = a;
  while (first > 0 && plan->arrays[first - 1].source == plan->arrays[a].source) first--;
  const int64_t with = bytes_covered_together(plan, first, a), without = bytes_covered_together(plan, first, a - 1);
  return with == NOT_COUNTED || without == NOT_COUNTED ? NOT_COUNTED : with - without;
}

int64_t coverage_refetched_bytes(const Plan *plan, int a, int64_t fetched) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  if (array->direction != DIRECTION_GET || array->is_relation || array->is_reload || array->home != HOME_MEMORY ||
      fetched == 0)
    return 0;
  const int64_t new_bytes = new_bytes_of(plan, a);
  return new_bytes == NOT_COUNTED ? NOT_COUNTED : MAX(0, fetched - new_bytes);
}
