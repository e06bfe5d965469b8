#include "settings/describe.h"

#include "settings/layer.h"
#include "settings/preset.h"

#include <math.h>
#include <string.h>

const char *key_unit_text(const Key *key) { return key->unit == UNIT_FRACTION ? "fraction" : unit_symbol(key->unit); }

const char *key_default_text(const KeyTable *table, const Key *key) {
  if (key->fallback != NULL) return key->fallback;
  const Key *common = key_common(table, key);
  return common != NULL && common != key ? common->name : "required";
}

char *key_help_text(const KeyTable *table, const Key *key) {
  const char *unit = key_unit_text(key);
  return g_strdup_printf("%s (%s%sdefault: %s)", key->help, unit, *unit ? "; " : "", key_default_text(table, key));
}

static bool is_numeric(const Key *key) {
  return key->type == KEY_INTEGER || key->type == KEY_REAL || key->type == KEY_TABLE;
}

static bool is_unbounded(double bound) { return fabs(bound) >= 0x1p63; }

static void append_bound(GString *text, double bound) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append(text, g_ascii_formatd(number, sizeof number, "%.13g", bound));
  g_string_replace(text, "e+", "e", 0);
}

static void append_range(GString *text, const Key *key) {
  g_string_append(text, key_takes_only_integers(key) ? "integer"
                        : key->type == KEY_TABLE     ? "number or table"
                                                     : "number");
  if (!is_unbounded(key->least)) append_bound(g_string_append(text, " from "), key->least);
  if (!is_unbounded(key->most)) append_bound(g_string_append(text, " to "), key->most);
}

// The words that the key takes besides its type's values.
static GPtrArray *words_of(const Key *key) {
  GPtrArray *words = g_ptr_array_new();
  for (const char *const *choice = key->choices; choice != NULL && *choice != NULL; choice++)
    g_ptr_array_add(words, (char *)*choice);
  if (key_has_default_word(key)) g_ptr_array_add(words, (char *)key->fallback);
  if ((key->flags & KEY_NONE) && strcmp(key->fallback, "none") != 0) g_ptr_array_add(words, (char *)"none");
  if (key->flags & KEY_UNKNOWN) g_ptr_array_add(words, (char *)"unknown");
  if (key->flags & KEY_AUTO) g_ptr_array_add(words, (char *)"auto");
  return words;
}

char *key_values_text(const Key *key) {
  static const char *const KINDS[] = {[KEY_CHOICE] = "",
                                      [KEY_INDICES] = "index list or several",
                                      [KEY_SIZES] = "list of sizes",
                                      [KEY_NAMES] = "list of names",
                                      [KEY_TEXT] = "text",
                                      [KEY_PATH] = "file",
                                      [KEY_PRESET] = "name or file"};
  GString *text = g_string_new(NULL);
  if (is_numeric(key))
    append_range(text, key);
  else
    g_string_append(text, KINDS[key->type]);
  if (key->flags & KEY_EXPRESSION) g_string_append(text, ", expression");
  if (key->flags & KEY_RANGE) g_string_append(text, ", range");
  g_autoptr(GPtrArray) words = words_of(key);
  for (guint w = 0; w < words->len; w++)
    g_string_append_printf(text, "%s%s", text->len ? ", " : "", (const char *)words->pdata[w]);
  return g_string_free(text, FALSE);
}

// YAML parsers differ on what is a number (`1e6`), so any text that starts like one passes.
static json_t *number_schema(const Key *key) {
  json_t *schema = json_pack("{s[ss]}", "type", key_takes_only_integers(key) ? "integer" : "number", "string");
  if (!(key->flags & KEY_EXPRESSION)) json_object_set_new(schema, "pattern", json_string("^[-+]?\\.?[0-9]"));
  if (!is_unbounded(key->least)) json_object_set_new(schema, "minimum", json_real(key->least));
  if (!is_unbounded(key->most)) json_object_set_new(schema, "maximum", json_real(key->most));
  return schema;
}

static json_t *key_schema(const KeyTable *table, const Key *key) {
  json_t *forms = json_array(), *listed = json_array();
  if (is_numeric(key))
    json_array_append_new(forms, number_schema(key));
  else if (key->type == KEY_TEXT)
    json_array_append_new(forms, json_pack("{s[ss]}", "type", "string", "integer"));
  else if (key->type == KEY_PATH || key->type == KEY_PRESET)
    json_array_append_new(forms, json_pack("{ss}", "type", "string"));
  else if (key->type != KEY_CHOICE)
    json_array_append_new(forms, json_pack("{s[sss] s{s[ss]}}", "type", "array", "string", "integer", "items", "type",
                                           "string", "integer"));
  if (key->type == KEY_INDICES)
    json_array_append_new(forms, json_pack("{ss sO}", "type", "array", "items", json_array_get(forms, 0)));
  if (key->type == KEY_TABLE)
    json_array_append_new(forms, json_pack("{ss s{so} sb}", "type", "object", "patternProperties", "^[0-9]+$",
                                           number_schema(key), "additionalProperties", false));
  if (key->choices != NULL && g_strv_contains(key->choices, "true"))
    json_array_append_new(forms, json_pack("{ss}", "type", "boolean"));
  g_autoptr(GPtrArray) words = words_of(key);
  for (guint w = 0; w < words->len; w++) json_array_append_new(listed, json_string(words->pdata[w]));
  for (const BuiltinPreset *preset = BUILTIN_PRESETS; key->type == KEY_PRESET && preset->name != NULL; preset++)
    if (key_is_within(key->name, preset->section)) json_array_append_new(listed, json_string(preset->name));
  if (json_array_size(listed) > 0) json_array_append_new(forms, json_pack("{sO}", "enum", listed));
  json_decref(listed);
  g_autofree char *help = key_help_text(table, key);
  return json_pack("{ss so}", "description", help, "anyOf", forms);
}

static json_t *group_schema(void) {
  return json_pack("{s[ss] s{} s{} sb}", "type", "object", "null", "properties", "patternProperties",
                   "additionalProperties", false);
}

static bool is_placeholder(const char *part) { return g_ascii_isupper(*part); }

static void set_member(json_t *group, const char *part, json_t *schema) {
  if (is_placeholder(part))
    json_object_set_new(group, "additionalProperties", schema);
  else
    json_object_set_new(json_object_get(group, "properties"), part, schema);
}

// Makes the inner group if it is new. Its keys may also be written with dots, and are then left to dmatile to check.
static json_t *enter_group(json_t *group, const char *part) {
  json_t *inner = is_placeholder(part) ? json_object_get(group, "additionalProperties")
                                       : json_object_get(json_object_get(group, "properties"), part);
  if (json_is_object(inner)) return inner;
  inner = group_schema();
  set_member(group, part, inner);
  g_autofree char *pattern = g_strdup_printf("^%s\\.", is_placeholder(part) ? ".+" : part);
  json_object_set_new(json_object_get(group, "patternProperties"), pattern, json_true());
  return inner;
}

static void add_scopes(const KeyTable *table, json_t *root) {
  json_t *scope = enter_group(enter_group(root, table->scopes), "NAME");
  for (const Key *key = table->keys; key < table->keys + table->count; key++) {
    g_autofree char *section = g_strndup(key->name, strcspn(key->name, "."));
    if (!key_section_is_scoped(table, key_section(table, section))) continue;
    enter_group(scope, section);
    set_member(scope, section, json_incref(enter_group(root, section)));
  }
}

json_t *key_table_schema(const KeyTable *table, const char *title) {
  json_t *root = json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "title", title);
  json_object_update_new(root, group_schema());
  for (const Key *key = table->keys; key < table->keys + table->count; key++) {
    g_auto(GStrv) parts = g_strsplit(key->name, ".", -1);
    json_t *group = root;
    char **part = parts;
    for (; part[1] != NULL; part++) group = enter_group(group, *part);
    set_member(group, *part, key_schema(table, key));
    if (is_placeholder(*part) && (key->flags & KEY_AUTO)) {
      json_array_append_new(json_object_get(group, "type"), json_string("string"));
      json_object_set_new(group, "pattern", json_string(key->flags & KEY_NONE ? "^(auto|none)$" : "^auto$"));
    }
  }
  if (table->scopes != NULL) add_scopes(table, root);
  json_t *sweep = enter_group(root, "sweep");
  json_object_set_new(sweep, "description",
                      json_string("keys and their values: 1,2,4 or 1..8 or 16..4096:16 or 16..4096:x2"));
  json_object_set_new(sweep, "additionalProperties", json_true());
  for (const Key *key = table->keys; key < table->keys + table->count; key++)
    if (key_placeholder(key) == NULL) set_member(sweep, key->name, json_pack("{ss}", "description", key->help));
  return root;
}
