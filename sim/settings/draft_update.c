// Changes keys of a draft as one transaction.
#include "settings/draft_private.h"

// A new layer with the settings of `upper`, and those of `lower` that they do not override.
static SettingLayer *merge_layers(const KeyTable *keys, SettingLayer *lower, const SettingLayer *upper) {
  g_autoptr(GPtrArray) settings = g_ptr_array_new();
  g_ptr_array_extend(settings, lower, NULL, NULL);
  section_apply_layers(&(Section){.first = keys->keys, .end = keys->keys + keys->count, .settings = settings}, &upper,
                       1);
  SettingLayer *merged = layer_new();
  for (guint s = 0; s < settings->len; s++) g_ptr_array_add(merged, setting_ref(settings->pdata[s]));
  return merged;
}

bool draft_update(Draft *draft, const char *const *assignments, GError **error) {
  g_autoptr(SettingLayer) changes = layer_new();
  for (; *assignments != NULL; assignments++)
    if (!draft_parse_assignment(draft, changes, *assignments, error)) return false;

  g_autoptr(SettingLayer) before = draft->set_layer;
  const guint files_before = file_digests_count(draft->files);
  guint presets_before[MAX_SECTIONS] = {0};
  for (int s = 0; s < draft->section_count; s++) presets_before[s] = preset_cache_count(draft->preset_caches[s]);

  draft->set_layer = merge_layers(draft->kind->keys, before, changes);
  for (guint s = 0; s < changes->len; s++)
    draft->unmerged |= 1U << key_section(draft->kind->keys, layer_at(changes, s)->key->name);
  if (draft_resolve(draft, error) != NULL) return true;

  // Files that only the refused values name are forgotten, so that the caller can correct one and try again.
  file_digests_truncate(draft->files, files_before);
  for (int s = 0; s < draft->section_count; s++) preset_cache_truncate(draft->preset_caches[s], presets_before[s]);
  g_ptr_array_unref(draft->set_layer);
  draft->set_layer = g_steal_pointer(&before);
  draft->unmerged = ~0U;
  draft_resolve(draft, NULL);
  return false;
}
