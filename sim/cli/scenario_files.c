#include "cli/scenario_files.h"

#include "base/text.h"
#include "output/terminal.h"
#include "scenario/design.h"
#include "scenario/keys.h"
#include "settings/config_locate.h"

#include <string.h>

Config *invocation_load(const Invocation *invocation, const DocumentKind *kind, const char *path, GError **error) {
  g_autoptr(Config) config = config_new(kind);
  if (path != NULL && !config_load_file(config, path, error)) {
    if (kind == &DESIGN_KIND || !design_is_in(path)) return NULL;
    g_clear_error(error);
    error_format(error, ERROR_INPUT, "%s: this is a dataflow design; use `dmatile estimate`", path);
    return NULL;
  }
  for (const char *const *set = invocation->sets; *set != NULL; set++)
    if (!config_assign(config, *set, error)) return NULL;
  return g_steal_pointer(&config);
}

const void *invocation_resolve(const Invocation *invocation, const DocumentKind *kind, const char *path,
                               Config **config, GError **error) {
  *config = invocation_load(invocation, kind, path, error);
  const void *document = *config != NULL ? config_resolve(*config, error) : NULL;
  if (document != NULL) invocation_note_unused_sweep(invocation, *config, path);
  return document;
}

const Scenario *scenario_files_only_kernel(const Config *config, const Program *program, GError **error) {
  const Scenario *scenario = program_only_kernel(program, error);
  if (program != NULL && scenario == NULL) config_locate_error(config, error);
  return scenario;
}

const Scenario *invocation_resolve_kernel(const Invocation *invocation, const char *path, Config **config,
                                          GError **error) {
  const Program *program = invocation_resolve(invocation, &SCENARIO_KIND, path, config, error);
  return scenario_files_only_kernel(*config, program, error);
}

void invocation_note_unused_sweep(const Invocation *invocation, const Config *config, const char *path) {
  if (config_axes(config)->len > 0)
    terminal_note("%s: `%s` ignores the sweep section; `dmatile sweep` runs it", path, invocation->command);
}

void invocation_note_ignored_keys(const Config *config, const Program *program, const Choices *open) {
  g_autoptr(IgnoredKeys) ignored = ignored_keys_new();
  ignored_keys_add(ignored, config, program, open);
  ignored_keys_note(ignored, terminal_note);
}

bool scenario_files_is_yaml(const char *path) {
  const char *extension = text_extension(path);
  return g_ascii_strcasecmp(extension, "yaml") == 0 || g_ascii_strcasecmp(extension, "yml") == 0;
}

static int compare_paths(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

GPtrArray *scenario_files_list(const char *const *paths) {
  GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
  for (const char *const *path = paths; *path != NULL; path++) {
    g_autoptr(GDir) folder = g_dir_open(*path, 0, NULL);
    GPtrArray *found = g_ptr_array_new();
    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
      if (*name != '.' && scenario_files_is_yaml(name)) g_ptr_array_add(found, g_build_filename(*path, name, NULL));
    if (found->len == 0) g_ptr_array_add(found, g_strdup(*path));
    g_ptr_array_sort(found, compare_paths);
    g_ptr_array_extend_and_steal(files, found);
  }
  return files;
}
