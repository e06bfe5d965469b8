// Finds the key that a CSV column's name means.
#include "settings/config.h"
#include "settings/config_merge.h"
#include "settings/config_private.h"

#include <string.h>

// Adds the user's names that equal `name` but for case, from those settings that could be meant by the key.
static void gather_names(GPtrArray *names, const GPtrArray *settings, const char *name) {
  for (guint s = 0; s < settings->len; s++) {
    Setting *setting = settings->pdata[s];
    if (g_ascii_strcasecmp(setting->name, name) == 0 &&
        !g_ptr_array_find_with_equal_func(names, setting->name, g_str_equal, NULL))
      g_ptr_array_add(names, setting->name);
  }
}

static void gather_builtin_names(Config *config, GPtrArray *names, const char *name) {
  for (const BuiltinPreset *builtin = BUILTIN_PRESETS; builtin->name != NULL; builtin++) {
    const int section = key_section(config->kind->keys, builtin->section);
    if (section < 0) continue;
    g_autoptr(Setting) naming = setting_new(&(KeyMatch){.key = config->sections[section].first}, (Origin){0});
    g_string_assign(naming->text, builtin->name);
    const Preset *preset = preset_cache_get(config->preset_caches[section], naming, NULL);
    if (preset != NULL) gather_names(names, preset->layer, name);
  }
}

// Gives the name in `key` the case that it has in the config, or else in the presets that its rows may name.
static bool respell_name(Config *config, char *key, int start, GError **error) {
  g_autofree char *name = g_strndup(key + start, strcspn(key + start, "."));
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  bool has_names = false;
  config->unmerged = ~0U;
  config_list_scopes(config);
  for (int s = 0; s < config_all_sections(config); s++) {
    if (!config_merge(config, s, NULL)) continue; // reported when the config is resolved
    gather_names(names, config->sections[s].settings, name);
    for (guint i = 0; i < config->sections[s].settings->len; i++)
      has_names |= section_at(&config->sections[s], i)->name[0] != '\0';
  }
  if (!has_names) gather_builtin_names(config, names, name);
  if (names->len == 0 || g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) return true;
  if (names->len > 1)
    return error_set(error, ERROR_INPUT, "%s: could mean %s or %s", key, (char *)names->pdata[0],
                     (char *)names->pdata[1]);
  memcpy(key + start, names->pdata[0], strlen(name));
  return true;
}

static char *without_padding(const char *column) {
  g_auto(GStrv) parts = g_strsplit(column, ".", -1);
  for (char **part = parts; *part != NULL; part++) g_strstrip(*part);
  return g_strjoinv(".", parts);
}

bool config_match_column(Config *config, const char *column, char **key, GError **error) {
  const KeyTable *keys = config->kind->keys;
  *key = NULL;
  g_autofree char *dotted = without_padding(column);
  if (!key_in_section(keys, dotted)) {
    g_autofree char *near = key_near_miss(keys, dotted);
    return near == NULL || error_set(error, ERROR_INPUT, "%.200s: unknown key; did you mean %s?", dotted, near);
  }
  int name_start;
  g_autofree char *spelt = key_respell(keys, dotted, &name_start);
  KeyMatch match;
  if (spelt == NULL) return key_find(keys, dotted, &match, error);
  if (name_start >= 0 && !respell_name(config, spelt, name_start, error)) return false;
  *key = g_steal_pointer(&spelt);
  return true;
}
