#include "scenario/kernel.h"

#include <glib.h>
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

bool kernel_is_routed(const Kernel *kernel) {
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].route != NULL) return true;
  return false;
}

bool kernel_moves(const Kernel *kernel, Direction direction) {
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == direction) return true;
  return false;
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
