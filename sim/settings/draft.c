#include "settings/draft_private.h"

#include "base/file_use.h"

#include <string.h>

static const char SET_OPTION[] = "--set";

static void slot_clear(void *data) {
  Slot *slot = data;
  g_free(slot->key);
  g_string_free(slot->value, TRUE);
  g_ptr_array_unref(slot->layer);
}

static void divide_into_sections(Draft *draft) {
  const KeyTable *keys = draft->kind->keys;
  for (const Key *first = keys->keys, *end = first; first < keys->keys + keys->count; first = end) {
    g_autofree char *name = g_strndup(first->name, strcspn(first->name, "."));
    while (end < keys->keys + keys->count && key_is_within(end->name, name)) end++;
    g_assert(draft->section_count < MAX_SECTIONS);
    draft->preset_caches[draft->section_count] = preset_cache_new(keys, name);
    draft->sections[draft->section_count++] =
        (Section){.first = first, .end = end, .settings = g_ptr_array_new(), .files = draft->files};
  }
}

Draft *draft_new(const DocumentKind *kind) {
  Draft *draft = g_new(Draft, 1);
  *draft = (Draft){
      .kind = kind,
      .defaults = layer_of_defaults(kind->keys),
      .file_layer = layer_new(),
      .set_layer = layer_new(),
      .axes = g_array_new(FALSE, FALSE, sizeof(DraftAxis)),
      .axis_texts = g_string_chunk_new(256),
      .slots = g_array_new(FALSE, FALSE, sizeof(Slot)),
      .point = g_ptr_array_new(),
      .unmerged = ~0U,
      .files = file_digests_new(),
      .document = g_malloc0(kind->size),
  };
  g_array_set_clear_func(draft->slots, slot_clear);
  divide_into_sections(draft);
  return draft;
}

void draft_free(Draft *draft) {
  if (draft == NULL) return;
  for (int s = 0; s < draft->section_count; s++) {
    g_ptr_array_unref(draft->sections[s].settings);
    preset_cache_free(draft->preset_caches[s]);
  }
  g_free(draft->file);
  g_ptr_array_unref(draft->defaults);
  g_ptr_array_unref(draft->file_layer);
  g_ptr_array_unref(draft->set_layer);
  g_array_unref(draft->axes);
  g_string_chunk_free(draft->axis_texts);
  g_array_unref(draft->slots);
  g_ptr_array_unref(draft->point);
  file_digests_free(draft->files);
  g_free(draft->document);
  g_free(draft);
}

const KeyTable *draft_keys(const Draft *draft) { return draft->kind->keys; }

const GArray *draft_axes(const Draft *draft) { return draft->axes; }

static bool load(Draft *draft, const char *name, const Node *root, GError **error) {
  g_assert(draft->file == NULL);
  draft->file = g_strdup(name);
  draft->unmerged = ~0U;
  if (root->kind == NODE_EMPTY) return error_set(error, ERROR_INPUT, "%s: the file is empty", name);
  if (root->kind != NODE_MAP) {
    const char *first = draft->kind->keys->keys[0].name;
    return error_set(error, ERROR_INPUT, "%s:%d: not a %s, which is YAML with sections such as '%.*s:'", name,
                     root->line, draft->kind->name, (int)strcspn(first, "."), first);
  }
  for (int c = 0; c < node_count(root); c++) {
    const Node *entry = node_child(root, c);
    const bool added = key_is_within(entry->key, "sweep")
                           ? draft_add_axes(draft, entry->key, entry, error)
                           : layer_add(draft->file_layer, draft->kind->keys, entry->key, entry, draft->file, error);
    if (!added) return false;
  }
  return true;
}

bool draft_load_file(Draft *draft, const char *path, GError **error) {
  g_autofree char *role = g_strconcat("the ", draft->kind->name, NULL);
  if (!file_use_input(path, role, error)) return false;
  g_autoptr(Node) root = node_parse_file(path, error);
  return root != NULL && load(draft, path, root, error);
}

bool draft_load_text(Draft *draft, const char *name, const char *text, GError **error) {
  g_autoptr(Node) root = node_parse_text(name, text, error);
  return root != NULL && load(draft, name, root, error);
}

static bool parse_value(const Draft *draft, SettingLayer *layer, const char *key, const char *value, GError **error) {
  const Origin origin = {SET_OPTION, 0};
  if (value[strspn(value, " \t")] == '\0' && key_is_group(draft->kind->keys, key))
    return error_set(error, ERROR_INPUT, "%s: %s: has no value", SET_OPTION, key);
  return layer_add_text(layer, draft->kind->keys, key, value, origin, error);
}

bool draft_set(Draft *draft, const char *key, const char *value, GError **error) {
  draft->unmerged = ~0U;
  return parse_value(draft, draft->set_layer, key, value, error);
}

char *draft_assigned_key(const char *assignment) { return g_strstrip(g_strndup(assignment, strcspn(assignment, "="))); }

bool draft_parse_assignment(const Draft *draft, SettingLayer *layer, const char *assignment, GError **error) {
  const char *sign = strchr(assignment, '=');
  if (sign == NULL)
    return error_set(error, ERROR_INPUT, "%s: '%.200s' is not of the form KEY=VALUE", SET_OPTION, assignment);
  g_autofree char *key = draft_assigned_key(assignment);
  return parse_value(draft, layer, key, sign + 1, error);
}

bool draft_assign(Draft *draft, const char *assignment, GError **error) {
  draft->unmerged = ~0U;
  return draft_parse_assignment(draft, draft->set_layer, assignment, error);
}

bool draft_is_set(const Draft *draft, const char *key) {
  if (layer_find(draft->set_layer, key) != NULL) return true;
  KeyMatch match;
  if (!key_lookup(draft->kind->keys, key, &match)) return false;
  g_autofree char *every = key_spell(match.key, EVERY_NAME);
  return layer_find(draft->set_layer, every) != NULL;
}

static bool check_slot_key(const Draft *draft, const char *key, GError **error) {
  KeyMatch match;
  if (!key_is_group(draft->kind->keys, key) && !key_find(draft->kind->keys, key, &match, error)) return false;
  if (draft->slots->len == MAX_SETTINGS)
    return error_set(error, ERROR_INPUT, "%s: more than %d keys", key, MAX_SETTINGS);
  for (guint s = 0; s < draft->slots->len; s++) {
    const char *other = g_array_index(draft->slots, Slot, s).key;
    if (strcmp(key, other) == 0) return error_set(error, ERROR_INPUT, "%s: repeated key", key);
    if (key_is_within(key, other) || key_is_within(other, key))
      return error_set(error, ERROR_INPUT, "%s: overlaps %s", key, other);
  }
  return true;
}

int draft_add_slot(Draft *draft, const char *key, Origin origin, GError **error) {
  if (!check_slot_key(draft, key, error)) {
    origin_prefix(origin, error);
    return -1;
  }
  const Slot slot = {
      .key = g_strdup(key),
      .section = key_section(draft->kind->keys, key),
      .is_group = key_is_group(draft->kind->keys, key),
      .value = g_string_new(NULL),
      .layer = layer_new(),
  };
  g_array_append_val(draft->slots, slot);
  g_ptr_array_add(draft->point, slot.layer);
  return (int)draft->slots->len - 1;
}

static void empty_slot(Draft *draft, Slot *slot) {
  if (slot->layer->len > 0) draft->unmerged |= 1U << slot->section;
  g_ptr_array_set_size(slot->layer, 0);
  slot->is_filled = false;
}

static bool parse_into_slot(Draft *draft, Slot *slot, const char *value, Origin origin, GError **error) {
  if (slot->is_filled && !slot->is_group && !node_needs_parsing(value)) {
    // The merged section points at this setting already.
    Setting *setting = layer_at(slot->layer, 0);
    setting->origin = origin;
    if (!setting_parse_text(setting, value, error)) return origin_prefix(origin, error);
    if (setting->key->type != KEY_PRESET && setting->kind != VALUE_REQUIRED) return true;
  } else {
    empty_slot(draft, slot);
    if (!layer_add_text(slot->layer, draft->kind->keys, slot->key, value, origin, error)) return false;
  }
  draft->unmerged |= 1U << slot->section;
  const Section *section = &draft->sections[slot->section];
  const Setting *naming = preset_named_in(slot->layer, section->first, section->end);
  return naming == NULL || naming->kind != VALUE_PLAIN ||
         preset_cache_get(draft->preset_caches[slot->section], naming, error);
}

bool draft_fill_slot(Draft *draft, int index, const char *value, Origin origin, GError **error) {
  Slot *slot = &g_array_index(draft->slots, Slot, index);
  if (value != NULL && slot->is_filled && strcmp(value, slot->value->str) == 0) {
    for (guint s = 0; s < slot->layer->len; s++) layer_at(slot->layer, s)->origin = origin;
    return true;
  }
  if (value == NULL || !parse_into_slot(draft, slot, value, origin, error)) {
    empty_slot(draft, slot);
    return value == NULL;
  }
  g_string_assign(slot->value, value);
  slot->is_filled = true;
  draft->changed |= 1U << slot->section;
  return true;
}

static const Setting *find_preset_setting(const Draft *draft, const Section *section) {
  const Setting *naming = NULL;
  for (guint s = 0; naming == NULL && s < draft->point->len; s++)
    naming = preset_named_in(draft->point->pdata[s], section->first, section->end);
  if (naming == NULL) naming = preset_named_in(draft->set_layer, section->first, section->end);
  if (naming == NULL) naming = preset_named_in(draft->file_layer, section->first, section->end);
  return naming;
}

static void apply_layer(Section *section, const SettingLayer *layer) { section_apply_layers(section, &layer, 1); }

static void apply_preset(Section *section, const Preset *preset) {
  if (preset == NULL) return;
  apply_preset(section, preset->base);
  apply_layer(section, preset->layer);
}

bool draft_merge(Draft *draft, int index, GError **error) {
  Section *section = &draft->sections[index];
  g_ptr_array_set_size(section->settings, 0);
  draft->presets[index] = NULL;
  const Setting *naming = find_preset_setting(draft, section);
  if (naming != NULL && naming->kind == VALUE_PLAIN) {
    draft->presets[index] = preset_cache_get(draft->preset_caches[index], naming, error);
    if (draft->presets[index] == NULL) return false;
  }
  apply_layer(section, draft->defaults);
  apply_preset(section, draft->presets[index]);
  apply_layer(section, draft->file_layer);
  apply_layer(section, draft->set_layer);
  section_apply_layers(section, (const SettingLayer *const *)draft->point->pdata, (int)draft->point->len);
  return true;
}

bool draft_drop(Draft *draft, const char *key) {
  const int section = key_section(draft->kind->keys, key);
  g_assert(section >= 0);
  bool was_there = false;
  // A whole section takes the naming of its preset with it, and the preset stays whole in case it is named again.
  if (strchr(key, '.') != NULL && draft_merge(draft, section, NULL))
    for (const Preset *preset = draft->presets[section]; preset != NULL; preset = preset->base)
      was_there |= layer_remove(preset->layer, key);
  was_there |= layer_remove(draft->file_layer, key);
  was_there |= layer_remove(draft->set_layer, key);
  draft->unmerged |= 1U << section;
  return was_there;
}

void draft_digest(const Draft *draft, GChecksum *checksum) {
  layer_digest(draft->file_layer, draft->files, checksum);
  layer_digest(draft->set_layer, draft->files, checksum);
  for (int s = 0; s < draft->section_count; s++) preset_cache_digest(draft->preset_caches[s], draft->files, checksum);
  file_digests_add_all(draft->files, checksum);
}

const void *draft_resolve_point(Draft *draft, GError **error) {
  for (int s = 0; s < draft->section_count; s++) {
    if (!(draft->unmerged & 1U << s)) continue;
    if (!draft_merge(draft, s, error)) return NULL;
    if (!section_check_required(&draft->sections[s], error)) {
      draft_locate_error(draft, error);
      return NULL;
    }
    draft->unmerged &= ~(1U << s);
    draft->changed |= 1U << s;
  }
  if (draft->changed != 0 && !draft->kind->resolve(draft->document, draft->sections, draft->changed, error)) {
    if (error != NULL && (*error)->code != ERROR_INFEASIBLE) draft_locate_error(draft, error);
    return NULL;
  }
  draft->changed = 0;
  return draft->document;
}

const void *draft_resolve(Draft *draft, GError **error) {
  const void *document = draft_resolve_point(draft, error);
  if (document == NULL && error != NULL && (*error)->code == ERROR_INFEASIBLE) draft_locate_error(draft, error);
  return document;
}
