#include "settings/config_locate.h"

#include "settings/config_merge.h"
#include "settings/config_private.h"

#include <string.h>

// Built-in presets are skipped, since a user cannot look up their lines.
static const Setting *find_written(const Config *config, int section, const char *dotted) {
  const Setting *setting = NULL;
  for (guint s = 0; setting == NULL && s < config->point->len; s++)
    setting = layer_find(config->point->pdata[s], dotted);
  if (setting == NULL) setting = layer_find(config->set_layer, dotted);
  if (setting == NULL) setting = layer_find(config->file_layer, dotted);
  char scope[MAX_KEY_NAME];
  const char *rest = key_split_scope(config->kind->keys, dotted, scope);
  const Section *merged = config_find_section(config, scope, section);
  for (const Preset *preset = merged != NULL ? merged->preset : NULL; setting == NULL && preset != NULL;
       preset = preset->base)
    if (!preset->is_builtin) setting = layer_find(preset->layer, rest);
  return setting;
}

// For a key that the user has not written: the nearest group that the file has, or else the line that names the preset.
static const Setting *find_nearby(const Config *config, int section, char *dotted) {
  for (char *dot = strrchr(dotted, '.'); dot != NULL; dot = strrchr(dotted, '.')) {
    *dot = '\0';
    g_autofree char *preset = g_strconcat(dotted, ".preset", NULL);
    const Setting *setting = strchr(dotted, '.') ? NULL : find_written(config, section, preset);
    if (setting == NULL) setting = layer_find(config->file_layer, dotted);
    if (setting != NULL) return setting;
  }
  return NULL;
}

static Origin locate(const Config *config, const char *message) {
  const char *end = strstr(message, ": ");
  g_autofree char *dotted = g_strndup(message, end ? (size_t)(end - message) : 0);
  const int section = key_section(config->kind->keys, dotted);
  const Setting *setting = section < 0 ? NULL : find_written(config, section, dotted);
  if (setting == NULL && section >= 0) setting = find_nearby(config, section, dotted);
  return setting ? setting->origin : (Origin){config->file, 0};
}

void config_locate_error(const Config *config, GError **error) {
  if (error == NULL || *error == NULL) return;
  const Origin origin = locate(config, (*error)->message);
  origin_prefix(origin, error);
  // Among several files, an option's name alone would not say which one failed.
  if (origin.line == 0 && origin.file != config->file) origin_prefix((Origin){config->file, 0}, error);
}
