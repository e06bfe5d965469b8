// The scenario as a kind of document: its key table, and how to get one from a file (see also settings/config.h).
#pragma once

#include "scenario/program.h"
#include "scenario/scenario.h"
#include "settings/config.h"

extern const KeyTable SCENARIO_KEYS;
extern const DocumentKind SCENARIO_KIND;

// By Access, up to a NULL.
extern const char *const ACCESS_NAMES[];
// And by Mode.
extern const char *const MODE_NAMES[];

// For a scenario of one kernel, when no config is needed afterwards. `assignments` is NULL, or "KEY=VALUE" strings up
// to a NULL.
bool scenario_load_file(Scenario *scenario, const char *path, const char *const *assignments, GError **error);
bool scenario_load_text(Scenario *scenario, const char *text, const char *const *assignments, GError **error);
