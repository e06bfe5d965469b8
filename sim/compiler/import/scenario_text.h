// Writes a distributed Scop as a commented scenario.
#pragma once

#include "compiler/import/distribution.h"

// `values` has the user's values by their dotted keys. Those that stand in for a value here are removed from it. The
// names of the params that are left `required` are added to `missing`. The caller frees the text.
char *scenario_text_make(const Scop *scop, const Distribution *distribution, const char *digest, GHashTable *values,
                         GPtrArray *missing);
