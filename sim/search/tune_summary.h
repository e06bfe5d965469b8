// All that `dmatile tune` reports: the winner, and what stands beside it.
#pragma once

#include "result/result.h"
#include "result/schedule_bound.h"
#include "search/tune.h"

typedef enum { ROLE_WINNER, ROLE_SPREAD_WINNER, ROLE_BASELINE, ROLE_PARETO } Role;

typedef struct {
  Role role;
  const char *name, *title; // for CSV and JSON, and for people
  const char *why_absent;   // if set, a baseline has no answer, this says why, and the rest is empty
  Schedule schedule;
  Result result;
  GError *error; // a baseline may not fit
} Candidate;

typedef struct {
  int64_t least, most;
} TileRange;

typedef struct {
  Choices free;
  TuneObjective objective;
  ScheduleBound bound;
  GArray *candidates; // Candidate: the winner first, and the Pareto front last, by rising scratchpad
  // For each free loop, the extreme sizes that come close to the winner when nothing else changes; otherwise zeros.
  TileRange close[MAX_LOOPS];
  GPtrArray *skipped; // char *: each option that was left out for an unknown cost, with that cost's key
  int64_t predictions, simulations;
  bool analytic, interrupted;
} TuneSummary;

typedef struct {
  TuneOptions tune;
  bool pareto;
  MachineOptions winner; // for the winner's run; if that is abandoned, the winner is estimated
} TuneSummaryOptions;

// Fails as tune_schedule does.
TuneSummary *tune_summary_new(const Scenario *scenario, const TuneSummaryOptions *options, GError **error);
void tune_summary_free(TuneSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TuneSummary, tune_summary_free)

static inline const Candidate *tune_summary_candidate(const TuneSummary *summary, guint index) {
  return &g_array_index(summary->candidates, Candidate, index);
}
