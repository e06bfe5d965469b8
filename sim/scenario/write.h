// A resolved scenario, back as keys and values. Units, params and presets have been worked out.
#pragma once

#include "scenario/keys.h"

#include <jansson.h>

// Nested as in a file, with every key that has a value. The caller owns the reference.
json_t *scenario_to_json(const Scenario *scenario);

// YAML that loads to the same scenario, without the keys that have their defaults. The schedule's `omitted` choices are
// left out and its `automatic` ones are `auto`, so clear those to fix them. With a section's name, such as "platform",
// it holds that section alone and can be named as a preset; NULL gives all. The caller frees it.
char *scenario_to_yaml(const Scenario *scenario, const char *section);

// The same as an object, of which the caller owns the reference.
json_t *scenario_to_written_json(const Scenario *scenario);

// One key's value as --set takes it, such as "64", "unknown", "j i" or "{1: 0.25, 2: 0.45}". A schedule's choice gives
// what it holds, never `auto`. NULL if this scenario has no such value. The caller frees it.
char *scenario_value_text(const Scenario *scenario, const char *dotted);

// The dotted keys of these choices, in the key table's order. The caller frees them.
GStrv scenario_choice_keys(const Scenario *scenario, const Choices *choices);

// A numeric key's value, in cycles or bytes: a plain number is a table of one entry, and `unknown` is NaN. A key that
// sets both directions gives that of the gets. Fails if the key is unknown or not numeric, and on a param.
bool scenario_value_curve(const Scenario *scenario, const char *dotted, Curve *value, GError **error);

// The cores along each loop of the grid that has several, as in `i=2 j=4`, or along every loop for one core. The caller
// frees it.
char *schedule_grid_text(const Scenario *scenario);
