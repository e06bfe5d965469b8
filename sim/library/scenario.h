// The public scenario.
#pragma once

#include "library/context.h"
#include "scenario/keys.h"

struct dmatile_scenario {
  dmatile_context *context;
  Config *config;
  const Program *resolved; // the config's document, which is valid between calls
};

// A key's value as dmatile_scenario_get gives it. The caller frees it.
char *scenario_key_text(const Program *program, const char *key, GError **error);
