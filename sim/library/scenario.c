#include "library/scenario.h"

#include "scenario/program_write.h"

#include <string.h>

// Takes ownership of the config.
static dmatile_scenario *finish_loading(dmatile_context *context, Config *loaded, const char *const *assignments,
                                        GError **error) {
  g_autoptr(Config) config = loaded;
  for (; assignments != NULL && *assignments != NULL; assignments++)
    if (!config_assign(config, *assignments, error)) return NULL;
  const Program *resolved = config_resolve(config, error);
  if (resolved == NULL) return NULL;
  dmatile_scenario *scenario = g_new(dmatile_scenario, 1);
  *scenario = (dmatile_scenario){context_ref(context), g_steal_pointer(&config), resolved};
  return scenario;
}

dmatile_scenario *dmatile_scenario_load_file(dmatile_context *context, const char *path, const char *const *assignments,
                                             dmatile_error **error) {
  if (!require_argument(context, error) || !require_argument(path, error)) return NULL;
  g_auto(Call) call = call_begin(context, error);
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  if (!config_load_file(config, path, &call.failure)) return NULL;
  return finish_loading(context, g_steal_pointer(&config), assignments, &call.failure);
}

dmatile_scenario *dmatile_scenario_load_text(dmatile_context *context, const char *yaml, const char *const *assignments,
                                             dmatile_error **error) {
  if (!require_argument(context, error) || !require_argument(yaml, error)) return NULL;
  g_auto(Call) call = call_begin(context, error);
  g_autoptr(Config) config = config_new(&SCENARIO_KIND);
  if (!config_load_text(config, "text", yaml, &call.failure)) return NULL;
  return finish_loading(context, g_steal_pointer(&config), assignments, &call.failure);
}

void dmatile_scenario_free(dmatile_scenario *scenario) {
  if (scenario == NULL) return;
  config_free(scenario->config);
  dmatile_context_free(scenario->context);
  g_free(scenario);
}

bool dmatile_scenario_set_all(dmatile_scenario *scenario, const char *const *assignments, dmatile_error **error) {
  if (!require_argument(scenario, error) || !require_argument(assignments, error)) return false;
  g_auto(Call) call = call_begin(scenario->context, error);
  return config_update(scenario->config, assignments, &call.failure);
}

bool dmatile_scenario_set(dmatile_scenario *scenario, const char *key, const char *value, dmatile_error **error) {
  if (!require_argument(key, error) || !require_argument(value, error)) return false;
  if (strchr(key, '=') != NULL) return refuse_argument(error, "%.200s: a key cannot hold '='", key);
  g_autofree char *assignment = g_strconcat(key, "=", value, NULL);
  return dmatile_scenario_set_all(scenario, (const char *const[]){assignment, NULL}, error);
}

char *scenario_key_text(const Program *program, const char *key, GError **error) {
  KeyMatch match;
  if (!key_find(&SCENARIO_KEYS, key, &match, error)) return NULL;
  g_auto(GStrv) automatic = program_automatic_keys(program);
  if ((match.key->flags & KEY_AUTO) && g_strv_contains((const char *const *)automatic, key)) return g_strdup("auto");
  char *text = program_value_text(program, key);
  if (text == NULL) error_format(error, ERROR_INPUT, "%s: has no value in the resolved scenario", key);
  return text;
}

char *dmatile_scenario_get(const dmatile_scenario *scenario, const char *key, dmatile_error **error) {
  if (!require_argument(scenario, error) || !require_argument(key, error)) return NULL;
  g_auto(Call) call = call_begin(scenario->context, error);
  return scenario_key_text(scenario->resolved, key, &call.failure);
}

char *dmatile_scenario_to_yaml(const dmatile_scenario *scenario, dmatile_error **error) {
  if (!require_argument(scenario, error)) return NULL;
  g_auto(Call) call G_GNUC_UNUSED = call_begin(scenario->context, error);
  return program_to_yaml(scenario->resolved);
}

void dmatile_text_free(char *text) { g_free(text); }
