// The stages of a search. Each spends about the work that it is given (tune_trials.h), or less.
#pragma once

#include "search/tune_trials.h"

// Makespans within this factor of the best are ties.
#define TUNE_TIE 1.001

// Predicts schedules: all of them if there are few enough, and otherwise those that annealing leads to.
void search_explore(Trials *trials, double work);

// Simulates the most promising of those predicted, and then the neighbours of the fastest.
void search_decide(Trials *trials, double work);

// Among the ties for the fastest, the one with the fewest cores and then the least scratchpad. NULL if nothing runs.
Trial *search_trim(Trials *trials, double work);

// All three. A schedule without any competitor is not measured.
Trial *search_all(Trials *trials);

// The size nearest to `end` that one loop of the winner's tile can take while its makespan stays close. It
// simulates until the trials' work is near `limit`, and then goes by the model.
int64_t search_furthest_close(Trials *trials, const Trial *winner, int loop, int64_t end, double limit);

// The smallest scratchpad in which some schedule runs, or COUNT_OVERFLOW if none does.
int64_t search_least_bytes(Trials *trials);

// Why nothing runs: the least scratchpad that would do, or else what is wrong whatever its size. Returns false.
bool search_explain_failure(Trials *trials, GError **error);
