#include "schedule/box.h"

#include "base/count.h"

#include <inttypes.h>

Range index_range(const Index *index, int loops, const Tile *tile) {
  Range range = {index->low.constant, index->high.constant};
  for (int loop = 0; loop < loops; loop++) {
    const int64_t first = tile->first[loop], last = first + tile->size[loop] - 1;
    range.low += index->low.per_loop[loop] * (index->low.per_loop[loop] < 0 ? last : first);
    range.high += index->high.per_loop[loop] * (index->high.per_loop[loop] < 0 ? first : last);
  }
  return range;
}

const Index *array_box_indices(const Kernel *kernel, const Array *array, int *count) {
  *count = array->dimensions * (array->mixed ? array->reference_count : 1);
  return array->mixed ? &kernel->references[array->first_reference] : array->index;
}

Tile tile_of_nest(const Kernel *kernel) {
  Tile tile = {0};
  for (int loop = 0; loop < kernel->loop_count; loop++) tile.size[loop] = kernel->loops[loop].trips;
  return tile;
}

Tile tile_first(const Scenario *scenario) {
  Tile tile = tile_of_nest(&scenario->kernel);
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    tile.size[loop] = MIN(tile.size[loop], scenario->schedule.tile[loop]);
  return tile;
}

void tile_append_text(GString *text, const Kernel *kernel, const int64_t *sizes) {
  for (int loop = 0; loop < kernel->loop_count; loop++)
    g_string_append_printf(text, "%s%s: %" PRId64, loop > 0 ? ", " : "{", kernel->loops[loop].name, sizes[loop]);
  g_string_append_c(text, '}');
}

static inline void enclose(const Kernel *kernel, const Array *array, const Tile *tile, const Range *trims, Box *box) {
  int count;
  const Index *indices = array_box_indices(kernel, array, &count);
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    Range all = {INT64_MAX, INT64_MIN};
    for (int i = dimension; i < count; i += array->dimensions) {
      const Range range = index_range(&indices[i], kernel->loop_count, tile), trim = trims ? trims[i] : (Range){0, 0};
      all = range_join(all, (Range){range.low + trim.low, range.high + trim.high});
    }
    box->low[dimension] = all.low;
    box->extent[dimension] = all.high - all.low + 1;
  }
}

void box_of_tile(const Kernel *kernel, const Array *array, const Tile *tile, Box *box) {
  enclose(kernel, array, tile, NULL, box);
}

void box_of_reference(const Kernel *kernel, const Array *array, int r, const Tile *tile, Box *box) {
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    const Range range = index_range(&array_reference(kernel, array, r)[dimension], kernel->loop_count, tile);
    box->low[dimension] = range.low;
    box->extent[dimension] = range.high - range.low + 1;
  }
}

void box_of_clipped(const Kernel *kernel, int a, const Tile *tile, const Clip *clip, Box *box) {
  const Range *trims = clip != NULL ? clip->trims : NULL;
  for (int earlier = 0, count; trims != NULL && earlier < a; earlier++, trims += count)
    array_box_indices(kernel, &kernel->arrays[earlier], &count);
  enclose(kernel, &kernel->arrays[a], tile, trims, box);
}

void box_join(const Array *array, Box *box, const Box *other) {
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    const int64_t end =
        MAX(box->low[dimension] + box->extent[dimension], other->low[dimension] + other->extent[dimension]);
    box->low[dimension] = MIN(box->low[dimension], other->low[dimension]);
    box->extent[dimension] = end - box->low[dimension];
  }
}

int64_t box_bytes(const Array *array, const Box *box) {
  int64_t bytes = array->element;
  for (int dimension = 0; dimension < array->dimensions; dimension++)
    bytes = count_multiply(bytes, box->extent[dimension]);
  return bytes;
}

int64_t box_padded_bytes(const Array *array, const Box *box, int64_t row_alignment) {
  static const int64_t NEVER_FULL_WIDTH[MAX_DIMENSIONS] = {0};
  return box_transfer(array, array->element, NEVER_FULL_WIDTH, box, row_alignment).bytes;
}

bool box_equal(const Array *array, const Box *a, const Box *b) {
  for (int dimension = 0; dimension < array->dimensions; dimension++)
    if (a->low[dimension] != b->low[dimension] || a->extent[dimension] != b->extent[dimension]) return false;
  return true;
}

bool box_is_skewed(const Share *share, const Array *array) {
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    int movers = 0;
    for (int level = 0; level < share->level_count; level++)
      movers += array->index[dimension].low.per_loop[share->levels[level].loop] != 0;
    if (movers > 1) return true;
  }
  return false;
}

int64_t box_subtract(const Array *array, Box *box, const Box *other) {
  Box rest = *box;
  int protruding = 0;
  for (int dimension = 0; dimension < array->dimensions; dimension++) {
    const int64_t low = box->low[dimension], end = low + box->extent[dimension];
    const int64_t other_low = other->low[dimension], other_end = other_low + other->extent[dimension];
    if (end <= other_low || other_end <= low) return 0;
    protruding += (low < other_low) + (end > other_end);
    if (low < other_low) rest.extent[dimension] = other_low - low;
    if (end > other_end) {
      rest.low[dimension] = other_end;
      rest.extent[dimension] = end - other_end;
    }
  }
  if (protruding > 1) return 0;
  if (protruding == 0) rest.extent[0] = 0;
  const int64_t taken = box_bytes(array, box) - box_bytes(array, &rest);
  *box = rest;
  return taken;
}

Transfer box_transfer(const Array *array, int64_t element, const int64_t *array_extent, const Box *box,
                      int64_t alignment) {
  int64_t line_bytes = element, lines = 1;
  bool contiguous = true;
  for (int dimension = array->dimensions - 1; dimension >= 0; dimension--) {
    if (contiguous)
      line_bytes = count_multiply(line_bytes, box->extent[dimension]);
    else
      lines = count_multiply(lines, box->extent[dimension]);
    contiguous = contiguous && box->extent[dimension] == array_extent[dimension];
  }
  const int64_t bytes = count_multiply(count_round_up(line_bytes, alignment), lines);
  return (Transfer){
      .bytes = bytes, .lines = bytes > 0 ? lines : 0, .padding = bytes - count_multiply(line_bytes, lines)};
}
