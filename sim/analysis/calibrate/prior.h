// What the scenario says about a key before any fitting.
#pragma once

#include "analysis/calibrate/objective.h"

typedef struct {
  Scenario scenario; // the first row's
  Fit params;        // those among the names that it gives, which a Scenario does not keep
  Fit missing;       // placeholders for the required keys that only the fit will give
} Prior;

// Fails on a key that cannot be fitted to these rows. The list ends with NULL.
bool prior_check_keys(const Objective *objective, const char *const *names, GError **error);

// `names` are the keys that may be missing. Fails on a row that is malformed whatever they hold. The caller frees it.
Prior *prior_read(Objective *objective, const char *const *names, GError **error);

// Appends the key's unknowns, at the scenario's values or else at a placeholder. A table has one for each entry.
// Returns the position of the first, or -1 if the fit is full.
int prior_add_key(const Prior *prior, Fit *fit, const char *name);

// Whether a column of the rows sets a field that this key sets.
bool prior_is_overridden(const Objective *objective, const char *name);
