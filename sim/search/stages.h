// The stages of a search. Each spends about the work that it is given (trials.h), or less.
#pragma once

#include "search/trials.h"

// Makespans within this factor of the best are ties.
#define TUNE_TIE 1.001

// Predicts tiles whose sides are powers of two, downhill from the squarest. Returns those that can run, the best
// prediction first. The caller frees the array.
GPtrArray *search_power_of_two_tiles(Trials *trials, double work);

// Predicts schedules: all of them if there are few enough, and otherwise those that annealing leads to.
void search_analytic(Trials *trials, double work);

// Simulates the most promising of those predicted, and then the neighbours of the fastest.
void search_simulated(Trials *trials, double work);

// Simulates the leaders that the model alone has measured, and the first of the power-of-two tiles, even if that takes
// long.
void search_confirm(Trials *trials, const GPtrArray *power_of_two_tiles, double work);

// Among the ties for the fastest, the one with the fewest cores and then the least scratchpad. NULL if nothing runs.
Trial *search_break_ties(Trials *trials, double work);

// The same among the trials that have been measured already.
Trial *search_smallest_tie(const Trials *trials);

double search_slowest_tie(const Trials *trials);
bool search_is_beaten(const Trials *trials, const Trial *winner);

// All the stages. A schedule without any competitor is not measured.
Trial *search_all(Trials *trials);

// Runs the trial's schedule as fully as the caller needs, and records that. Returns false if it could not.
typedef bool Runner(Trials *trials, Trial *trial, void *context);

// Runs the winner and, if it turns out to be slower than a schedule that has been simulated, that one in its place.
Trial *search_settle(Trials *trials, Trial *winner, Runner *run, void *context);

// The size nearest to `end` that one loop of the winner's tile can take while its makespan stays close. It
// simulates until the trials' work is near `limit`, and then goes by the model.
int64_t search_furthest_close(Trials *trials, const Trial *winner, int loop, int64_t end, double limit);

// Every tile has lines, so an unknown cost for them must not decide the winner, which may be NULL. This searches again
// with that cost at 0, and refuses if that finds a schedule that is more than TUNE_CLOSE faster.
bool search_check_lines(const Trials *trials, const Trial *winner, GError **error);

// A platform offers a way of sharing or fetching by giving its costs. If one that it does not offer could gain much,
// this says how much and names the cost. Otherwise it is NULL. The caller frees it.
char *search_describe_hidden_strategy(const Trials *trials, const Trial *winner);

// The smallest scratchpad in which some schedule runs, or COUNT_OVERFLOW if none does.
int64_t search_least_bytes(Trials *trials);

// Why nothing runs: the least scratchpad that would do, or else what is wrong whatever its size. Returns false.
bool search_explain_failure(Trials *trials, GError **error);
