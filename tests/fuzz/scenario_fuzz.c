// Scenario files. A refusal names the file, and an accepted scenario is written as YAML that loads to the same one.
#include "fuzz.h"

#include "scenario/keys.h"
#include "scenario/program_write.h"

#include <string.h>

// Keeps presets from reaching outside the empty folder in which the fuzzer runs.
static bool may_name_a_path(const char *text) {
  for (const char *slash = strchr(text, '/'); slash != NULL; slash = strchr(slash + 1, '/'))
    if (slash == text || !g_ascii_isalnum(slash[-1])) return true;
  return strchr(text, '\\') != NULL;
}

static const Program *load(Config *config, const char *text, GError **error) {
  return config_load_text(config, "text", text, error) ? config_resolve(config, error) : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = fuzz_text(data, size);
  if (may_name_a_path(text)) return -1;
  g_autoptr(GError) error = NULL;
  g_autoptr(Config) config = config_new(&SCENARIO_KIND), again = config_new(&SCENARIO_KIND);
  const Program *program = load(config, text, &error);
  if (program == NULL) {
    g_assert(g_str_has_prefix(error->message, "text:"));
    return 0;
  }
  g_autofree char *yaml = program_to_yaml(program);
  const Program *reloaded = load(again, yaml, &error);
  if (reloaded == NULL) g_error("%s\n%s", error->message, yaml);
  json_auto_t *before = program_to_json(program);
  json_auto_t *after = program_to_json(reloaded);
  if (!json_equal(before, after)) g_error("this loads to another scenario:\n%s", yaml);
  return 0;
}
