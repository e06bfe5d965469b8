#include "settings/config_merge.h"

static const Setting *find_preset_setting(const Config *config, const Section *section) {
  const Setting *naming = NULL;
  for (guint s = 0; naming == NULL && s < config->point->len; s++)
    naming = preset_named_in(config->point->pdata[s], section->first, section->end);
  if (naming == NULL) naming = preset_named_in(config->set_layer, section->first, section->end);
  if (naming == NULL) naming = preset_named_in(config->file_layer, section->first, section->end);
  return naming;
}

static void apply_layer(Section *section, const SettingLayer *layer) { section_apply_layers(section, &layer, 1); }

static void apply_preset(Section *section, const Preset *preset) {
  if (preset == NULL) return;
  apply_preset(section, preset->base);
  apply_layer(section, preset->layer);
}

bool config_merge(Config *config, int index, GError **error) {
  Section *section = &config->sections[index];
  g_ptr_array_set_size(section->settings, 0);
  config->presets[index] = NULL;
  const Setting *naming = find_preset_setting(config, section);
  if (naming != NULL && naming->kind == VALUE_PLAIN) {
    config->presets[index] = preset_cache_get(config->preset_caches[index], naming, error);
    if (config->presets[index] == NULL) return false;
  }
  apply_layer(section, config->defaults);
  apply_preset(section, config->presets[index]);
  apply_layer(section, config->file_layer);
  apply_layer(section, config->set_layer);
  section_apply_layers(section, (const SettingLayer *const *)config->point->pdata, (int)config->point->len);
  return true;
}
