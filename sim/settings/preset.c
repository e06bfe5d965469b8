#include "settings/preset.h"

#include "settings/spelling.h"

#include <stdlib.h>
#include <string.h>

struct PresetCache {
  const KeyTable *keys;
  char *section;
  GHashTable *presets; // by a built-in's name, or by a file's path as it was reached
  GPtrArray *in_order;
  GPtrArray *loading; // the real paths of the files being read, outermost first
};

char *preset_description(const BuiltinPreset *preset) {
  const char *line = preset->text + strspn(preset->text, "# ");
  return g_strndup(line, *preset->text == '#' ? strcspn(line, "\n") : 0);
}

// From the label to the end of its paragraph, or to the first full stop that more text follows.
static char *labelled_sentence(const BuiltinPreset *preset, const char *label) {
  GString *sentence = g_string_new(NULL);
  const char *start = strstr(preset->text, label);
  for (const char *line = start ? start + strlen(label) : ""; *line == ' ';) {
    const char *end = strchrnul(line, '\n');
    g_string_append_len(sentence, line, end - line);
    line = g_str_has_prefix(end, "\n#") ? end + 2 : "";
  }
  const char *stop = strstr(sentence->str, ". ");
  if (stop != NULL) g_string_truncate(sentence, (size_t)(stop - sentence->str) + 1);
  return g_strstrip(g_string_free(sentence, FALSE));
}

char *preset_source(const BuiltinPreset *preset) { return labelled_sentence(preset, "\n# Source:"); }

char *preset_omissions(const BuiltinPreset *preset) { return labelled_sentence(preset, "\n# Leaves out:"); }

static void preset_free(void *data) {
  Preset *preset = data;
  g_free(preset->file);
  g_ptr_array_unref(preset->layer);
  g_free(preset);
}

PresetCache *preset_cache_new(const KeyTable *keys, const char *section) {
  PresetCache *cache = g_new(PresetCache, 1);
  *cache = (PresetCache){
      .keys = keys,
      .section = g_strdup(section),
      .presets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, preset_free),
      .in_order = g_ptr_array_new(),
      .loading = g_ptr_array_new_with_free_func(free),
  };
  return cache;
}

void preset_cache_free(PresetCache *cache) {
  g_free(cache->section);
  g_hash_table_unref(cache->presets);
  g_ptr_array_unref(cache->in_order);
  g_ptr_array_unref(cache->loading);
  g_free(cache);
}

guint preset_cache_count(const PresetCache *cache) { return cache->in_order->len; }

void preset_cache_truncate(PresetCache *cache, guint count) {
  while (cache->in_order->len > count) {
    const Preset *preset = g_ptr_array_steal_index(cache->in_order, cache->in_order->len - 1);
    g_hash_table_remove(cache->presets, preset->file);
  }
}

void preset_cache_digest(const PresetCache *cache, FileDigests *files, GChecksum *checksum) {
  for (guint p = 0; p < cache->in_order->len; p++)
    layer_digest(((const Preset *)cache->in_order->pdata[p])->layer, files, checksum);
}

const Setting *preset_named_in(const SettingLayer *layer, const Key *first, const Key *end, const char *scope) {
  for (guint s = 0; s < layer->len; s++) {
    const Setting *setting = layer_at(layer, s);
    if (setting->key->type == KEY_PRESET && setting->key >= first && setting->key < end &&
        strcmp(setting->scope, scope) == 0)
      return setting;
  }
  return NULL;
}

// A file holds the section's keys alone, or the section under its name, perhaps among others.
static bool add_section(const PresetCache *cache, Preset *preset, const Node *root, GError **error) {
  bool names_sections = false;
  for (int c = 0; root->kind == NODE_MAP && c < node_count(root); c++) {
    const Node *entry = node_child(root, c);
    names_sections |= key_section(cache->keys, entry->key) >= 0;
    if (key_is_within(entry->key, cache->section) &&
        !layer_add(preset->layer, cache->keys, entry->key, entry, preset->file, error))
      return false;
  }
  if (!names_sections && !layer_add(preset->layer, cache->keys, cache->section, root, preset->file, error))
    return false;
  for (int c = 0; names_sections && c < node_count(root); c++) {
    const Node *entry = node_child(root, c);
    if (key_section(cache->keys, entry->key) < 0 && !key_is_within(entry->key, "sweep"))
      return layer_add(preset->layer, cache->keys, entry->key, entry, preset->file, error); // refuses it
  }
  return preset->layer->len > 0 ||
         error_set(error, ERROR_INPUT, "%s: holds no %s section", preset->file, cache->section);
}

static bool fill(PresetCache *cache, Preset *preset, const char *builtin_text, GError **error) {
  g_autoptr(Node) root =
      builtin_text ? node_parse_text(preset->file, builtin_text, error) : node_parse_file(preset->file, error);
  if (root == NULL || !add_section(cache, preset, root, error)) return false;
  const Setting *naming = preset_named_in(preset->layer, cache->keys->keys, cache->keys->keys + cache->keys->count, "");
  if (naming == NULL || naming->kind != VALUE_PLAIN) return true;
  preset->base = preset_cache_get(cache, naming, error);
  return preset->base != NULL;
}

static const Preset *load(PresetCache *cache, const char *id, const char *builtin_text, GError **error) {
  Preset *preset = g_new(Preset, 1);
  *preset = (Preset){.file = g_strdup(id), .is_builtin = builtin_text != NULL, .layer = layer_new()};
  if (!fill(cache, preset, builtin_text, error)) {
    preset_free(preset);
    return NULL;
  }
  g_hash_table_insert(cache->presets, g_strdup(id), preset);
  g_ptr_array_add(cache->in_order, preset);
  return preset;
}

static void refuse_missing(const PresetCache *cache, const char *name, const char *path, GError **error) {
  Nearest nearest = {.word = name};
  g_autoptr(GString) names = g_string_new(NULL);
  for (const BuiltinPreset *builtin = BUILTIN_PRESETS; builtin->name != NULL; builtin++) {
    if (strcmp(builtin->section, cache->section) != 0) continue;
    nearest_offer(&nearest, builtin->name);
    g_string_append_printf(names, "%s%s", names->len ? ", " : "", builtin->name);
  }
  if (strpbrk(name, "./") != NULL || names->len == 0)
    error_format(error, ERROR_INPUT, "there is no file %.200s", path);
  else if (nearest.best[0] != '\0')
    error_format(error, ERROR_INPUT, "'%.60s' is neither a preset nor a file", name);
  else
    error_format(error, ERROR_INPUT, "'%.60s' is neither a preset (%s) nor a file", name, names->str);
  nearest_suggest(&nearest, error);
}

static bool enter_file(PresetCache *cache, const char *name, const char *path, GError **error) {
  if (cache->loading->len == MAX_PRESET_DEPTH)
    return error_set(error, ERROR_INPUT, "presets are nested more than %d deep", MAX_PRESET_DEPTH);
  if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
    refuse_missing(cache, name, path, error);
    return false;
  }
  if (g_file_test(path, G_FILE_TEST_IS_DIR)) return error_set(error, ERROR_INPUT, "%.200s is a folder", path);
  char *real = realpath(path, NULL);
  if (real == NULL) real = strdup(path); // a pipe
  if (g_ptr_array_find_with_equal_func(cache->loading, real, g_str_equal, NULL)) {
    free(real);
    return error_set(error, ERROR_INPUT, "%.200s names itself as a preset, directly or through others", path);
  }
  g_ptr_array_add(cache->loading, real);
  return true;
}

static const Preset *get_file(PresetCache *cache, const Setting *naming, GError **error) {
  g_autofree char *path = setting_path(naming);
  const Preset *preset = g_hash_table_lookup(cache->presets, path);
  if (preset != NULL) return preset;
  if (!setting_declare_input(naming, error) ||
      !(enter_file(cache, naming->text->str, path, error) || setting_prefix_error(naming, error))) {
    origin_prefix(naming->origin, error);
    return NULL;
  }
  preset = load(cache, path, NULL, error);
  g_ptr_array_remove_index(cache->loading, cache->loading->len - 1);
  return preset;
}

const Preset *preset_cache_get(PresetCache *cache, const Setting *naming, GError **error) {
  const char *name = naming->text->str;
  const Preset *preset = g_hash_table_lookup(cache->presets, name);
  if (preset != NULL && preset->is_builtin) return preset;
  for (const BuiltinPreset *builtin = BUILTIN_PRESETS; builtin->name != NULL; builtin++)
    if (strcmp(builtin->name, name) == 0 && strcmp(builtin->section, cache->section) == 0)
      return load(cache, name, builtin->text, error);
  return get_file(cache, naming, error);
}
