#include "support/nest_execution.h"

#include "base/mix.h"

#include <string.h>

static int64_t value_of(const Affine *affine, const Iteration *iteration) {
  int64_t value = affine->constant;
  for (int loop = 0; loop < MAX_LOOPS; loop++) value += affine->per_loop[loop] * iteration->at[loop];
  return value;
}

static void list_from(const Kernel *kernel, const Tile *tile, int loop, Iteration *iteration, GArray *list) {
  if (loop == kernel->loop_count) {
    g_array_append_val(list, *iteration);
    return;
  }
  const Loop *bounds = &kernel->loops[loop];
  for (int64_t value = tile->first[loop]; value < tile->first[loop] + tile->size[loop]; value++) {
    iteration->at[loop] = value;
    if (!bounds->bounded ||
        (value >= value_of(&bounds->bounds.low, iteration) && value <= value_of(&bounds->bounds.high, iteration)))
      list_from(kernel, tile, loop + 1, iteration, list);
  }
}

GArray *list_iterations(const Kernel *kernel, const Tile *tile) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(Iteration));
  list_from(kernel, tile, 0, &(Iteration){0}, list);
  return list;
}

void list_box(const Array *array, const Box *box, GArray *elements) {
  const bool flat = array->dimensions == 1;
  for (int64_t row = box->low[0]; row < box->low[0] + box->extent[0]; row++)
    for (int64_t column = flat ? 0 : box->low[1]; column < (flat ? 1 : box->low[1] + box->extent[1]); column++) {
      if (array_has_shape(array) &&
          (row < 0 || row >= array->shape[0] || (!flat && (column < 0 || column >= array->shape[1]))))
        continue;
      const int64_t x = row + EXECUTION_MARGIN, y = column + EXECUTION_MARGIN;
      g_assert(x >= 0 && x < EXECUTION_SIDE && y >= 0 && y < EXECUTION_SIDE);
      const int element = (int)(((array->name[0] - 'A') * EXECUTION_SIDE + x) * EXECUTION_SIDE + y);
      g_array_append_val(elements, element);
    }
}

GArray *list_touched(const Kernel *kernel, const Array *array, const Iteration *iteration) {
  GArray *elements = g_array_new(FALSE, FALSE, sizeof(int));
  const Index *index;
  for (int r = 0; (index = array_reference(kernel, array, r)) != NULL; r++) {
    Box box = {0};
    for (int d = 0; d < array->dimensions; d++) {
      box.low[d] = value_of(&index[d].low, iteration);
      box.extent[d] = value_of(&index[d].high, iteration) - box.low[d] + 1;
    }
    list_box(array, &box, elements);
  }
  return elements;
}

const Array *find_written(const Kernel *kernel, const char *name) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->direction == DIRECTION_PUT && strcmp(array->name, name) == 0) return array;
  return NULL;
}

static bool is_read_where_written(const Kernel *kernel, const Array *read, const Array *write) {
  const Index *one, *other;
  for (int r = 0; (one = array_reference(kernel, read, r)) != NULL; r++) {
    bool found = false;
    for (int w = 0; (other = array_reference(kernel, write, w)) != NULL; w++)
      found |= memcmp(one, other, (size_t)read->dimensions * sizeof *one) == 0;
    if (!found) return false;
  }
  return true;
}

// A written array accumulates if it is not read. One that is read does so unless some array is read at other indices
// than it is written.
bool accumulates(const Kernel *kernel, const char *name) {
  bool is_read = false, all_in_place = true;
  for (const Array *read = kernel->arrays; read < kernel->arrays + kernel->array_count; read++) {
    const Array *write = find_written(kernel, read->name);
    if (read->direction != DIRECTION_GET || write == NULL) continue;
    is_read |= strcmp(read->name, name) == 0;
    all_in_place &= is_read_where_written(kernel, read, write);
  }
  return find_written(kernel, name) != NULL && (!is_read || all_in_place);
}

GHashTable *values_new(void) { return g_hash_table_new(NULL, NULL); }
void values_set(GHashTable *values, int element, uint64_t value) {
  g_hash_table_insert(values, GINT_TO_POINTER(element), GSIZE_TO_POINTER(value));
}
uint64_t values_get(GHashTable *values, int element, uint64_t otherwise) {
  void *value;
  return values != NULL && g_hash_table_lookup_extended(values, GINT_TO_POINTER(element), NULL, &value)
             ? GPOINTER_TO_SIZE(value)
             : otherwise;
}

// A read takes what has been `computed`, or else what the input of its own box holds.
static void execute(const Kernel *given, const Kernel *kernel, const Iteration *iteration, GHashTable *const *inputs,
                    GHashTable *computed) {
  uint64_t hash = MIX_STEP;
  for (int loop = 0; loop < kernel->loop_count; loop++) hash = mix(hash + (uint64_t)iteration->at[loop]);
  const uint64_t place = hash;
  for (int a = 0; a < kernel->array_count; a++) {
    const Array *array = &kernel->arrays[a];
    if (array->direction != DIRECTION_GET) continue;
    const bool is_sum = accumulates(given, array->name);
    g_autoptr(GArray) elements = list_touched(kernel, array, iteration);
    for (const int *element = (int *)elements->data; element < (int *)elements->data + elements->len; element++) {
      const uint64_t value = values_get(computed, *element, values_get(inputs[a], *element, POISON));
      if (is_sum)
        values_set(computed, *element, value);
      else
        hash += mix(value ^ place);
    }
  }
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array->direction != DIRECTION_PUT) continue;
    const bool is_sum = accumulates(given, array->name);
    g_autoptr(GArray) elements = list_touched(kernel, array, iteration);
    for (const int *element = (int *)elements->data; element < (int *)elements->data + elements->len; element++)
      values_set(computed, *element, (is_sum ? values_get(computed, *element, 0) : 0) + mix(hash + *element));
  }
}

void execute_tile(const Kernel *given, const Kernel *kernel, const Tile *tile, GHashTable *const *inputs,
                  GHashTable *computed) {
  g_autoptr(GArray) iterations = list_iterations(kernel, tile);
  for (guint i = 0; i < iterations->len; i++)
    execute(given, kernel, &g_array_index(iterations, Iteration, i), inputs, computed);
}

uint64_t initial_value(int element) { return mix((uint64_t)element + 1); }

uint64_t *memory_new(void) {
  uint64_t *memory = g_new(uint64_t, ELEMENTS);
  for (int element = 0; element < ELEMENTS; element++) memory[element] = initial_value(element);
  return memory;
}

static void store(void *element, void *value, void *memory) {
  ((uint64_t *)memory)[GPOINTER_TO_INT(element)] = GPOINTER_TO_SIZE(value);
}

void run_in_order(const Kernel *kernel, uint64_t *memory, GHashTable *touched) {
  const Tile nest = tile_of_nest(kernel);
  g_autoptr(GArray) iterations = list_iterations(kernel, &nest);
  g_autoptr(GHashTable) computed = values_new();
  GHashTable *inputs[MAX_ARRAYS];
  for (int a = 0; a < kernel->array_count; a++) inputs[a] = touched;
  for (const Iteration *at = (Iteration *)iterations->data; at < (Iteration *)iterations->data + iterations->len;
       at++) {
    for (int a = 0; a < kernel->array_count; a++) {
      g_autoptr(GArray) elements = list_touched(kernel, &kernel->arrays[a], at);
      for (guint e = 0; e < elements->len; e++)
        values_set(touched, g_array_index(elements, int, e), memory[g_array_index(elements, int, e)]);
    }
    execute(kernel, kernel, at, inputs, computed);
  }
  g_hash_table_foreach(computed, store, memory);
}
