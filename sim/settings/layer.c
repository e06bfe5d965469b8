#include "settings/layer.h"

#include <string.h>

static void free_setting(void *setting) { setting_free(setting); }

SettingLayer *layer_new(void) { return g_ptr_array_new_with_free_func(free_setting); }

static bool check_room(const SettingLayer *layer, const Setting *setting, GError **error) {
  if (layer->len == MAX_LAYER_SETTINGS)
    return setting_refuse(setting, error, "more than %d keys in all", MAX_LAYER_SETTINGS);
  for (guint s = 0, in_scope = 0; s < layer->len; s++) {
    const Setting *other = layer_at(layer, s);
    if (strcmp(other->scope, setting->scope) != 0) continue;
    if (++in_scope == MAX_SETTINGS) return setting_refuse(setting, error, "more than %d keys", MAX_SETTINGS);
    if (other->key != setting->key || strcmp(other->name, setting->name) != 0) continue;
    if (other->origin.line == setting->origin.line) return setting_refuse(setting, error, "repeated key");
    return setting_refuse(setting, error, "repeated key; it is also on line %d", other->origin.line);
  }
  return true;
}

static bool add_setting(SettingLayer *layer, const KeyMatch *match, const Node *node, Origin origin, GError **error) {
  g_autoptr(Setting) setting = setting_new(match, origin);
  if (!check_room(layer, setting, error) || !setting_parse(setting, node, error))
    return setting_prefix_scope(setting, error) || origin_prefix(origin, error);
  g_ptr_array_add(layer, g_steal_pointer(&setting));
  return true;
}

// `tile: auto` stands for `auto` under every name, and `grid: none` for `none`.
static bool is_word_for_group(const KeyTable *keys, const char *dotted, const Node *node, KeyMatch *match) {
  if (node->kind != NODE_TEXT) return false;
  const unsigned flag = strcmp(node->text, "auto") == 0 ? KEY_AUTO : strcmp(node->text, "none") == 0 ? KEY_NONE : 0;
  g_autofree char *every = g_strconcat(dotted, "." EVERY_NAME, NULL);
  return flag != 0 && key_lookup(keys, every, match) && (match->key->flags & flag);
}

static bool lacks_space(const char *text) {
  const char *colon = text ? strchr(text, ':') : NULL;
  return colon != NULL && colon[1] != '\0';
}

bool layer_add(SettingLayer *layer, const KeyTable *keys, const char *dotted, const Node *node, const char *file,
               GError **error) {
  const Origin origin = {file, node->line};
  if (node->kind == NODE_EMPTY && lacks_space(node->key)) {
    error_format(error, ERROR_INPUT, "%.200s: YAML needs a space after the colon", dotted);
    return origin_prefix(origin, error);
  }
  KeyMatch match;
  if (key_lookup(keys, dotted, &match) || is_word_for_group(keys, dotted, node, &match))
    return add_setting(layer, &match, node, origin, error);
  if (!key_is_group(keys, dotted) || node->kind == NODE_LIST || node->kind == NODE_TEXT) {
    if (lacks_space(node->text) && key_is_group(keys, dotted))
      error_format(error, ERROR_INPUT, "%.200s: '%.60s' needs a space after the colon", dotted, node->text);
    else
      key_find(keys, dotted, &match, error);
    return origin_prefix(origin, error);
  }
  if (node_count(node) == 0 && *key_split_scope(keys, dotted, NULL) == '\0') {
    error_format(error, ERROR_INPUT, "%s: needs its %s", dotted, keys->first_scoped);
    return origin_prefix(origin, error);
  }
  for (int c = 0; c < node_count(node); c++) {
    g_autofree char *inner = g_strconcat(dotted, ".", node_child(node, c)->key, NULL);
    if (!layer_add(layer, keys, inner, node_child(node, c), file, error)) return false;
  }
  return true;
}

bool layer_add_text(SettingLayer *layer, const KeyTable *keys, const char *dotted, const char *value, Origin origin,
                    GError **error) {
  g_autoptr(Node) node = node_parse_value(value, origin.line, error);
  if (node != NULL) return layer_add(layer, keys, dotted, node, origin.file, error);
  g_prefix_error(error, "%.200s: ", dotted);
  return origin_prefix(origin, error);
}

SettingLayer *layer_of_defaults(const KeyTable *keys) {
  SettingLayer *layer = layer_new();
  for (const Key *key = keys->keys; key < keys->keys + keys->count; key++) {
    if (key->fallback == NULL || (key->flags & KEY_DERIVED) || strcmp(key->fallback, "0") == 0 ||
        key_has_default_word(key))
      continue;
    Setting *setting = setting_new(&(KeyMatch){.key = key}, (Origin){0});
    if (!setting_parse_text(setting, key->fallback, NULL)) g_error("the default of %s is malformed", key->name);
    g_ptr_array_add(layer, setting);
  }
  return layer;
}

bool key_is_within(const char *dotted, const char *group) {
  const size_t length = strlen(group);
  return strncmp(dotted, group, length) == 0 && (dotted[length] == '\0' || dotted[length] == '.');
}

const Setting *layer_find(const SettingLayer *layer, const char *dotted) {
  for (guint s = 0; s < layer->len; s++) {
    const Setting *setting = layer_at(layer, s);
    g_autofree char *key = setting_key(setting);
    if (key_is_within(key, dotted)) return setting;
  }
  return NULL;
}

bool layer_remove(SettingLayer *layer, const char *dotted) {
  g_autoptr(GPtrArray) kept = g_ptr_array_new();
  bool removed = false;
  for (Setting *setting; (setting = (Setting *)layer_find(layer, dotted)) != NULL;) {
    const bool is_for_all = strchr(dotted, '.') != NULL && strcmp(setting->name, EVERY_NAME) == 0;
    if (is_for_all) g_ptr_array_add(kept, setting_ref(setting));
    removed |= !is_for_all;
    g_ptr_array_remove(layer, setting);
  }
  g_ptr_array_extend(layer, kept, NULL, NULL);
  return removed;
}

void layer_digest(const SettingLayer *layer, FileDigests *files, GChecksum *checksum) {
  for (guint s = 0; s < layer->len; s++) {
    const Setting *setting = layer_at(layer, s);
    g_checksum_update(checksum, (const guchar *)setting->scope, -1);
    g_autofree char *line = g_strdup_printf("%s %s=%s\n", setting->key->name, setting->name, setting->text->str);
    g_checksum_update(checksum, (const guchar *)line, -1);
    g_autofree char *path = setting->key->type == KEY_PATH ? setting_path(setting) : NULL;
    if (path != NULL) g_checksum_update(checksum, (const guchar *)file_digests_get(files, path), -1);
  }
  g_checksum_update(checksum, (const guchar *)"\n", -1);
}
