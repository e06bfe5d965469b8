#include "scenario/resolve_storage.h"

#include "base/count.h"
#include "scenario/program_arrays.h"
#include "scenario/special_keys.h"

#include <inttypes.h>
#include <string.h>

static bool read_sizes(const Nest *nest, const Setting *setting, const Array *array, int64_t *sizes, GError **error) {
  if ((int)setting->items->len != array->dimensions)
    return setting_refuse(setting, error, "needs a size for each of the array's %d dimensions, and has %u",
                          array->dimensions, setting->items->len);
  int64_t bytes = array->element;
  for (int d = 0; d < array->dimensions; d++) {
    const char *text = setting->items->pdata[d];
    if (!params_evaluate_whole(nest->params, text, &sizes[d], error)) return setting_prefix_error(setting, error);
    if (sizes[d] < 1 || sizes[d] >= MOST_INDEX)
      return setting_refuse(setting, error, "'%.60s' must be from 1 to 2^62", text);
    bytes = count_multiply(bytes, sizes[d]);
  }
  return bytes != COUNT_OVERFLOW || setting_refuse(setting, error, "the array's bytes overflow 64 bits");
}

static bool check_writes(const Kernel *kernel, const Setting *setting, const Array *array, GError **error) {
  const Index *indices;
  for (int r = 0; array->direction == DIRECTION_PUT && (indices = array_reference(kernel, array, r)) != NULL; r++)
    for (int d = 0; d < array->dimensions; d++) {
      const Index above_start = {.high = indices[d].low};
      const Index below_end = {.low = indices[d].high, .high.constant = array->shape[d] - 1};
      if (!kernel_keeps_order(kernel, &above_start) || !kernel_keeps_order(kernel, &below_end))
        return setting_refuse(setting, error,
                              "the kernel writes outside 0..%" PRId64 " in dimension %d; only reads may touch padding",
                              array->shape[d] - 1, d + 1);
    }
  return true;
}

static bool apply(const Nest *nest, const Setting *setting, Array *array, GError **error) {
  const SpecialKeys *keys = special_keys();
  if (setting->key == keys->type) {
    array->type = (uint8_t)setting->choice;
    return true;
  }
  if (setting->key == keys->keep) {
    array->keep = setting->choice != 0;
    return array_check_keep(array->name, array->keep, array->home, error);
  }
  array->home_is_given |= setting->key == keys->home;
  if (setting->key == keys->home && setting->choice == HOME_MEMORY) return true;
  if (array->route != NULL) return setting_refuse(setting, error, "does not apply to a gathered or scattered array");
  if (setting->key == keys->local_element) return setting_integer(setting, nest->params, &array->local_element, error);
  if (setting->key == keys->block) return read_sizes(nest, setting, array, array->block, error);
  if (setting->key == keys->shape)
    return read_sizes(nest, setting, array, array->shape, error) && check_writes(nest->kernel, setting, array, error);
  array->home = (Home)setting->choice;
  return array_check_keep(array->name, array->keep, array->home, error);
}

static bool apply_to_scratch(const Nest *nest, const Setting *setting, Array *array, GError **error) {
  const SpecialKeys *keys = special_keys();
  if (setting->key == keys->local_element) return apply(nest, setting, array, error);
  return (setting->key == keys->home && setting->choice == HOME_SCRATCHPAD) ||
         setting_refuse(setting, error, "does not apply to a scratch array, which is only a step's buffer");
}

bool resolve_storage(Nest *nest, const Section *section, GError **error) {
  Kernel *kernel = nest->kernel;
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    if (!key_is_of_storage(setting->key) || setting->kind == VALUE_DEFAULT) continue;
    for (Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
      if (strcmp(array->name, setting->name) == 0 && !apply(nest, setting, array, error)) return false;
    for (Array *array = kernel->scratch; array < kernel->scratch + kernel->scratch_count; array++)
      if (strcmp(array->name, setting->name) == 0 && !apply_to_scratch(nest, setting, array, error)) return false;
  }
  return true;
}
