#include "compiler/import/import.h"

#include "base/text.h"
#include "compiler/import/region.h"
#include "compiler/import/scenario_text.h"
#include "compiler/source_region.h"
#include "scenario/keys.h"

#include <jansson.h>
#include <string.h>

static bool has_platform(const char *const *assignments) {
  while (*assignments != NULL && !g_str_has_prefix(*assignments + strspn(*assignments, " "), "platform")) assignments++;
  return *assignments != NULL;
}

// A preset's path is relative to the working directory here, but to the scenario once it is written there.
static char *value_of(const char *key, const char *assignment) {
  g_autofree char *value = g_strstrip(g_strdup(strchr(assignment, '=') + 1));
  if (!g_str_has_suffix(key, ".preset") || !g_file_test(value, G_FILE_TEST_IS_REGULAR)) return text_printable(value);
  g_autofree char *path = g_canonicalize_filename(value, NULL);
  json_auto_t *quoted = json_string(path);
  return quoted != NULL ? json_dumps(quoted, JSON_ENCODE_ANY) : text_printable(value);
}

static GHashTable *read_values(const char *const *assignments, GError **error) {
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (; *assignments != NULL; assignments++) {
    if (!config_assign(config, *assignments, error)) return NULL;
    char *key = config_assigned_key(*assignments);
    g_hash_table_insert(values, key, value_of(key, *assignments));
  }
  return g_steal_pointer(&values);
}

static char *add_header(const char *path, const char *const *assignments, GHashTable *values, const char *body) {
  g_autofree char *file = g_path_get_basename(path), *name = text_printable(file);
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  "# The marked region of %s, as `dmatile import` read it.\n# `dmatile tune -o` chooses its schedule, "
                  "and `dmatile emit --into` then writes that as C.\n\n",
                  name);
  if (!has_platform(assignments))
    g_string_append(text, "# Add a platform, such as:\n# platform: {preset: cell, dma: {per_line: 50}}\n");
  for (; *assignments != NULL; assignments++) {
    g_autofree char *key = config_assigned_key(*assignments);
    if (g_hash_table_contains(values, key))
      g_string_append_printf(text, "%s: %s\n", key, (const char *)g_hash_table_lookup(values, key));
  }
  return g_string_free(g_string_append(g_string_append_c(text, '\n'), body), FALSE);
}

// What is written must load, once it has a platform.
static bool check_loads(const char *path, const char *text, bool with_platform, GError **error) {
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  return (config_load_text(config, "the scenario", text, error) &&
          (with_platform || config_set(config, "platform.preset", "cell", error)) &&
          config_resolve(config, error) != NULL) ||
         error_prefix(error, "%s: the region makes no valid scenario: ", path);
}

char *import_c(const char *path, const char *const *flags, const char *const *assignments,
               void (*note)(const char *format, ...), GError **error) {
  g_autoptr(GHashTable) values = read_values(assignments, error);
  g_autofree char *source = values != NULL ? source_read(path, error) : NULL;
  SourceRegion region;
  g_auto(TranslationUnit) unit = {0};
  if (source == NULL || !source_region_find(path, source, &region, error) ||
      !source_region_check_macros(path, source, region, error) || !translation_unit_read(&unit, path, flags, error))
    return NULL;
  g_autoptr(Scop) scop = region_read(&unit, error);
  Distribution distribution;
  if (scop == NULL || !distribution_find(scop, &distribution, error)) return NULL;
  g_autoptr(GPtrArray) missing = g_ptr_array_new();
  g_autofree char *digest = source_region_digest(source, region),
                  *body = scenario_text_make(scop, &distribution, digest, values, missing);
  g_autofree char *text = add_header(path, assignments, values, body);
  for (guint m = 0; m < missing->len; m++)
    note("the size %s is known only at run time; set %s.params.%s", (const char *)missing->pdata[m],
         distribution.count > 1 ? "program" : "kernel", (const char *)missing->pdata[m]);
  return missing->len > 0 || check_loads(path, text, has_platform(assignments), error) ? g_steal_pointer(&text) : NULL;
}
