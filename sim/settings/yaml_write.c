#include "settings/yaml_write.h"

#include "base/number.h"

#include <stdbool.h>
#include <string.h>

enum { LINE_WIDTH = 100, INDENT = 2 };

static bool is_plain(const char *text) {
  const char first = text[*text == '-'];
  if (!g_ascii_isalnum(first) && (first == '\0' || strchr("_./(", first) == NULL)) return false;
  for (const char *letter = text; *letter != '\0'; letter++) {
    const bool is_inner_colon = *letter == ':' && g_ascii_isalnum(letter[1]);
    if (!g_ascii_isalnum(*letter) && !is_inner_colon && strchr(" _./()+-*^%", *letter) == NULL) return false;
  }
  return !g_str_has_suffix(text, " ") && g_ascii_strcasecmp(text, "null") != 0;
}

void yaml_append_scalar(GString *buffer, const char *text) {
  if (is_plain(text)) {
    g_string_append(buffer, text);
    return;
  }
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_string_append_c(buffer, '"');
  for (const char *next = valid; *next != '\0'; next = g_utf8_next_char(next)) {
    const gunichar letter = g_utf8_get_char(next);
    if (letter == '"' || letter == '\\') g_string_append_c(buffer, '\\');
    if (letter == ' ' || g_unichar_isgraph(letter))
      g_string_append_unichar(buffer, letter);
    else
      g_string_append_printf(buffer, "\\U%08x", letter);
  }
  g_string_append_c(buffer, '"');
}

static void append_flow(GString *buffer, json_t *value);

static void append_list(GString *buffer, json_t *list) {
  g_string_append_c(buffer, '[');
  for (size_t i = 0; i < json_array_size(list); i++)
    append_flow(g_string_append(buffer, i ? ", " : ""), json_array_get(list, i));
  g_string_append_c(buffer, ']');
}

static void append_mapping(GString *buffer, json_t *object) {
  g_string_append_c(buffer, '{');
  const size_t start = buffer->len;
  for (void *entry = json_object_iter(object); entry != NULL; entry = json_object_iter_next(object, entry)) {
    yaml_append_scalar(g_string_append(buffer, buffer->len > start ? ", " : ""), json_object_iter_key(entry));
    append_flow(g_string_append(buffer, ": "), json_object_iter_value(entry));
  }
  g_string_append_c(buffer, '}');
}

static void append_flow(GString *buffer, json_t *value) {
  if (json_is_object(value))
    append_mapping(buffer, value);
  else if (json_is_array(value))
    append_list(buffer, value);
  else if (json_is_string(value))
    yaml_append_scalar(buffer, json_string_value(value));
  else if (json_is_real(value))
    g_string_append(buffer, number_exact(json_real_value(value)).text);
  else
    g_string_append_printf(buffer, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
}

char *yaml_flow_text(json_t *value) {
  GString *buffer = g_string_new(NULL);
  append_flow(buffer, value);
  return g_string_free(buffer, FALSE);
}

static void append_block(GString *buffer, json_t *object, int indent) {
  for (void *entry = json_object_iter(object); entry != NULL; entry = json_object_iter_next(object, entry)) {
    json_t *value = json_object_iter_value(entry);
    const size_t start = buffer->len;
    g_string_append_printf(buffer, "%*s", indent, "");
    yaml_append_scalar(buffer, json_object_iter_key(entry));
    g_autofree char *flow = yaml_flow_text(value);
    const bool fits = buffer->len - start + strlen(flow) < LINE_WIDTH && strchr(flow + 1, '{') == NULL;
    if (json_object_size(value) > 0 && (indent == 0 || !fits))
      append_block(g_string_append(buffer, ":\n"), value, indent + INDENT);
    else
      g_string_append_printf(buffer, ": %s\n", flow);
  }
}

char *yaml_block_text(json_t *object) {
  GString *buffer = g_string_new(NULL);
  append_block(buffer, object, 0);
  return g_string_free(buffer, FALSE);
}
