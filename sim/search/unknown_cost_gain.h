// Whether an unknown cost hides a better schedule than the winner.
#pragma once

#include "search/trials.h"

// Every tile has lines, so an unknown cost for them must not decide the winner, which may be NULL. This searches again
// with that cost at 0, and refuses if that finds a schedule that is better by more than TUNE_CLOSE.
bool search_check_lines(const Trials *trials, const Trial *winner, GError **error);

// A platform offers a way of working by giving its costs. If one that it does not offer could gain much, this says how
// much and names the cost. Otherwise it is NULL. The caller frees it.
char *search_describe_hidden_strategy(const Trials *trials, const Trial *winner);
