// A config's --set layer: single assignments, and several as one transaction.
#include "settings/config.h"
#include "settings/config_private.h"

#include <string.h>

static const char SET_OPTION[] = "--set";

static bool parse_value(const Config *config, SettingLayer *layer, const char *key, const char *value, GError **error) {
  const Origin origin = {SET_OPTION, 0};
  if (value[strspn(value, " \t")] == '\0' && key_is_group(config->kind->keys, key))
    return error_set(error, ERROR_INPUT, "%s: %s: has no value", SET_OPTION, key);
  return layer_add_text(layer, config->kind->keys, key, value, origin, error);
}

bool config_set(Config *config, const char *key, const char *value, GError **error) {
  config->unmerged = ~0U;
  return parse_value(config, config->set_layer, key, value, error);
}

char *config_assigned_key(const char *assignment) {
  return g_strstrip(g_strndup(assignment, strcspn(assignment, "=")));
}

static bool parse_assignment(const Config *config, SettingLayer *layer, const char *assignment, GError **error) {
  const char *sign = strchr(assignment, '=');
  if (sign == NULL)
    return error_set(error, ERROR_INPUT, "%s: '%.200s' is not of the form KEY=VALUE", SET_OPTION, assignment);
  g_autofree char *key = config_assigned_key(assignment);
  return parse_value(config, layer, key, sign + 1, error);
}

bool config_assign(Config *config, const char *assignment, GError **error) {
  config->unmerged = ~0U;
  return parse_assignment(config, config->set_layer, assignment, error);
}

bool config_is_set(const Config *config, const char *key) {
  if (layer_find(config->set_layer, key) != NULL) return true;
  KeyMatch match;
  if (!key_lookup(config->kind->keys, key, &match)) return false;
  g_autofree char *unscoped = key_spell(match.key, EVERY_NAME);
  g_autofree char *every = key_in_scope(config->kind->keys, match.scope, unscoped);
  return layer_find(config->set_layer, every) != NULL;
}

// A new layer with the settings of `upper`, and those of `lower` that they do not override.
static SettingLayer *merge_layers(const KeyTable *keys, SettingLayer *lower, const SettingLayer *upper) {
  g_autoptr(GPtrArray) settings = g_ptr_array_new();
  g_ptr_array_extend(settings, lower, NULL, NULL);
  section_apply_layers(&(Section){.first = keys->keys, .end = keys->keys + keys->count, .settings = settings}, &upper,
                       1, NULL);
  SettingLayer *merged = layer_new();
  for (guint s = 0; s < settings->len; s++) g_ptr_array_add(merged, setting_ref(settings->pdata[s]));
  return merged;
}

bool config_update(Config *config, const char *const *assignments, GError **error) {
  g_autoptr(SettingLayer) changes = layer_new();
  for (; *assignments != NULL; assignments++)
    if (!parse_assignment(config, changes, *assignments, error)) return false;

  g_autoptr(SettingLayer) before = config->set_layer;
  const guint files_before = file_digests_count(config->files);
  guint presets_before[MAX_SECTIONS] = {0};
  for (int s = 0; s < config->section_count; s++) presets_before[s] = preset_cache_count(config->preset_caches[s]);

  config->set_layer = merge_layers(config->kind->keys, before, changes);
  for (guint s = 0; s < changes->len; s++)
    config->unmerged |= 1U << key_section(config->kind->keys, layer_at(changes, s)->key->name);
  if (config_resolve(config, error) != NULL) return true;

  // Files that only the refused values name are forgotten, so that the caller can correct one and try again.
  file_digests_truncate(config->files, files_before);
  for (int s = 0; s < config->section_count; s++) preset_cache_truncate(config->preset_caches[s], presets_before[s]);
  g_ptr_array_unref(config->set_layer);
  config->set_layer = g_steal_pointer(&before);
  config->unmerged = ~0U;
  config_resolve(config, NULL);
  return false;
}
