#include "models/least/touched.h"

#include "base/count.h"
#include "models/arithmetic.h"
#include "scenario/routes/route.h"
#include "schedule/box.h"

enum { MOST_BLOCKS = 1 << 14 };

static void add_loop(const Kernel *kernel, Sweep *sweep, int loop, double stride) {
  int place = sweep->count++;
  for (; place > 0 && sweep->stride[place - 1] > stride; place--) {
    sweep->loop[place] = sweep->loop[place - 1];
    sweep->stride[place] = sweep->stride[place - 1];
  }
  sweep->loop[place] = loop;
  sweep->stride[place] = stride;
  for (place = 0; place < sweep->count; place++)
    if (kernel->loops[sweep->loop[place]].trips > kernel->loops[sweep->loop[sweep->lead]].trips) sweep->lead = place;
}

// The counts of the indices multiply, since each has loops that move none of those before it. An index of a single loop
// loses nothing by coming first. Of a range whose length changes, only the start is counted.
void touched_sweeps(const Kernel *kernel, const Index *indices, int dimensions, Sweeps *sweeps) {
  sweeps->dimensions = dimensions;
  for (int d = 0; d < dimensions; d++) {
    const Index *index = &indices[d];
    sweeps->of[d] =
        (Sweep){.width = index_keeps_length(index) ? (double)(index->high.constant - index->low.constant + 1) : 1};
    for (int loop = 0; loop < kernel->loop_count; loop++)
      if (index->low.per_loop[loop] != 0 && kernel->loops[loop].trips > 1) sweeps->of[d].uses |= 1U << loop;
  }
  unsigned taken = 0;
  for (int loops = 1; loops <= kernel->loop_count; loops++)
    for (int d = 0; d < dimensions; d++) {
      Sweep *sweep = &sweeps->of[d];
      if (__builtin_popcount(sweep->uses) != loops) continue;
      for (int loop = 0; loop < kernel->loop_count; loop++)
        if (((sweep->uses & ~taken) >> loop & 1U) != 0)
          add_loop(kernel, sweep, loop, (double)ABS(indices[d].low.per_loop[loop]));
      taken |= sweep->uses;
    }
}

// Each loop lays copies of the values so far: apart, or overlapping without a gap, or with at least one new value each.
double touched_values(const Sweep *sweep, const int64_t *extents) {
  double values = sweep->width, span = sweep->width;
  for (int place = 0; place < sweep->count; place++) {
    const double stride = sweep->stride[place], further = (double)(extents[sweep->loop[place]] - 1);
    values += further * (stride >= span ? values : values == span ? stride : 1);
    span += further * stride;
  }
  return values;
}

double touched_padding(const Kernel *kernel, const Array *array, const Index *indices, int dimension) {
  if (!array_has_shape(array)) return 0;
  const Tile nest = tile_of_nest(kernel);
  const Range range = index_range(&indices[dimension], kernel->loop_count, &nest);
  return (double)MAX(-range.low, 0) + (double)MAX(range.high + 1 - array->shape[dimension], 0);
}

static double volume(const Kernel *kernel, const Tile *tile) {
  double points = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) points *= (double)tile->size[loop];
  return points;
}

typedef enum { COVER_NONE, COVER_SOME, COVER_ALL } Cover;

static Cover cover_of(const Kernel *kernel, const Tile *block) {
  Cover cover = COVER_ALL;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    if (!kernel->loops[loop].bounded) continue;
    const Index *bounds = &kernel->loops[loop].bounds;
    const Range starts = index_range(&(Index){bounds->low, bounds->low}, loop, block);
    const Range ends = index_range(&(Index){bounds->high, bounds->high}, loop, block);
    const int64_t first = block->first[loop], last = first + block->size[loop] - 1;
    if (last < starts.low || first > ends.high) return COVER_NONE;
    if (first < starts.high || last > ends.low) cover = COVER_SOME;
  }
  return cover;
}

// Halves the blocks that the boundary crosses, the largest first, and leaves out those that remain.
static double iterations_within_bounds(const Kernel *kernel) {
  int cut[MAX_LOOPS] = {0}, cut_count = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++)
    if (kernel->loops[loop].bounded || kernel_bounds_others(kernel, loop)) cut[cut_count++] = loop;
  g_autofree Tile *blocks = g_new(Tile, MOST_BLOCKS);
  blocks[0] = tile_of_nest(kernel);
  double inside = 0;
  for (int next = 0, count = 1; next < count; next++) {
    const Tile *block = &blocks[next];
    const Cover cover = cover_of(kernel, block);
    if (cover == COVER_ALL) inside += volume(kernel, block);
    if (cover != COVER_SOME || count + 2 > MOST_BLOCKS) continue;
    int longest = cut[0];
    for (int c = 1; c < cut_count; c++)
      if (block->size[cut[c]] > block->size[longest]) longest = cut[c];
    Tile *lower = &blocks[count++], *upper = &blocks[count++];
    *lower = *upper = *block;
    lower->size[longest] /= 2;
    upper->first[longest] += lower->size[longest];
    upper->size[longest] -= lower->size[longest];
  }
  return inside;
}

static double pairs_sent(const Redistribution *redistribution) {
  g_autofree Holding *holdings = redistribution_holdings(redistribution);
  double pairs = 0;
  for (int64_t sender = 0; sender < redistribution->processors; sender++) pairs += (double)holdings[sender].sent;
  return pairs;
}

double touched_iterations(const Kernel *kernel) {
  if (kernel->redistribution != NULL) return pairs_sent(route_redistribution(kernel->redistribution));
  const Tile nest = tile_of_nest(kernel);
  return kernel_is_bounded(kernel) ? iterations_within_bounds(kernel) : volume(kernel, &nest);
}

static double elements_of_reference(const Kernel *kernel, const Array *array, const Index *indices, double iterations) {
  Sweeps sweeps;
  touched_sweeps(kernel, indices, array->dimensions, &sweeps);
  const Tile nest = tile_of_nest(kernel);
  double all = 1, unpadded = 1, lead_values = 1;
  for (int d = 0; d < array->dimensions; d++) {
    const Sweep *sweep = &sweeps.of[d];
    const double values = touched_values(sweep, nest.size);
    all *= values;
    unpadded *= larger(0, values - touched_padding(kernel, array, indices, d));
    lead_values *= sweep->count > 0 ? (double)nest.size[sweep->loop[sweep->lead]] : sweep->width;
  }
  if (iterations == volume(kernel, &nest)) return unpadded;
  // Iterations that differ in a lead loop start at different elements.
  return unpadded < all ? 0 : lead_values * iterations / volume(kernel, &nest);
}

// Whether two indices never take the same value: their ranges lie apart, or their remainders by a common stride do.
static bool never_meet(const Kernel *kernel, const Index *a, const Index *b) {
  const Tile nest = tile_of_nest(kernel);
  const Range first = index_range(a, kernel->loop_count, &nest), second = index_range(b, kernel->loop_count, &nest);
  if (first.high < second.low || second.high < first.low) return true;
  int64_t stride = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++)
    stride = count_common_divisor(count_common_divisor(stride, ABS(a->low.per_loop[loop])), ABS(b->low.per_loop[loop]));
  if (stride == 0 || !index_keeps_length(a) || !index_keeps_length(b)) return false;
  const int64_t offset = ((b->low.constant - a->low.constant) % stride + stride) % stride;
  return offset > a->high.constant - a->low.constant && stride - offset > b->high.constant - b->low.constant;
}

// References that can meet count as the largest of them.
double touched_elements(const Kernel *kernel, const Array *array, double iterations) {
  const Index *counted[MAX_REFERENCE_INDICES], *indices;
  int count = 0;
  double sum = 0, most = 0;
  for (int r = 0; (indices = array_reference(kernel, array, r)) != NULL; r++) {
    bool is_apart = true;
    for (int c = 0; is_apart && c < count; c++) {
      is_apart = false;
      for (int d = 0; d < array->dimensions; d++) is_apart |= never_meet(kernel, &counted[c][d], &indices[d]);
    }
    const double elements = elements_of_reference(kernel, array, indices, iterations);
    most = larger(most, elements);
    if (!is_apart) continue;
    counted[count++] = indices;
    sum += elements;
  }
  return larger(sum, most);
}
