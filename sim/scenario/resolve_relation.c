#include "scenario/resolve_relation.h"

#include "scenario/kernel.h"
#include "scenario/routes/route.h"
#include "scenario/special_keys.h"

#include <string.h>

#define GROUP "kernel.redistribution."

static const char *const ROUTE_WORDS[DIRECTIONS] = {"gather", "scatter"};

// The part of the key after the group, or NULL.
static const char *field_of(const Key *key) {
  return g_str_has_prefix(key->name, GROUP) ? key->name + strlen(GROUP) : NULL;
}

static bool is_route_key(const Key *key, Direction *direction) {
  *direction = g_str_has_suffix(key->name, ROUTE_WORDS[DIRECTION_GET]) ? DIRECTION_GET : DIRECTION_PUT;
  return key->type == KEY_PATH && g_str_has_prefix(key->name, "kernel.arrays.");
}

static bool is_nest_key(const Key *key) {
  return g_str_has_prefix(key->name, "kernel.arrays.") || key == special_keys()->loops;
}

// Puts an array for the relation's own bytes in front of array `a`, so that they are fetched first.
static void attach(Kernel *kernel, int a, const Route *route) {
  Array *relation = &kernel->arrays[a], *array = relation + 1;
  relation->route = route;
  memmove(array, relation, (size_t)(kernel->array_count++ - a) * sizeof *array);
  g_snprintf(relation->name, sizeof relation->name, "%.55s.%s", array->name, ROUTE_WORDS[array->direction]);
  relation->direction = DIRECTION_GET;
  relation->element = 1;
  relation->is_relation = true;
}

static void make_kernel(Kernel *kernel, const Route *route, int64_t element) {
  kernel->redistribution = route;
  kernel->loops[kernel->loop_count++] = (Loop){.name = "sender", .trips = route_redistribution(route)->processors};
  kernel->loops[kernel->loop_count++] = (Loop){.name = "pair", .trips = route_row_length(route)};
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    kernel->arrays[kernel->array_count++] =
        array_over_loops(direction == DIRECTION_GET ? "source" : "destination", direction, element, kernel->loop_count);
    attach(kernel, kernel->array_count - 1, route);
  }
}

// `texts` owns the text that is put into the request.
static bool read_field(const Setting *setting, RedistributionRequest *request, GPtrArray *texts, int64_t *element,
                       GError **error) {
  const char *field = field_of(setting->key), **text = redistribution_text(request, field);
  if (text != NULL) {
    char *value = setting->key->type == KEY_PATH ? setting_path(setting) : g_strdup(setting->text->str);
    g_ptr_array_add(texts, value);
    *text = value;
    return true;
  }
  if (setting->key->type == KEY_INTEGER)
    return setting_integer(setting, NULL, strcmp(field, "element") == 0 ? element : &request->processors, error);
  request->transpose = setting->choice != 0;
  return true;
}

bool resolve_redistribution(Kernel *kernel, const Section *section, GError **error) {
  RedistributionRequest request = {0};
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  int64_t element = REDISTRIBUTION_ELEMENT;
  const Setting *of_nest = NULL;
  bool is_given = false;
  kernel->redistribution = NULL;
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    if (setting->kind == VALUE_DEFAULT || setting->origin.file == NULL) continue;
    if (of_nest == NULL && is_nest_key(setting->key)) of_nest = setting;
    if (field_of(setting->key) == NULL) continue;
    if (!read_field(setting, &request, texts, &element, error)) return false;
    is_given = true;
  }
  if (!is_given) return true;
  if (of_nest != NULL) return setting_refuse(of_nest, error, "kernel.redistribution makes its own loops and arrays");
  const char *digest = request.pairs != NULL ? file_digests_get(section->files, request.pairs) : "";
  const Route *route = route_of_redistribution(&request, digest, GROUP, error);
  if (route != NULL) make_kernel(kernel, route, element);
  return route != NULL;
}

static int find_array(const Kernel *kernel, const char *name, Direction direction) {
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == direction && strcmp(kernel->arrays[a].name, name) == 0) return a;
  return -1;
}

bool resolve_routes(Kernel *kernel, const Section *section, GError **error) {
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    Direction direction;
    if (setting->kind != VALUE_PLAIN || !is_route_key(setting->key, &direction)) continue;
    const int a = find_array(kernel, setting->name, direction);
    if (a < 0)
      return setting_refuse(setting, error, "the kernel %s no array '%s'",
                            direction == DIRECTION_GET ? "reads" : "writes", setting->name);
    if (kernel_is_bounded(kernel) || kernel->reference_indices > 0)
      return setting_refuse(setting, error, "needs a kernel with constant loop bounds and one reference to each array");
    if (kernel->array_count == MAX_ARRAYS)
      return setting_refuse(setting, error, "more than %d arrays, where a relation counts as one", MAX_ARRAYS);
    g_autofree char *path = setting_path(setting);
    const Route *route = route_of_file(path, file_digests_get(section->files, path), direction == DIRECTION_GET, error);
    if (route == NULL) return setting_prefix_error(setting, error);
    attach(kernel, a, route);
  }
  return true;
}

// A path is written in full, since the scenario may be saved in another folder.
static json_t *text_json(const Key *key, const char *text) {
  if (text == NULL) return NULL;
  g_autofree char *full = key->type == KEY_PATH ? g_canonicalize_filename(text, NULL) : g_strdup(text);
  g_autofree char *valid = g_utf8_make_valid(full, -1);
  return json_string(valid);
}

static json_t *field_json(const Kernel *kernel, const Key *key) {
  RedistributionRequest request = *route_request(kernel->redistribution);
  const char *field = field_of(key), **text = redistribution_text(&request, field);
  if (text != NULL) return text_json(key, *text);
  if (key->type == KEY_CHOICE) return json_string(key->choices[request.transpose]);
  if (strcmp(field, "element") == 0) return json_integer(kernel->arrays[kernel->array_count - 1].element);
  return json_integer(route_redistribution(kernel->redistribution)->processors);
}

bool relation_value_json(const Kernel *kernel, const Key *key, const char *name, json_t **value) {
  Direction direction;
  *value = NULL;
  if (field_of(key) != NULL) {
    if (kernel->redistribution != NULL) *value = field_json(kernel, key);
    return true;
  }
  if (!is_nest_key(key)) return false;
  const int read = find_array(kernel, name, DIRECTION_GET);
  if (kernel->redistribution != NULL || (read >= 0 && kernel->arrays[read].is_relation)) return true;
  if (!is_route_key(key, &direction)) return false;
  const int a = find_array(kernel, name, direction);
  if (a >= 0 && kernel->arrays[a].route != NULL) *value = text_json(key, route_request(kernel->arrays[a].route)->pairs);
  return true;
}
