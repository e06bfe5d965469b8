// How far one side of the winner's tile can change before the objective suffers.
#pragma once

#include "search/trials.h"

// The size nearest to `end` that one loop of the winner's tile can take while its objective stays close. It simulates
// until the work is near `limit`, and then goes by the model.
int64_t search_furthest_close(Trials *trials, const Trial *winner, int loop, int64_t end, double limit);
