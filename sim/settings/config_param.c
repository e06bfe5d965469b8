#include "settings/config_param.h"

#include "settings/config_private.h"

bool config_param(const Config *config, const char *dotted, double *value) {
  KeyMatch match;
  if (!key_lookup(config->kind->keys, dotted, &match)) return false;
  Params params;
  params_init(&params, &config->sections[key_section(config->kind->keys, dotted)], match.key);
  KeyMatch shared;
  if (g_str_has_prefix(dotted, "kernel.") && key_lookup(config->kind->keys, "program.params.NAME", &shared)) {
    params.shared = &config->sections[key_section(config->kind->keys, shared.key->name)];
    params.shared_key = shared.key;
  }
  Term term = {0};
  if (!params_lookup(&params, match.name, &term, NULL)) return false;
  *value = term.real;
  return true;
}
