#include "scenario/kernel.h"

#include "base/count.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

int kernel_find_loop(const Kernel *kernel, const char *name) {
  for (int l = 0; l < kernel->loop_count; l++)
    if (strcmp(kernel->loops[l].name, name) == 0) return l;
  return -1;
}

bool kernel_is_bounded(const Kernel *kernel) {
  for (int loop = 0; loop < kernel->loop_count; loop++)
    if (kernel->loops[loop].bounded) return true;
  return false;
}

bool kernel_bounds_others(const Kernel *kernel, int loop) {
  for (const Loop *inner = kernel->loops; inner < kernel->loops + kernel->loop_count; inner++)
    if (inner->bounded && (inner->bounds.low.per_loop[loop] != 0 || inner->bounds.high.per_loop[loop] != 0))
      return true;
  return false;
}

bool kernel_is_routed(const Kernel *kernel) {
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].route != NULL) return true;
  return false;
}

bool kernel_has_home(const Kernel *kernel, Home home) {
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].home == home) return true;
  return false;
}

bool kernel_moves(const Kernel *kernel, Direction direction) {
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == direction) return true;
  return false;
}

bool kernel_indexes_output(const Kernel *kernel, int loop) {
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == DIRECTION_PUT && array_uses_loop(&kernel->arrays[a], loop)) return true;
  return false;
}

bool kernel_reduces(const Kernel *kernel, int loop) {
  return !kernel_indexes_output(kernel, loop) && kernel_moves(kernel, DIRECTION_PUT);
}

static bool reference_has_halo(const Kernel *kernel, const Index *indices, int dimensions) {
  for (const Index *index = indices; index < indices + dimensions; index++) {
    int loops = 0;
    for (int loop = 0; loop < kernel->loop_count; loop++)
      loops += index->high.per_loop[loop] != 0 && kernel->loops[loop].trips > 1;
    if (loops > 1 || index->high.constant != index->low.constant || !index_keeps_length(index)) return true;
  }
  return false;
}

bool kernel_has_halo(const Kernel *kernel) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->direction != DIRECTION_GET) continue;
    const Index *reference;
    for (int r = 0; (reference = array_reference(kernel, array, r)) != NULL; r++)
      if (reference_has_halo(kernel, reference, array->dimensions)) return true;
    for (int d = 0; d < array->dimensions; d++)
      if (array->index[d].low.constant != array->index[d].high.constant) return true;
  }
  return kernel_is_bounded(kernel);
}

int64_t kernel_tile_unit(const Kernel *kernel, int loop) {
  int64_t unit = MAX(kernel->loops[loop].multiple, 1);
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    for (int d = 0; d < array->dimensions && array_has_blocks(array) && array->home != HOME_SCRATCHPAD; d++) {
      const int64_t iterations =
          array->block[d] / count_common_divisor(array->block[d], ABS(array->index[d].low.per_loop[loop]));
      unit = count_multiply(unit, iterations / count_common_divisor(iterations, unit));
    }
  return MIN(unit, kernel->loops[loop].trips);
}

const Array *kernel_find_array(const Kernel *kernel, const char *name) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (strcmp(array->name, name) == 0) return array;
  return NULL;
}

const Array *kernel_find_read(const Kernel *kernel, const char *name) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->direction == DIRECTION_GET && strcmp(array->name, name) == 0) return array;
  return NULL;
}

bool kernel_writes(const Kernel *kernel, const char *name) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->direction == DIRECTION_PUT && strcmp(array->name, name) == 0) return true;
  return false;
}

// The loops' iterations fit 64 bits, so the sums fit 128.
static bool span_of(const Kernel *kernel, const Affine *affine, int64_t *least, int64_t *most) {
  __int128 low = affine->constant, high = low;
  for (int l = 0; l < kernel->loop_count; l++)
    *(affine->per_loop[l] < 0 ? &low : &high) += (__int128)affine->per_loop[l] * (kernel->loops[l].trips - 1);
  *least = (int64_t)low;
  *most = (int64_t)high;
  return low > -MOST_INDEX && high < MOST_INDEX;
}

bool kernel_span(const Kernel *kernel, const Index *index, int64_t *first, int64_t *count) {
  int64_t last, unused;
  if (!span_of(kernel, &index->low, first, &unused) || !span_of(kernel, &index->high, &unused, &last)) return false;
  *count = last - *first + 1;
  return true;
}

static bool add_multiple(__int128 *sum, __int128 factor, int64_t value) {
  __int128 product;
  return !__builtin_mul_overflow(factor, (__int128)value, &product) && !__builtin_add_overflow(*sum, product, sum);
}

// Whether high >= low in every iteration. It minimises high - low by substituting for each loop, from the innermost
// outwards, whichever of its bounds makes the difference smaller.
static bool stays_ordered(const Kernel *kernel, const Index *index, bool follows_bounds) {
  __int128 width = (__int128)index->high.constant - index->low.constant, slope[MAX_LOOPS];
  for (int l = 0; l < MAX_LOOPS; l++) slope[l] = (__int128)index->high.per_loop[l] - index->low.per_loop[l];
  for (int l = MAX_LOOPS - 1; l >= 0; l--) {
    if (slope[l] == 0) continue;
    const Loop *loop = &kernel->loops[l];
    const Index ends = follows_bounds && loop->bounded ? loop->bounds : (Index){.high.constant = loop->trips - 1};
    const Affine *end = slope[l] > 0 ? &ends.low : &ends.high;
    if (!add_multiple(&width, slope[l], end->constant)) return false;
    for (int outer = 0; outer < l; outer++)
      if (!add_multiple(&slope[outer], slope[l], end->per_loop[outer])) return false;
  }
  return width >= 0;
}

bool kernel_keeps_order(const Kernel *kernel, const Index *range) {
  return stays_ordered(kernel, range, false) || stays_ordered(kernel, range, true);
}

static void widen(Array *array, Index *hull, const Index *index) {
  hull->low.constant = MIN(hull->low.constant, index->low.constant);
  hull->high.constant = MAX(hull->high.constant, index->high.constant);
  for (int l = 0; l < MAX_LOOPS; l++) {
    array->mixed |=
        hull->low.per_loop[l] != index->low.per_loop[l] || hull->high.per_loop[l] != index->high.per_loop[l];
    hull->low.per_loop[l] = MIN(hull->low.per_loop[l], index->low.per_loop[l]);
    hull->high.per_loop[l] = MAX(hull->high.per_loop[l], index->high.per_loop[l]);
  }
}

void array_add_reference(Kernel *kernel, Array *array, const Index *indices) {
  if (array->reference_count++ == 0) {
    array->first_reference = kernel->reference_indices;
    array->mixed = false;
    memcpy(array->index, indices, (size_t)array->dimensions * sizeof *indices);
  }
  for (int d = 0; d < array->dimensions; d++) {
    kernel->references[kernel->reference_indices++] = indices[d];
    widen(array, &array->index[d], &indices[d]);
  }
}

const Index *array_reference(const Kernel *kernel, const Array *array, int r) {
  if (array->reference_count == 0) return r == 0 ? array->index : NULL;
  return r < array->reference_count ? &kernel->references[array->first_reference + r * array->dimensions] : NULL;
}

bool array_uses_loop(const Array *array, int loop) {
  for (int dimension = 0; dimension < array->dimensions; dimension++)
    if (array->index[dimension].low.per_loop[loop] != 0 || array->index[dimension].high.per_loop[loop] != 0)
      return true;
  return false;
}

bool array_keeps_shape(const Array *array, int loop) {
  for (int dimension = 0; dimension < array->dimensions; dimension++)
    if (array->index[dimension].low.per_loop[loop] != array->index[dimension].high.per_loop[loop]) return false;
  return true;
}

bool index_keeps_length(const Index *index) {
  return memcmp(index->low.per_loop, index->high.per_loop, sizeof index->low.per_loop) == 0;
}

Array array_over_loops(const char *name, Direction direction, int64_t element, int loops) {
  Array array = {.direction = direction, .element = element, .dimensions = MAX(1, loops)};
  g_strlcpy(array.name, name, sizeof array.name);
  for (int loop = 0; loop < loops; loop++)
    array.index[loop].low.per_loop[loop] = array.index[loop].high.per_loop[loop] = 1;
  return array;
}

GString *affine_append(GString *text, const Kernel *kernel, const Affine *affine) {
  const size_t start = text->len;
  for (int l = 0; l < kernel->loop_count; l++) {
    const int64_t factor = affine->per_loop[l];
    if (factor == 0) continue;
    if (factor > 0 && text->len > start) g_string_append_c(text, '+');
    if (factor == -1)
      g_string_append_c(text, '-');
    else if (factor != 1)
      g_string_append_printf(text, "%" PRId64 "*", factor);
    g_string_append(text, kernel->loops[l].name);
  }
  if (text->len == start)
    g_string_append_printf(text, "%" PRId64, affine->constant);
  else if (affine->constant != 0)
    g_string_append_printf(text, "%+" PRId64, affine->constant);
  return text;
}
