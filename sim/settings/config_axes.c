#include "settings/config_axes.h"

#include "settings/config_private.h"

#include <string.h>

static char *values_text(const Node *node) {
  if (node->kind == NODE_TEXT) return g_strdup(node->text);
  GString *text = g_string_new(NULL);
  if (node->kind == NODE_MAP) node_write(node, text);
  for (int c = 0; node->kind == NODE_LIST && c < node_count(node); c++) {
    if (c > 0) g_string_append_c(text, ',');
    node_write(node_child(node, c), text);
  }
  return g_string_free(text, FALSE);
}

static bool add_axis(Config *config, const char *key, const Node *node, GError **error) {
  const KeyTable *keys = config->kind->keys;
  KeyMatch match;
  if (!key_is_group(keys, key) && !key_find(keys, key, &match, error)) return false;
  g_autofree char *values = values_text(node);
  if (*values == '\0') return error_set(error, ERROR_INPUT, "%s: has no values to sweep", key);
  if (config->axes->len == MAX_SETTINGS)
    return error_set(error, ERROR_INPUT, "%s: more than %d axes", key, MAX_SETTINGS);
  for (guint a = 0; a < config->axes->len; a++) {
    const ConfigAxis *other = &g_array_index(config->axes, ConfigAxis, a);
    if (strcmp(other->key, key) == 0)
      return error_set(error, ERROR_INPUT, "%s: repeated key; it is also on line %d", key, other->origin.line);
  }
  const ConfigAxis axis = {
      .key = g_string_chunk_insert(config->axis_texts, key),
      .values = g_string_chunk_insert(config->axis_texts, values),
      .origin = {config->file, node->line},
  };
  g_array_append_val(config->axes, axis);
  return true;
}

bool config_add_axes(Config *config, const char *dotted, const Node *node, GError **error) {
  const Origin origin = {config->file, node->line};
  const char *dot = strchr(dotted, '.');
  if (dot != NULL && (node->kind != NODE_MAP || !key_is_group(config->kind->keys, dot + 1)))
    return add_axis(config, dot + 1, node, error) || origin_prefix(origin, error);
  if (node->kind == NODE_TEXT || node->kind == NODE_LIST) {
    error_format(error, ERROR_INPUT, "sweep: maps keys to their values, as in {schedule.cores: 1..8}");
    return origin_prefix(origin, error);
  }
  for (int c = 0; c < node_count(node); c++) {
    g_autofree char *inner = g_strconcat(dotted, ".", node_child(node, c)->key, NULL);
    if (!config_add_axes(config, inner, node_child(node, c), error)) return false;
  }
  return true;
}

const GArray *config_axes(const Config *config) { return config->axes; }
