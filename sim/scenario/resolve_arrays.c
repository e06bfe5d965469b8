#include "scenario/resolve_arrays.h"

#include "base/count.h"
#include "scenario/special_keys.h"
#include "settings/spelling.h"

#include <string.h>

static bool resolve_index(Nest *nest, const char *text, Index *index, GError **error) {
  if (!nest_evaluate(nest, text, index, error)) return false;
  int64_t first, count;
  if (!kernel_span(nest->kernel, index, &first, &count))
    return error_set(error, ERROR_INPUT, "'%.80s' overflows 64 bits", text);
  return kernel_keeps_order(nest->kernel, index) ||
         error_set(error, ERROR_INPUT, "the range '%.80s' can end below its start", text);
}

static bool resolve_references(Nest *nest, const Setting *access, Array *array, GError **error) {
  Kernel *kernel = nest->kernel;
  const bool several = access->lists > 1;
  if (several && (int)access->items->len > MAX_REFERENCE_INDICES - kernel->reference_indices)
    return error_set(
        error, ERROR_INPUT,
        "arrays with several references have more than %d indices in all; a range can stand for neighbours",
        MAX_REFERENCE_INDICES);
  for (int r = 0; r < access->lists; r++) {
    Index one_of_several[MAX_DIMENSIONS], *indices = several ? one_of_several : array->index;
    for (int d = 0; d < array->dimensions; d++)
      if (!resolve_index(nest, access->items->pdata[r * array->dimensions + d], &indices[d], error)) return false;
    if (several) array_add_reference(kernel, array, indices);
  }
  return true;
}

static bool has_countable_bytes(const Kernel *kernel, const Array *array) {
  int64_t bytes = array->element;
  for (int d = 0; d < array->dimensions; d++) {
    int64_t first, count;
    if (!kernel_span(kernel, &array->index[d], &first, &count)) return false;
    bytes = count_multiply(bytes, count);
  }
  return bytes != COUNT_OVERFLOW;
}

static bool add_array(Nest *nest, const Setting *access, int64_t element, GError **error) {
  Kernel *kernel = nest->kernel;
  const int dimensions = (int)access->items->len / access->lists;
  const bool is_scratch = access->key == special_keys()->scratch;
  if (is_scratch && kernel->scratch_count == MAX_SCRATCH_ARRAYS)
    return setting_refuse(access, error, "more than %d scratch arrays", MAX_SCRATCH_ARRAYS);
  if (is_scratch && access->lists > 1) return setting_refuse(access, error, "takes one index list, and not several");
  if (!is_scratch && kernel->array_count == MAX_ARRAYS)
    return setting_refuse(access, error, "more than %d arrays, where one that is read and written counts twice",
                          MAX_ARRAYS);
  if (dimensions > MAX_DIMENSIONS) return setting_refuse(access, error, "more than %d dimensions", MAX_DIMENSIONS);
  Array *array = is_scratch ? &kernel->scratch[kernel->scratch_count++] : &kernel->arrays[kernel->array_count++];
  memcpy(array->name, access->name, sizeof array->name);
  array->direction = access->key == special_keys()->read ? DIRECTION_GET : DIRECTION_PUT;
  array->element = element;
  array->dimensions = dimensions;
  if (!resolve_references(nest, access, array, error)) return setting_prefix_error(access, error);
  return has_countable_bytes(kernel, array) || setting_refuse(access, error, "the array's bytes overflow 64 bits");
}

static const Setting *find(const Section *section, const Key *key, const char *name) {
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    if (setting->key == key && strcmp(setting->name, name) == 0) return setting->kind == VALUE_DEFAULT ? NULL : setting;
  }
  return NULL;
}

static bool has_array(const Kernel *kernel, const char *name) {
  if (kernel_find_array(kernel, name) != NULL) return true;
  for (int a = 0; a < kernel->scratch_count; a++)
    if (strcmp(kernel->scratch[a].name, name) == 0) return true;
  return false;
}

static bool refuse_incomplete(const Kernel *kernel, const char *name, const char *cause, GError **error) {
  Nearest nearest = {.word = name};
  for (int a = 0; a < kernel->array_count; a++)
    nearest_offer_within(&nearest, kernel->arrays[a].name, strlen(name) > 2);
  error_format(error, ERROR_INPUT, "kernel.arrays.%s%s", name, cause);
  nearest_suggest(&nearest, error);
  return false;
}

static bool add_named_array(Nest *nest, const Section *section, const char *name, GError **error) {
  const Kernel *kernel = nest->kernel;
  const SpecialKeys *keys = special_keys();
  const Setting *size = find(section, keys->element, name);
  const Setting *read = find(section, keys->read, name), *write = find(section, keys->write, name);
  const Setting *scratch = find(section, keys->scratch, name);
  if (scratch != NULL && (read != NULL || write != NULL))
    return setting_refuse(scratch, error, "takes the place of `read` and `write`, so the array cannot have those too");
  if (read == NULL && write == NULL && scratch == NULL)
    return refuse_incomplete(kernel, name, ": needs a read or a write index list", error);
  if (size == NULL) return refuse_incomplete(kernel, name, ".element: is required", error);
  int64_t element;
  return setting_integer(size, nest->params, &element, error) &&
         (scratch == NULL || add_array(nest, scratch, element, error)) &&
         (read == NULL || add_array(nest, read, element, error)) &&
         (write == NULL || add_array(nest, write, element, error));
}

bool resolve_arrays(Nest *nest, const Section *section, GError **error) {
  const Kernel *kernel = nest->kernel;
  const SpecialKeys *keys = special_keys();
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    const bool is_of_array = setting->key == keys->element || setting->key == keys->read ||
                             setting->key == keys->write || setting->key == keys->scratch ||
                             key_is_of_storage(setting->key);
    if (is_of_array && !has_array(kernel, setting->name) && !add_named_array(nest, section, setting->name, error))
      return false;
  }
  return kernel->array_count > 0 ||
         error_set(error, ERROR_INPUT,
                   "kernel.arrays: is required, as in {X: {element: 4, read: [i]}}, or else a kernel.preset");
}
