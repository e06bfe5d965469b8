#include "settings/config_merge.h"

#include <string.h>

static const Setting *find_preset_setting(const Config *config, const Section *section) {
  const Setting *naming = NULL;
  for (guint s = 0; naming == NULL && s < config->point->len; s++)
    naming = preset_named_in(config->point->pdata[s], section->first, section->end, section->scope);
  if (naming == NULL) naming = preset_named_in(config->set_layer, section->first, section->end, section->scope);
  if (naming == NULL) naming = preset_named_in(config->file_layer, section->first, section->end, section->scope);
  return naming;
}

static void apply_layer(Section *section, const SettingLayer *layer, const char *scope) {
  section_apply_layers(section, &layer, 1, scope);
}

static void apply_preset(Section *section, const Preset *preset) {
  if (preset == NULL) return;
  apply_preset(section, preset->base);
  apply_layer(section, preset->layer, "");
}

bool config_merge(Config *config, int index, GError **error) {
  Section *section = &config->sections[index];
  g_ptr_array_set_size(section->settings, 0);
  section->preset = NULL;
  const Setting *naming = find_preset_setting(config, section);
  if (naming != NULL && naming->kind == VALUE_PLAIN) {
    section->preset = preset_cache_get(config->preset_caches[index % config->section_count], naming, error);
    if (section->preset == NULL) return false;
  }
  apply_layer(section, config->defaults, "");
  apply_preset(section, section->preset);
  apply_layer(section, config->file_layer, section->scope);
  apply_layer(section, config->set_layer, section->scope);
  section_apply_layers(section, (const SettingLayer *const *)config->point->pdata, (int)config->point->len,
                       section->scope);
  return true;
}

static void add_scopes(Config *config, const SettingLayer *layer) {
  for (guint s = 0; s < layer->len; s++) {
    const char *scope = layer_at(layer, s)->scope;
    if (*scope == '\0' || config_find_section(config, scope, 0) != NULL) continue;
    const int first = config_all_sections(config);
    config->scope_count++;
    config->sections = g_renew(Section, config->sections, config_all_sections(config));
    for (int number = 0; number < config->section_count; number++) {
      Section *section = &config->sections[first + number];
      *section = (Section){.first = config->sections[number].first,
                           .end = config->sections[number].end,
                           .settings = g_ptr_array_new(),
                           .files = config->files};
      g_strlcpy(section->scope, scope, sizeof section->scope);
    }
  }
}

bool config_list_scopes(Config *config) {
  const bool had_scopes = config->scope_count > 0;
  for (int s = config->section_count; s < config_all_sections(config); s++)
    g_ptr_array_unref(config->sections[s].settings);
  config->scope_count = 0;
  add_scopes(config, config->file_layer);
  add_scopes(config, config->set_layer);
  for (guint s = 0; s < config->point->len; s++) add_scopes(config, config->point->pdata[s]);
  return had_scopes || config->scope_count > 0;
}

const Section *config_find_section(const Config *config, const char *scope, int section) {
  for (int s = config_all_sections(config) - config->section_count + section; s >= 0; s -= config->section_count)
    if (strcmp(config->sections[s].scope, scope) == 0) return &config->sections[s];
  return NULL;
}
