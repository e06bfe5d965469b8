#include "settings/config.h"

#include "base/file_use.h"
#include "settings/config_merge.h"
#include "settings/config_private.h"

#include <string.h>

static void slot_clear(void *data) {
  Slot *slot = data;
  g_free(slot->key);
  g_string_free(slot->value, TRUE);
  g_ptr_array_unref(slot->layer);
}

static void divide_into_sections(Config *config) {
  const KeyTable *keys = config->kind->keys;
  for (const Key *first = keys->keys, *end = first; first < keys->keys + keys->count; first = end) {
    g_autofree char *name = g_strndup(first->name, strcspn(first->name, "."));
    while (end < keys->keys + keys->count && key_is_within(end->name, name)) end++;
    g_assert(config->section_count < MAX_SECTIONS);
    config->preset_caches[config->section_count] = preset_cache_new(keys, name);
    config->scoped |= (unsigned)key_section_is_scoped(keys, config->section_count) << config->section_count;
    config->sections[config->section_count++] =
        (Section){.first = first, .end = end, .settings = g_ptr_array_new(), .files = config->files};
  }
}

Config *config_new(const DocumentKind *kind) {
  Config *config = g_new(Config, 1);
  *config = (Config){
      .kind = kind,
      .defaults = layer_of_defaults(kind->keys),
      .file_layer = layer_new(),
      .set_layer = layer_new(),
      .axes = g_array_new(FALSE, FALSE, sizeof(ConfigAxis)),
      .axis_texts = g_string_chunk_new(256),
      .slots = g_array_new(FALSE, FALSE, sizeof(Slot)),
      .point = g_ptr_array_new(),
      .unmerged = ~0U,
      .sections = g_new(Section, MAX_SECTIONS),
      .files = file_digests_new(),
      .document = g_malloc0(kind->size),
  };
  g_array_set_clear_func(config->slots, slot_clear);
  divide_into_sections(config);
  return config;
}

void config_free(Config *config) {
  if (config == NULL) return;
  for (int s = 0; s < config_all_sections(config); s++) g_ptr_array_unref(config->sections[s].settings);
  for (int s = 0; s < config->section_count; s++) preset_cache_free(config->preset_caches[s]);
  g_free(config->sections);
  g_free(config->file);
  g_ptr_array_unref(config->defaults);
  g_ptr_array_unref(config->file_layer);
  g_ptr_array_unref(config->set_layer);
  g_array_unref(config->axes);
  g_string_chunk_free(config->axis_texts);
  g_array_unref(config->slots);
  g_ptr_array_unref(config->point);
  file_digests_free(config->files);
  if (config->kind->clear != NULL) config->kind->clear(config->document);
  g_free(config->document);
  g_free(config);
}

const KeyTable *config_keys(const Config *config) { return config->kind->keys; }

static bool load(Config *config, const char *name, const Node *root, GError **error) {
  g_assert(config->file == NULL);
  config->file = g_strdup(name);
  config->unmerged = ~0U;
  if (root->kind == NODE_EMPTY) return error_set(error, ERROR_INPUT, "%s: the file is empty", name);
  if (root->kind != NODE_MAP) {
    const char *first = config->kind->keys->keys[0].name;
    return error_set(error, ERROR_INPUT, "%s:%d: not a %s, which is YAML with sections such as '%.*s:'", name,
                     root->line, config->kind->name, (int)strcspn(first, "."), first);
  }
  for (int c = 0; c < node_count(root); c++) {
    const Node *entry = node_child(root, c);
    const bool added = key_is_within(entry->key, "sweep")
                           ? config_add_axes(config, entry->key, entry, error)
                           : layer_add(config->file_layer, config->kind->keys, entry->key, entry, config->file, error);
    if (!added) return false;
  }
  return true;
}

bool config_load_file(Config *config, const char *path, GError **error) {
  g_autofree char *role = g_strconcat("the ", config->kind->name, NULL);
  if (!file_use_input(path, role, error)) return false;
  g_autoptr(Node) root = node_parse_file(path, error);
  return root != NULL && load(config, path, root, error);
}

bool config_load_text(Config *config, const char *name, const char *text, GError **error) {
  g_autoptr(Node) root = node_parse_text(name, text, error);
  return root != NULL && load(config, name, root, error);
}

static bool check_slot_key(const Config *config, const char *key, GError **error) {
  KeyMatch match;
  if (!key_is_group(config->kind->keys, key) && !key_find(config->kind->keys, key, &match, error)) return false;
  if (config->slots->len == MAX_SETTINGS)
    return error_set(error, ERROR_INPUT, "%s: more than %d keys", key, MAX_SETTINGS);
  for (guint s = 0; s < config->slots->len; s++) {
    const char *other = g_array_index(config->slots, Slot, s).key;
    if (strcmp(key, other) == 0) return error_set(error, ERROR_INPUT, "%s: repeated key", key);
    if (key_is_within(key, other) || key_is_within(other, key))
      return error_set(error, ERROR_INPUT, "%s: overlaps %s", key, other);
  }
  return true;
}

int config_add_slot(Config *config, const char *key, Origin origin, GError **error) {
  if (!check_slot_key(config, key, error)) {
    origin_prefix(origin, error);
    return -1;
  }
  const Slot slot = {
      .key = g_strdup(key),
      .sections = key_sections(config->kind->keys, key),
      .is_group = key_is_group(config->kind->keys, key),
      .value = g_string_new(NULL),
      .layer = layer_new(),
  };
  g_array_append_val(config->slots, slot);
  g_ptr_array_add(config->point, slot.layer);
  return (int)config->slots->len - 1;
}

static void empty_slot(Config *config, Slot *slot) {
  if (slot->layer->len > 0) config->unmerged |= slot->sections;
  g_ptr_array_set_size(slot->layer, 0);
  slot->is_filled = false;
}

static bool parse_into_slot(Config *config, Slot *slot, const char *value, Origin origin, GError **error) {
  if (slot->is_filled && !slot->is_group && !node_needs_parsing(value)) {
    // The merged section points at this setting already.
    Setting *setting = layer_at(slot->layer, 0);
    setting->origin = origin;
    if (!setting_parse_text(setting, value, error))
      return setting_prefix_scope(setting, error) || origin_prefix(origin, error);
    if (setting->key->type != KEY_PRESET && setting->kind != VALUE_REQUIRED) return true;
  } else {
    empty_slot(config, slot);
    if (!layer_add_text(slot->layer, config->kind->keys, slot->key, value, origin, error)) return false;
  }
  config->unmerged |= slot->sections;
  for (guint s = 0; s < slot->layer->len; s++) {
    const Setting *naming = layer_at(slot->layer, s);
    if (naming->key->type == KEY_PRESET && naming->kind == VALUE_PLAIN &&
        !preset_cache_get(config->preset_caches[key_section(config->kind->keys, naming->key->name)], naming, error))
      return false;
  }
  return true;
}

bool config_fill_slot(Config *config, int index, const char *value, Origin origin, GError **error) {
  Slot *slot = &g_array_index(config->slots, Slot, index);
  if (value != NULL && slot->is_filled && strcmp(value, slot->value->str) == 0) {
    for (guint s = 0; s < slot->layer->len; s++) layer_at(slot->layer, s)->origin = origin;
    return true;
  }
  if (value == NULL || !parse_into_slot(config, slot, value, origin, error)) {
    empty_slot(config, slot);
    return value == NULL;
  }
  g_string_assign(slot->value, value);
  slot->is_filled = true;
  config->changed |= slot->sections;
  return true;
}

bool config_drop(Config *config, const char *key) {
  const int section = key_section(config->kind->keys, key);
  g_assert(section >= 0);
  bool was_there = false;
  // A whole section takes the naming of its preset with it, and the preset stays whole in case it is named again.
  if (strchr(key, '.') != NULL && config_merge(config, section, NULL))
    for (const Preset *preset = config->sections[section].preset; preset != NULL; preset = preset->base)
      was_there |= layer_remove(preset->layer, key);
  was_there |= layer_remove(config->file_layer, key);
  was_there |= layer_remove(config->set_layer, key);
  config->unmerged |= 1U << section;
  return was_there;
}

void config_digest(const Config *config, GChecksum *checksum) {
  layer_digest(config->file_layer, config->files, checksum);
  layer_digest(config->set_layer, config->files, checksum);
  for (int s = 0; s < config->section_count; s++)
    preset_cache_digest(config->preset_caches[s], config->files, checksum);
  file_digests_add_all(config->files, checksum);
}

static bool merge_sections(Config *config, GError **error) {
  if ((config->unmerged & config->scoped) != 0 && config_list_scopes(config)) config->unmerged |= config->scoped;
  for (int s = 0; s < config_all_sections(config); s++) {
    const Section *section = &config->sections[s];
    if (!(config->unmerged & (*section->scope != '\0' ? config->scoped : ~0U) & 1U << s % config->section_count))
      continue;
    if (!config_merge(config, s, error)) return false;
    if (section_check_required(section, error)) continue;
    if (*section->scope != '\0') g_prefix_error(error, "%s.%s.", config->kind->keys->scopes, section->scope);
    config_locate_error(config, error);
    return false;
  }
  config->changed |= config->unmerged;
  config->unmerged = 0;
  return true;
}

const void *config_resolve_point(Config *config, GError **error) {
  if (config->unmerged != 0 && !merge_sections(config, error)) return NULL;
  if (config->changed != 0 &&
      !config->kind->resolve(config->document, config->sections, config->scope_count, config->changed, error)) {
    if (error != NULL && (*error)->code != ERROR_INFEASIBLE) config_locate_error(config, error);
    return NULL;
  }
  config->changed = 0;
  return config->document;
}

const void *config_resolve(Config *config, GError **error) {
  const void *document = config_resolve_point(config, error);
  if (document == NULL && error != NULL && (*error)->code == ERROR_INFEASIBLE) config_locate_error(config, error);
  return document;
}
