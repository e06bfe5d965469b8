// The least scratchpad in which a schedule runs.
#pragma once

#include "search/trials.h"

// The smallest scratchpad in which some schedule runs, or COUNT_OVERFLOW if none does.
int64_t search_least_bytes(Trials *trials);

// Why nothing runs: the least scratchpad that would do, or else what is wrong whatever its size. Returns false.
bool search_explain_failure(Trials *trials, GError **error);
