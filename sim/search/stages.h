// The stages of a search, and the questions that are asked around its winner. A `limit` is on trials_work, and may be
// overrun a little.
#pragma once

#include "search/trials.h"

typedef struct {
  double tries;       // schedules
  double least, most; // work
} Allowance;

// The most work is for a schedule that is this far from the bound. One that is nearer has less to gain, and gets less.
#define WIDE_GAP 0.05

static inline double allowance_at(const Allowance *allowance, const Trials *trials, double value) {
  const double gap = (value / trials->least - 1) / (trials_margin(trials, WIDE_GAP) - 1);
  return MAX(allowance->least, allowance->most * (gap < 1 ? gap : 1));
}

// All the stages. NULL if nothing runs. A schedule without any competitor is not measured.
Trial *search_run(Trials *trials);

// Predicts an expert's starts, and climbs from the best of each family of them.
void search_by_model(Trials *trials, Allowance allowance);

// Simulates what may beat the leader, given how the model has missed so far, and predicts the best ones' neighbours.
void search_by_simulation(Trials *trials, Allowance allowance);

// Looks for plainer ties, simulates the finalists more fully and with other costs, and returns the winner.
Trial *search_select(Trials *trials, double limit);

// The winner among the trials that have been measured already.
Trial *search_winner(const Trials *trials);

// The size nearest to `end` that one loop of the winner's tile can take while its objective stays close. It simulates
// until the work is near `limit`, and then goes by the model.
int64_t search_furthest_close(Trials *trials, const Trial *winner, int loop, int64_t end, double limit);

// Every tile has lines, so an unknown cost for them must not decide the winner, which may be NULL. This searches again
// with that cost at 0, and refuses if that finds a schedule that is better by more than TUNE_CLOSE.
bool search_check_lines(const Trials *trials, const Trial *winner, GError **error);

// A platform offers a way of working by giving its costs. If one that it does not offer could gain much, this says how
// much and names the cost. Otherwise it is NULL. The caller frees it.
char *search_describe_hidden_strategy(const Trials *trials, const Trial *winner);

// The smallest scratchpad in which some schedule runs, or COUNT_OVERFLOW if none does.
int64_t search_least_bytes(Trials *trials);

// Why nothing runs: the least scratchpad that would do, or else what is wrong whatever its size. Returns false.
bool search_explain_failure(Trials *trials, GError **error);
