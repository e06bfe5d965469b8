#include "scenario/program_arrays.h"

#include "base/count.h"
#include "scenario/kernel.h"

#include <inttypes.h>
#include <string.h>

static int64_t count_elements(const int64_t *sizes, int dimensions) {
  int64_t elements = 1;
  for (int d = 0; d < dimensions; d++) elements = count_multiply(elements, sizes[d]);
  return elements;
}

static bool are_equal(const int64_t *one, const int64_t *other, int dimensions) {
  return memcmp(one, other, (size_t)dimensions * sizeof *one) == 0;
}

static bool contradict(const Array *array, const char *key, const char *cause, GError **error) {
  return error_set(error, ERROR_INPUT, "kernel.arrays.%s%s: arrays of one name are one array, but %s", array->name, key,
                   cause);
}

// Stages may see an array in different shapes, as after a reshape, if each says which.
static bool add_shape(ProgramArray *known, const Array *array, GError **error) {
  const Array *other = known->shaped != NULL ? known->shaped : known->first_use;
  const bool both_shaped = array_has_shape(array) && array_has_shape(other);
  if (known->shaped == NULL && array_has_shape(array)) known->shaped = array;
  if (!both_shaped && known->has_one_view && array->dimensions == other->dimensions) return true;
  if (!both_shaped)
    return contradict(array, "",
                      "an earlier stage indexes it in other dimensions; to reshape it, give its `shape` in every stage",
                      error);
  known->has_one_view &=
      array->dimensions == other->dimensions && are_equal(array->shape, other->shape, array->dimensions);
  return count_elements(array->shape, array->dimensions) == count_elements(other->shape, other->dimensions) ||
         contradict(array, ".shape", "an earlier stage gives it another number of elements", error);
}

static bool add_storage(ProgramArray *known, const Array *array, GError **error) {
  if (array->element != known->first_use->element)
    return contradict(array, ".element", "an earlier stage gives its elements another size", error);
  if (array->home_is_given && known->home_is_given && array->home != known->home)
    return contradict(array, ".home", "an earlier stage gives it another home", error);
  if (array_has_blocks(array) && known->blocked != NULL &&
      !are_equal(array->block, known->blocked->block, array->dimensions))
    return contradict(array, ".block", "an earlier stage gives it other blocks", error);
  if (array_has_blocks(array)) known->blocked = array;
  if (array->home_is_given) known->home = array->home;
  known->home_is_given |= array->home_is_given;
  known->keep |= array->keep;
  return array_check_keep(array->name, known->keep, known->home, error) && add_shape(known, array, error);
}

static void add_use(ProgramArray *known, const Kernel *kernel, const Array *array, int stage) {
  const Direction way = array->direction;
  const bool is_first = (way == DIRECTION_GET ? known->last_reader : known->last_writer) == NO_STAGE;
  for (int d = 0; d < array->dimensions; d++) {
    int64_t first, count;
    kernel_span(kernel, &array->index[d], &first, &count);
    known->low[way][d] = is_first ? first : MIN(known->low[way][d], first);
    known->high[way][d] = is_first ? first + count - 1 : MAX(known->high[way][d], first + count - 1);
  }
  known->last_stage = stage;
  known->is_routed |= array->route != NULL;
  if (way == DIRECTION_GET) {
    known->is_read_first |= known->first_writer == NO_STAGE || known->first_writer == stage;
    known->last_reader = stage;
  } else {
    known->first_writer = is_first ? stage : known->first_writer;
    known->last_writer = stage;
  }
}

// Of all that the stages touch.
static int64_t extent_of(const ProgramArray *array, int d) {
  const Direction one = array->last_reader != NO_STAGE ? DIRECTION_GET : DIRECTION_PUT;
  const Direction other = array->last_writer != NO_STAGE ? DIRECTION_PUT : DIRECTION_GET;
  return MAX(array->high[one][d], array->high[other][d]) - MIN(array->low[one][d], array->low[other][d]) + 1;
}

// A shape from another stage makes padding of what lies outside it, and only reads may touch that.
static bool check_writes(const ProgramArray *known, const Kernel *kernel, const Array *array, GError **error) {
  if (array->direction == DIRECTION_GET || array_has_shape(array) || known->shaped == NULL) return true;
  for (int d = 0; d < array->dimensions; d++) {
    int64_t first, count;
    kernel_span(kernel, &array->index[d], &first, &count);
    if (!known->has_one_view || first < 0 || first + count > known->shaped->shape[d])
      return contradict(array, ".write", "this writes outside the shape that another stage gives it", error);
  }
  return true;
}

static bool add_kernel(GHashTable *arrays, const Kernel *kernel, int stage, GError **error) {
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    ProgramArray *known = g_hash_table_lookup(arrays, array->name);
    if (known == NULL) {
      known = g_new(ProgramArray, 1);
      *known = (ProgramArray){.first_use = array,
                              .first_stage = stage,
                              .first_writer = NO_STAGE,
                              .last_writer = NO_STAGE,
                              .last_reader = NO_STAGE,
                              .has_one_view = true};
      g_hash_table_insert(arrays, (char *)array->name, known);
    }
    // Within one kernel, reads and writes may differ in their dimensions.
    if (!array->is_relation && (known->first_stage < stage || array == known->first_use) &&
        !add_storage(known, array, error))
      return false;
    add_use(known, kernel, array, stage);
  }
  return true;
}

GHashTable *program_arrays_find(const Program *program, GError **error) {
  g_autoptr(GHashTable) arrays = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  for (int stage = 0; stage < program->stage_count; stage++)
    if (!add_kernel(arrays, &program->stages[stage].scenario->kernel, stage, error) &&
        !program_name_stage(program, stage, error))
      return NULL;
  for (int stage = 0; stage < program->stage_count; stage++) {
    const Kernel *kernel = &program->stages[stage].scenario->kernel;
    for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
      if (!check_writes(g_hash_table_lookup(arrays, array->name), kernel, array, error) &&
          !program_name_stage(program, stage, error))
        return NULL;
  }
  return g_steal_pointer(&arrays);
}

int64_t program_array_elements(const ProgramArray *array) {
  if (array->shaped != NULL) return count_elements(array->shaped->shape, array->shaped->dimensions);
  int64_t elements = 1;
  for (int d = 0; d < array->first_use->dimensions; d++) elements = count_multiply(elements, extent_of(array, d));
  return elements;
}

bool program_array_can_move(const ProgramArray *array) {
  for (int d = 0; d < array->first_use->dimensions && array->has_one_view; d++) {
    const int64_t *low = array->low[DIRECTION_GET], *high = array->high[DIRECTION_GET];
    if ((array->shaped != NULL ? MAX(low[d], 0) : low[d]) < array->low[DIRECTION_PUT][d] ||
        (array->shaped != NULL ? MIN(high[d], array->shaped->shape[d] - 1) : high[d]) > array->high[DIRECTION_PUT][d])
      return false;
  }
  return program_array_is_intermediate(array) && !array->home_is_given;
}

void program_arrays_apply(GHashTable *arrays, Kernel *kernel) {
  for (Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    const ProgramArray *known = g_hash_table_lookup(arrays, array->name);
    if (known->first_stage == known->last_stage || array->route != NULL) continue;
    array->home = known->home;
    if (!known->has_one_view) continue;
    if (known->blocked != NULL) memcpy(array->block, known->blocked->block, sizeof array->block);
    if (known->shaped != NULL) memcpy(array->shape, known->shaped->shape, sizeof array->shape);
    for (int d = 0; d < array->dimensions && known->shaped == NULL; d++) array->extent[d] = extent_of(known, d);
  }
}

bool array_check_keep(const char *name, bool keep, Home home, GError **error) {
  return !keep || home == HOME_MEMORY ||
         error_set(error, ERROR_INPUT, "kernel.arrays.%s: `keep` sends the array off chip, but its `home` is on chip",
                   name);
}
