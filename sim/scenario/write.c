// Builds the scenario as JSON, in the key table's order. Its other forms are written from that.
#include "scenario/write.h"

#include "scenario/choices.h"
#include "scenario/kernel.h"
#include "scenario/resolve_relation.h"
#include "scenario/special_keys.h"
#include "settings/yaml_write.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const void *field_of(const Scenario *scenario, size_t offset) { return (const char *)scenario + offset; }

static json_t *real_json(double value) {
  if (isnan(value)) return json_string("unknown");
  return value == rint(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *curve_json(const Curve *curve) {
  if (curve->count <= 1) return real_json(curve->points[0].value);
  json_t *table = json_object();
  for (int p = 0; p < curve->count; p++) {
    g_autofree char *at = g_strdup_printf("%" PRId64, curve->points[p].at);
    json_object_set_new(table, at, real_json(curve->points[p].value));
  }
  return table;
}

// NULL for a zero that means `none`.
static json_t *field_json(const Scenario *scenario, const Key *key, size_t offset) {
  const void *field = field_of(scenario, offset);
  const bool may_be_none = g_strcmp0(key->fallback, "none") == 0;
  switch (key->type) {
  case KEY_INTEGER:
    return may_be_none && *(const int64_t *)field == 0 ? NULL : json_integer(*(const int64_t *)field);
  case KEY_REAL:
    return may_be_none && *(const double *)field == 0 ? NULL : real_json(*(const double *)field);
  case KEY_TABLE:
    return curve_json(field);
  default:
    return json_string(key->choices[*(const int *)field]);
  }
}

static json_t *index_json(const Kernel *kernel, const Index *index, bool is_range) {
  g_autoptr(GString) text = g_string_new(NULL);
  affine_append(text, kernel, &index->low);
  if (is_range) affine_append(g_string_append(text, ".."), kernel, &index->high);
  return json_string(text->str);
}

static json_t *indices_json(const Kernel *kernel, const Index *indices, int dimensions) {
  json_t *list = json_array();
  for (const Index *index = indices; index < indices + dimensions; index++)
    json_array_append_new(list, index_json(kernel, index, memcmp(&index->low, &index->high, sizeof(Affine)) != 0));
  return list;
}

static json_t *references_json(const Kernel *kernel, const Array *array) {
  if (array->reference_count == 0) return indices_json(kernel, array->index, array->dimensions);
  json_t *list = json_array();
  for (int r = 0; r < array->reference_count; r++)
    json_array_append_new(list, indices_json(kernel, array_reference(kernel, array, r), array->dimensions));
  return list;
}

static json_t *trips_json(const Kernel *kernel, const Loop *loop) {
  return loop->bounded ? index_json(kernel, &loop->bounds, true) : json_integer(loop->trips);
}

// As the loops run. Unless partial sums spill, reduction loops are innermost, wherever the order has them, and a time
// loop around the nest stays outermost.
static json_t *order_json(const Scenario *scenario) {
  const Kernel *kernel = &scenario->kernel;
  const bool spills = scenario->schedule.partial_sums == PARTIAL_SUMS_SPILL;
  json_t *list = json_array();
  int outer = 0;
  for (; !spills && kernel->has_sequential_loops && outer < kernel->loop_count && kernel_reduces(kernel, outer);
       outer++)
    json_array_append_new(list, json_string(kernel->loops[outer].name));
  for (const int *loop = scenario->schedule.order; loop < scenario->schedule.order + kernel->loop_count; loop++)
    if (spills || !kernel_reduces(kernel, *loop)) json_array_append_new(list, json_string(kernel->loops[*loop].name));
  for (int loop = outer; loop < kernel->loop_count; loop++)
    if (!spills && kernel_reduces(kernel, loop)) json_array_append_new(list, json_string(kernel->loops[loop].name));
  return list;
}

static json_t *optional_json(int64_t count) { return count != 0 ? json_integer(count) : NULL; }

static json_t *sizes_json(const int64_t *sizes, int dimensions) {
  if (sizes[0] == 0) return NULL;
  json_t *list = json_array();
  for (int d = 0; d < dimensions; d++) json_array_append_new(list, json_integer(sizes[d]));
  return list;
}

static json_t *per_step_json(const Kernel *kernel) {
  // Params are written as numbers. Exact arithmetic, which reads those, would refuse 16^0.5.
  Formula folded = kernel->compute_per_step;
  formula_fold_constants(&folded);
  if (folded.count == 0) return NULL;
  if (folded.count == 1 && folded.items->operation == FORMULA_NUMBER) return real_json(folded.items->number);
  const char *names[MAX_LOOPS];
  for (int l = 0; l < kernel->loop_count; l++) names[l] = kernel->loops[l].name;
  g_autofree char *text = formula_text(&folded, names);
  return json_string(text);
}

static json_t *storage_json(const Array *array, const Key *key) {
  const SpecialKeys *keys = special_keys();
  if (key == keys->element) return json_integer(array->element);
  if (key == keys->local_element) return optional_json(array->local_element);
  if (key == keys->shape) return sizes_json(array->shape, array->dimensions);
  if (key == keys->block) return sizes_json(array->block, array->dimensions);
  if (key == keys->type) return array->type > 0 ? json_string(key->choices[array->type]) : NULL;
  if (key == keys->keep) return array->keep ? json_string("true") : NULL;
  return key == keys->home && (array->home_is_given || array->home != HOME_MEMORY)
             ? json_string(key->choices[array->home])
             : NULL;
}

static json_t *loop_json(const Scenario *scenario, const Key *key, int loop) {
  const SpecialKeys *keys = special_keys();
  if (key == keys->loops) return trips_json(&scenario->kernel, &scenario->kernel.loops[loop]);
  if (key == keys->tile) return json_integer(scenario->schedule.tile[loop]);
  if (key == keys->multiple) return optional_json(scenario->kernel.loops[loop].multiple);
  if (key == keys->grid) return optional_json(scenario->schedule.grid[loop]);
  return key == keys->middle_tile && scenario->schedule.uses_middle ? json_integer(scenario->schedule.middle_tile[loop])
                                                                    : NULL;
}

static json_t *array_json(const Scenario *scenario, const Key *key, int index) {
  const SpecialKeys *keys = special_keys();
  const Array *array = &scenario->kernel.arrays[index];
  if (key == (array->direction == DIRECTION_GET ? keys->read : keys->write))
    return references_json(&scenario->kernel, array);
  return key == keys->array_buffers ? optional_json(scenario->schedule.array_buffers[index]) : storage_json(array, key);
}

// A param is kept only where the emitted code must check it.
static json_t *scalar_json(const Kernel *kernel, const Key *key, const char *name) {
  for (const Scalar *scalar = kernel->scalars; scalar < kernel->scalars + kernel->scalar_count; scalar++)
    if (strcmp(scalar->name, name) == 0)
      return key == special_keys()->scalars ? json_string(key->choices[scalar->type])
             : scalar->is_size              ? json_integer(scalar->size)
                                            : NULL;
  return NULL;
}

// The value of a key under one name, or NULL if there is none.
static json_t *value_json(const Scenario *scenario, const Key *key, const char *name) {
  if (!(key->flags & KEY_DERIVED)) return field_json(scenario, key, key->field);
  json_t *of_relation = NULL;
  if (relation_value_json(&scenario->kernel, key, name, &of_relation)) return of_relation;
  if (key == special_keys()->cores) return json_integer(scenario->schedule.cores);
  if (key == special_keys()->order) return order_json(scenario);
  const Kernel *kernel = &scenario->kernel;
  if (key == special_keys()->compute_per_step) return per_step_json(kernel);
  if (key == special_keys()->statement) return kernel->statement != NULL ? json_string(kernel->statement) : NULL;
  if (key == special_keys()->scalars || key == special_keys()->params) return scalar_json(kernel, key, name);
  for (const Array *array = kernel->scratch; array < kernel->scratch + kernel->scratch_count; array++)
    if (strcmp(array->name, name) == 0 && g_str_has_prefix(key->name, "kernel.arrays."))
      return key == special_keys()->scratch ? references_json(kernel, array) : storage_json(array, key);
  const int loop = kernel_find_loop(&scenario->kernel, name);
  json_t *value = loop >= 0 ? loop_json(scenario, key, loop) : NULL;
  for (int a = 0; value == NULL && a < scenario->kernel.array_count; a++)
    if (strcmp(scenario->kernel.arrays[a].name, name) == 0) value = array_json(scenario, key, a);
  return value;
}

// The names that the key's placeholder takes in this scenario; just "" if it has none.
static GPtrArray *names_for(const Scenario *scenario, const Key *key) {
  const Kernel *kernel = &scenario->kernel;
  const char *placeholder = key_placeholder(key);
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  if (placeholder == NULL)
    g_ptr_array_add(names, g_strdup(""));
  else if (key == special_keys()->scalars || key == special_keys()->params)
    for (int s = 0; s < kernel->scalar_count; s++) g_ptr_array_add(names, g_strdup(kernel->scalars[s].name));
  else if (g_str_has_prefix(placeholder, "LOOP"))
    for (int l = 0; l < kernel->loop_count; l++) g_ptr_array_add(names, g_strdup(kernel->loops[l].name));
  else
    for (int a = 0; a < kernel->array_count + kernel->scratch_count; a++) {
      if (a < kernel->array_count && kernel->arrays[a].is_relation) continue;
      const char *name =
          a < kernel->array_count ? kernel->arrays[a].name : kernel->scratch[a - kernel->array_count].name;
      if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) g_ptr_array_add(names, g_strdup(name));
    }
  return names;
}

// The number that choices_flag takes, or -1 if the tuner cannot give the key a value under that name.
static int choice_number(const Kernel *kernel, const Key *key, const char *name) {
  if (!(key->flags & KEY_AUTO) || key == special_keys()->mode) return -1;
  if (key != special_keys()->array_buffers) return key_placeholder(key) != NULL ? kernel_find_loop(kernel, name) : 0;
  int a = kernel->array_count - 1;
  while (a >= 0 && strcmp(kernel->arrays[a].name, name) != 0) a--;
  return a;
}

static bool is_chosen(const Scenario *scenario, Choices choices, const Key *key, const char *name) {
  const int number = choice_number(&scenario->kernel, key, name);
  return number >= 0 && *choices_flag(&choices, key, number);
}

static json_t *value_or_none(const Scenario *scenario, const Key *key, const char *name) {
  json_t *value = value_json(scenario, key, name);
  return value == NULL && (key->flags & KEY_NONE) && choice_number(&scenario->kernel, key, name) >= 0
             ? json_string("none")
             : value;
}

// Equal costs of both directions go under their common key, and unequal ones under their own.
static bool is_written(const Scenario *scenario, const Key *key) {
  const Key *common = key_common(&SCENARIO_KEYS, key);
  if (common == NULL) return true;
  json_auto_t *gets = field_json(scenario, common, common->field);
  json_auto_t *puts = field_json(scenario, common, common->second_field);
  return json_equal(gets, puts) == (key == common);
}

static void put(json_t *object, const Key *key, const char *name, json_t *value) {
  g_autofree char *dotted = key_spell(key, name);
  g_auto(GStrv) parts = g_strsplit(dotted, ".", -1);
  char **part = parts;
  for (; part[1] != NULL; part++) {
    if (json_object_get(object, *part) == NULL) json_object_set_new(object, *part, json_object());
    object = json_object_get(object, *part);
  }
  json_object_set_new(object, *part, value);
}

typedef json_t *ValueSource(const Scenario *scenario, const Key *key, const char *name);

static json_t *build(const Scenario *scenario, ValueSource *source) {
  json_t *root = json_object();
  for (const Key *key = SCENARIO_KEYS.keys; key < SCENARIO_KEYS.keys + SCENARIO_KEYS.count; key++) {
    if (!is_written(scenario, key)) continue;
    g_autoptr(GPtrArray) names = names_for(scenario, key);
    for (guint n = 0; n < names->len; n++) {
      json_t *value = source(scenario, key, names->pdata[n]);
      if (value != NULL) put(root, key, names->pdata[n], value);
    }
  }
  return root;
}

json_t *scenario_to_json(const Scenario *scenario) { return build(scenario, value_json); }

// As a user would write it: without defaults, and with the schedule's choices as open as they were.
static json_t *written_value_json(const Scenario *scenario, const Key *key, const char *name) {
  if (is_chosen(scenario, scenario->schedule.omitted, key, name)) return NULL;
  if (is_chosen(scenario, scenario->schedule.automatic, key, name)) return json_string("auto");
  const Schedule *schedule = &scenario->schedule;
  if (key == special_keys()->cores && schedule_has_grid(schedule) &&
      memchr(schedule->automatic.grid, true, sizeof schedule->automatic.grid) == NULL)
    return NULL;
  json_auto_t *value = value_or_none(scenario, key, name);
  if (value == NULL) return NULL;
  const Key *common = key_common(&SCENARIO_KEYS, key);
  g_autofree char *text = yaml_flow_text(value);
  const bool is_default = !(key->flags & KEY_AUTO) && key != special_keys()->home &&
                          g_strcmp0(text, (common ? common : key)->fallback) == 0;
  return is_default ? NULL : json_incref(value);
}

json_t *scenario_to_written_json(const Scenario *scenario) { return build(scenario, written_value_json); }

char *scenario_to_yaml(const Scenario *scenario, const char *section) {
  json_auto_t *root = scenario_to_written_json(scenario);
  if (section == NULL) return yaml_block_text(root);
  json_auto_t *part = json_pack("{sO*}", section, json_object_get(root, section));
  return yaml_block_text(part);
}

char *scenario_value_text(const Scenario *scenario, const char *dotted) {
  KeyMatch match;
  json_auto_t *value =
      key_lookup(&SCENARIO_KEYS, dotted, &match) ? value_or_none(scenario, match.key, match.name) : NULL;
  if (value == NULL) return NULL;
  if (match.key->type != KEY_NAMES) return yaml_flow_text(value);
  GString *names = g_string_new(NULL);
  for (size_t n = 0; n < json_array_size(value); n++)
    g_string_append_printf(names, "%s%s", n ? " " : "", json_string_value(json_array_get(value, n)));
  return g_string_free(names, FALSE);
}

GStrv scenario_choice_keys(const Scenario *scenario, const Choices *choices) {
  GPtrArray *chosen = g_ptr_array_new();
  for (const Key *key = SCENARIO_KEYS.keys; key < SCENARIO_KEYS.keys + SCENARIO_KEYS.count; key++) {
    if (!(key->flags & KEY_AUTO)) continue;
    g_autoptr(GPtrArray) names = names_for(scenario, key);
    for (guint n = 0; n < names->len; n++)
      if (is_chosen(scenario, *choices, key, names->pdata[n])) g_ptr_array_add(chosen, key_spell(key, names->pdata[n]));
  }
  g_ptr_array_add(chosen, NULL);
  return (GStrv)g_ptr_array_free(chosen, FALSE);
}

bool scenario_value_curve(const Scenario *scenario, const char *dotted, Curve *value, GError **error) {
  KeyMatch match;
  if (!key_find(&SCENARIO_KEYS, dotted, &match, error)) return false;
  const Key *key = match.key;
  if (key->type == KEY_TABLE) {
    const Curve *table = field_of(scenario, key->field);
    *value = table->count > 0 ? *table : (Curve){.count = 1, .points = {{1, 0}}}; // a default of 0 is not stored
    return true;
  }
  if (key->type != KEY_REAL && key->type != KEY_INTEGER)
    return error_set(error, ERROR_INPUT, "%s: is not a number", dotted);
  json_auto_t *number = value_json(scenario, key, match.name);
  if (!json_is_number(number) && (key->flags & KEY_DERIVED))
    return error_set(error, ERROR_INPUT, "%s: is no number in this scenario", dotted);
  *value = (Curve){.count = 1, .points = {{1, json_is_string(number) ? NAN : json_number_value(number)}}};
  return true;
}

char *schedule_grid_text(const Scenario *scenario) {
  GString *text = g_string_new(NULL);
  for (int l = 0; l < scenario->kernel.loop_count; l++)
    if (scenario->schedule.grid[l] > 1 || scenario->schedule.cores == 1)
      g_string_append_printf(text, "%s%s=%" PRId64, text->len > 0 ? " " : "", scenario->kernel.loops[l].name,
                             scenario->schedule.grid[l]);
  return g_string_free(text, FALSE);
}
