#include "settings/section.h"

#include "settings/expression.h"

#include <string.h>

static bool is_broad(const Setting *setting) {
  return setting->key->second_field != 0 || (setting->name[0] == EVERY_NAME[0] && setting->name[1] == '\0');
}

static bool overrides(const Setting *broad, const Setting *other) {
  return other->key == broad->key ||
         (!(other->key->flags & KEY_DERIVED) && key_sets_field(broad->key, other->key->field));
}

static bool may_override(const Setting *setting, const Setting *other, const char *scope) {
  return scope != NULL || strcmp(setting->scope, other->scope) == 0;
}

static void override_broad(Section *section, Setting *setting, const char *scope) {
  for (guint s = section->settings->len; s-- > 0;)
    if (overrides(setting, section_at(section, s)) && may_override(setting, section_at(section, s), scope))
      g_ptr_array_remove_index(section->settings, s);
  g_ptr_array_insert(section->settings, 0, setting);
}

static void override_narrow(Section *section, Setting *setting, const char *scope) {
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *other = section_at(section, s);
    if (other->key != setting->key || strcmp(other->name, setting->name) != 0 || !may_override(setting, other, scope))
      continue;
    section->settings->pdata[s] = setting;
    return;
  }
  g_ptr_array_add(section->settings, setting);
}

static void override_all(Section *section, const SettingLayer *const *layers, int count, const char *scope,
                         bool broad) {
  for (int l = 0; l < count; l++) {
    for (guint s = 0; s < layers[l]->len; s++) {
      Setting *setting = layer_at(layers[l], s);
      if (setting->key >= section->first && setting->key < section->end && is_broad(setting) == broad &&
          (scope == NULL || strcmp(setting->scope, scope) == 0))
        (broad ? override_broad : override_narrow)(section, setting, scope);
    }
  }
}

void section_apply_layers(Section *section, const SettingLayer *const *layers, int count, const char *scope) {
  override_all(section, layers, count, scope, true);
  override_all(section, layers, count, scope, false);
}

static bool is_field_set(const Section *section, size_t field) {
  for (guint s = 0; s < section->settings->len; s++)
    if (key_sets_field(section_at(section, s)->key, field)) return true;
  return false;
}

bool section_check_required(const Section *section, GError **error) {
  for (guint s = 0; s < section->settings->len; s++)
    if (section_at(section, s)->kind == VALUE_REQUIRED)
      return setting_refuse(section_at(section, s), error, "is required");
  for (const Key *key = section->first; key < section->end; key++) {
    if ((key->flags & (KEY_REQUIRED | KEY_DERIVED)) != KEY_REQUIRED) continue;
    if (!is_field_set(section, key->field) || (key->second_field != 0 && !is_field_set(section, key->second_field)))
      return error_set(error, ERROR_INPUT, "%s: is required", key->name);
  }
  return true;
}

static bool is_mentioned(const Section *section, const char *name) {
  for (guint s = 0; s < section->settings->len; s++)
    if (expression_names(section_at(section, s)->text->str, name)) return true;
  return false;
}

bool section_check_case(const Section *section, const Key *key, GError **error) {
  for (guint s = 0; s < section->settings->len; s++) {
    const Setting *setting = section_at(section, s);
    for (guint e = 0; setting->key == key && e < s; e++) {
      const Setting *earlier = section_at(section, e);
      if (earlier->key != key || earlier->origin.file == setting->origin.file ||
          g_ascii_strcasecmp(earlier->name, setting->name) != 0 || is_mentioned(section, setting->name))
        continue;
      g_autofree char *meant = key_spell(key, earlier->name);
      return setting_refuse(setting, error, "nothing uses this name; did you mean %s?", meant);
    }
  }
  return true;
}
