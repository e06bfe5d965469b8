#include "output/plot/frame.h"

#include "scenario/design.h"
#include "scenario/keys.h"

#include <string.h>

const Field *frame_find(const Frame *frame, const char *name) {
  const Field *found = NULL;
  for (guint f = 0; name != NULL && f < frame->fields->len; f++) {
    const Field *field = frame->fields->pdata[f];
    if (strcmp(field->name, name) == 0) return field;
    if (found == NULL && g_ascii_strcasecmp(field->name, name) == 0) found = field;
  }
  return found;
}

const Field *frame_figure(const Frame *frame, const char *name) {
  const Field *field = frame_find(frame, name);
  return field != NULL && field->has_number ? field : NULL;
}

guint *frame_group(const Frame *frame, const GPtrArray *fields, guint *count) {
  guint *groups = g_new0(guint, frame->rows);
  g_autofree gint64 *pairs = g_new(gint64, frame->rows);
  *count = 1;
  for (guint f = 0; f < fields->len; f++) {
    const Field *field = fields->pdata[f];
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint row = 0; row < frame->rows; row++) {
      pairs[row] = (gint64)groups[row] * field->texts->len + field_level(field, row);
      const gint64 *first = g_hash_table_lookup(numbers, &pairs[row]);
      groups[row] = first != NULL ? groups[first - pairs] : g_hash_table_size(numbers);
      if (first == NULL) g_hash_table_add(numbers, &pairs[row]);
    }
    *count = g_hash_table_size(numbers);
  }
  return groups;
}

const char *field_short_name(const Field *field) {
  static const char *const PREFIXES[] = {"kernel.params.", "kernel.", "schedule.", "platform."};
  for (size_t p = 0; p < G_N_ELEMENTS(PREFIXES); p++)
    if (g_str_has_prefix(field->name, PREFIXES[p])) return field->name + strlen(PREFIXES[p]);
  return field->heading;
}

char *frame_describe(const GPtrArray *fields, guint row) {
  GString *description = g_string_new(NULL);
  for (guint f = 0; f < fields->len; f++) {
    const Field *field = fields->pdata[f];
    const char *text = field_text(field, row);
    if (f > 0) g_string_append(description, ", ");
    if (field->numeric || *text == '\0') g_string_append_printf(description, "%s = ", field_short_name(field));
    g_string_append(description, *text == '\0' ? "default" : text);
  }
  return g_string_free(description, FALSE);
}

static const char *unit_of(const Field *field) {
  KeyMatch match;
  if (field->unit != UNIT_NONE) return unit_symbol(field->unit);
  if (strstr(field->name, ".tile.") != NULL || g_str_has_prefix(field->name, "kernel.loops.")) return "iterations";
  if (!key_lookup(&SCENARIO_KEYS, field->name, &match) && !key_lookup(&DESIGN_KEYS, field->name, &match)) return "";
  return unit_symbol(match.key->unit);
}

char *field_label(const Field *field) {
  static const char *const SUFFIXES[][2] = {{"_bytes_per_cycle", "bytes/cycle"},
                                            {"_cycles", "cycles"},
                                            {"_seconds", "seconds"},
                                            {"_joules", "joules"},
                                            {"_bytes", "bytes"},
                                            {"_percent", "%"},
                                            {"_gb_per_s", "GB/s"}};
  const char *unit = unit_of(field);
  if (*unit != '\0' && field->numeric) return g_strdup_printf("%s (%s)", field->heading, unit);
  for (size_t s = 0; s < G_N_ELEMENTS(SUFFIXES); s++) {
    if (!g_str_has_suffix(field->name, SUFFIXES[s][0])) continue;
    g_autofree char *stem = g_strndup(field->heading, strlen(field->name) - strlen(SUFFIXES[s][0]));
    return g_strdup_printf("%s (%s)", g_strdelimit(stem, "_", ' '), SUFFIXES[s][1]);
  }
  return g_strdup(field->heading);
}
