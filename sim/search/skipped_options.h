// The options that a search leaves out because a cost that they need is unknown.
#pragma once

#include "search/space.h"

// Whether an unknown cost rules out commands of several lines, or some way of sharing or fetching.
bool space_skips_lines(const Space *space);
bool space_skips_strategies(const Space *space);

// Each option that is left out for an unknown cost, as text that names the cost. The caller frees the array.
GPtrArray *space_list_skipped(const Space *space);
