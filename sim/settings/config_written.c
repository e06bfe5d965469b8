#include "settings/config_written.h"

#include "settings/config_private.h"
#include "settings/expression.h"

#include <string.h>

static bool is_named(const Config *config, const char *name) {
  for (const Section *section = config->sections; section < config->sections + config_all_sections(config); section++)
    for (guint s = 0; s < section->settings->len; s++) {
      const Setting *setting = section_at(section, s);
      const bool has_expression = setting->key->type == KEY_INDICES || setting->key->type == KEY_SIZES ||
                                  (setting->key->flags & KEY_EXPRESSION);
      if (has_expression && expression_names(setting->text->str, name)) return true;
      // Emitted code checks a scalar against the param of its name.
      if (g_str_has_suffix(setting->key->name, ".scalars.NAME") && strcmp(setting->name, name) == 0) return true;
    }
  return false;
}

static bool is_set_by_another(const Section *section, const Setting *setting, size_t field) {
  for (guint s = 0; s < section->settings->len; s++)
    if (section_at(section, s) != setting && key_sets_field(section_at(section, s)->key, field)) return true;
  return false;
}

static bool find_layer(const Config *config, int section, const Setting *setting, Written *where) {
  *where = WRITTEN_FOR_POINT;
  for (guint slot = 0; slot < config->point->len; slot++)
    if (g_ptr_array_find(config->point->pdata[slot], setting, NULL)) return true;
  *where = WRITTEN_DIRECTLY;
  if (g_ptr_array_find(config->set_layer, setting, NULL) || g_ptr_array_find(config->file_layer, setting, NULL))
    return true;
  *where = WRITTEN_IN_PRESET;
  for (const Preset *preset = config->sections[section].preset; preset != NULL; preset = preset->base)
    if (!preset->is_builtin && g_ptr_array_find(preset->layer, setting, NULL)) return true;
  return false;
}

GArray *config_written(const Config *config) {
  GArray *all = g_array_new(FALSE, FALSE, sizeof(WrittenSetting));
  for (int number = 0; number < config_all_sections(config); number++) {
    const Section *section = &config->sections[number];
    for (guint s = 0; s < section->settings->len; s++) {
      WrittenSetting written = {.setting = section_at(section, s), .scope = section->scope};
      const Key *key = written.setting->key;
      if (!find_layer(config, number, written.setting, &written.where)) continue;
      written.is_unused_param = g_str_has_suffix(key->name, "params.NAME") && !is_named(config, written.setting->name);
      written.is_replaced = key->second_field != 0 && is_set_by_another(section, written.setting, key->field) &&
                            is_set_by_another(section, written.setting, key->second_field);
      g_array_append_val(all, written);
    }
  }
  return all;
}
