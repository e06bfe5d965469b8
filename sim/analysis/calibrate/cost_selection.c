#include "analysis/calibrate/cost_selection.h"

#include "analysis/calibrate/descent.h"
#include "analysis/calibrate/global_search.h"
#include "analysis/calibrate/identifiability.h"
#include "analysis/calibrate/surrogate_correction.h"
#include "output/progress.h"
#include "scenario/program.h"
#include "scenario/write.h"

#include <math.h>
#include <string.h>

const char *const SELECTION_COSTS[] = {"platform.bus.per_byte",
                                       "platform.dma.setup",
                                       "platform.dma.latency",
                                       "platform.dma.issue",
                                       "platform.dma.per_byte",
                                       "platform.dma.per_line",
                                       "platform.dma.per_command",
                                       "platform.core.overhead",
                                       "platform.bus.per_command",
                                       "platform.host.launch",
                                       "platform.host.launch_growth",
                                       "platform.host.skew",
                                       "platform.bus.blocking",
                                       "platform.bus.header",
                                       "platform.dma.latency_per_byte",
                                       "platform.bus.concurrent_per_byte",
                                       "platform.cluster.link_per_byte",
                                       "platform.cluster.barrier",
                                       "platform.core.copy_per_byte",
                                       "platform.network.per_byte",
                                       "platform.network.synchronisation",
                                       "platform.middle.per_byte",
                                       "platform.middle.setup",
                                       NULL};

enum { MAX_PASSES = 4, MAX_TABLE_ENTRIES = 8, ROWS_PER_UNKNOWN = 2 };
static const double STEP_PRECISION = 0.2, ROUNDING = 1e-9;

typedef struct {
  Objective *objective;
  const Prior *prior;
  Fit fit;
  int changes;
  int entry_count;
  int64_t entries[MAX_TABLE_ENTRIES]; // where a table may have one
  int trials;
  Progress progress; // of the most trials that there can be
} Selection;

// `platform.dma.get.setup` for `platform.dma.setup`, interned; NULL if the cost has no directions.
static const char *directed_name(const char *cost, Direction direction) {
  const char *last = strrchr(cost, '.');
  g_autofree char *name =
      g_strdup_printf("%.*s.%s%s", (int)(last - cost), cost, direction == DIRECTION_GET ? "get" : "put", last);
  KeyMatch match;
  return key_find(&SCENARIO_KEYS, name, &match, NULL) ? g_intern_string(name) : NULL;
}

static int find_directed(const Fit *fit, const char *cost, Direction direction) {
  const char *name = directed_name(cost, direction);
  return name != NULL ? fit_find(fit, name) : -1;
}

bool selection_has_cost(const Fit *fit, const char *cost) {
  return fit_find(fit, cost) >= 0 || find_directed(fit, cost, DIRECTION_GET) >= 0 ||
         find_directed(fit, cost, DIRECTION_PUT) >= 0;
}

static bool differs_by_direction(const Prior *prior, const char *cost) {
  if (directed_name(cost, DIRECTION_GET) == NULL) return false;
  g_autofree char *get = scenario_value_text(&prior->scenario, directed_name(cost, DIRECTION_GET));
  g_autofree char *put = scenario_value_text(&prior->scenario, directed_name(cost, DIRECTION_PUT));
  return g_strcmp0(get, put) != 0;
}

// The Bayesian information criterion's penalty for one more unknown, in units of loss.
static double bic_penalty(const Selection *selection, const Fit *larger) {
  return fmax(log(selection->objective->rows), 4) * objective_noise(selection->objective, larger);
}

static bool has_rows_for(const Selection *selection, const Fit *fit) {
  return fit->count * ROWS_PER_UNKNOWN <= selection->objective->rows && fit->count < MAX_UNKNOWNS / 2;
}

static void accept_if(Selection *selection, const Fit *trial, bool wanted) {
  if (wanted) selection->fit = *trial;
  selection->changes += wanted;
}

// Fits a trial that has more unknowns, and returns whether its gain exceeds their penalty.
static bool is_worth_adding(const Selection *selection, Fit *trial) {
  if (!has_rows_for(selection, trial)) return false;
  descent_run(selection->objective, trial, STEP_PRECISION);
  return trial->loss < selection->fit.loss - (trial->count - selection->fit.count) * bic_penalty(selection, trial);
}

// The threshold for removing an unknown is a little lower than that for adding it, so that the selection cannot cycle.
static void try_smaller(Selection *selection, Fit *trial) {
  descent_run(selection->objective, trial, STEP_PRECISION);
  const double saving = 0.9 * (selection->fit.count - trial->count) * bic_penalty(selection, &selection->fit);
  accept_if(selection, trial, trial->loss < selection->fit.loss + saving);
}

static void rename_key(Fit *fit, int first, const char *name) {
  KeyMatch match;
  key_find(&SCENARIO_KEYS, name, &match, NULL);
  for (int u = first + fit_entries(fit, first) - 1; u >= first; u--) {
    fit->unknowns[u].name = g_intern_string(name);
    fit->unknowns[u].key = match.key;
  }
}

static void split_key(Fit *fit, int first) {
  const char *cost = fit->unknowns[first].name;
  const int entries = fit_entries(fit, first);
  for (int e = 0; e < entries; e++) fit_insert(fit, first + entries + e, fit->unknowns[first + e]);
  rename_key(fit, first + entries, directed_name(cost, DIRECTION_PUT));
  rename_key(fit, first, directed_name(cost, DIRECTION_GET));
}

static bool is_separable(Objective *objective, const Fit *fit, int first) {
  g_autofree Identifiability *identifiabilities = identifiability_measure(objective, fit);
  for (int u = first; u < fit->count; u++)
    if (identifiabilities[u].shows && identifiabilities[u].unique > INSEPARABLE_SHARE) return true;
  return false;
}

// A least time that binds in one row alone can absorb that row's noise, and nothing would contradict it.
static bool acts_on_several_rows(Objective *objective, const Fit *fit, int position) {
  g_autofree double *with = g_new(double, objective->rows);
  g_autofree double *without = g_new(double, objective->rows);
  Fit free_of_it = *fit;
  free_of_it.unknowns[position].value = unknown_allowed(&fit->unknowns[position], 0);
  if (!objective_residuals(objective, fit, with, NULL) || !objective_residuals(objective, &free_of_it, without, NULL))
    return true;
  int rows = 0;
  for (int row = 0; row < objective->rows; row++) rows += fabs(with[row] - without[row]) > ROUNDING;
  return rows > 1;
}

// Replaces `best` with the trial if its new cost is worth adding, and fits better than any other form of it so far.
static void try_new_cost(const Selection *selection, Fit trial, int position, Fit *best) {
  if (!search_reveal(selection->objective, &trial, position)) return;
  trial.unknowns[position].scale = trial.unknowns[position].value;
  if (is_worth_adding(selection, &trial) && acts_on_several_rows(selection->objective, &trial, position) &&
      trial.loss < best->loss)
    *best = trial;
}

// A cost that the scenario has already is refitted whenever the rows determine it. A new one must gain more than its
// penalty.
static void try_key(Selection *selection, const char *name) {
  Fit trial = selection->fit;
  const int first = prior_add_key(selection->prior, &trial, name);
  if (first < 0 || !has_rows_for(selection, &trial) || isnan(trial.unknowns[first].prior)) return;
  Unknown *unknown = &trial.unknowns[first];
  if (unknown->prior > 0 && is_separable(selection->objective, &trial, first)) {
    descent_run(selection->objective, &trial, STEP_PRECISION);
    accept_if(selection, &trial, true);
    return;
  }
  Fit best = selection->fit;
  try_new_cost(selection, trial, first, &best);
  // Rows of one core contradict a plain skew, so it is also tried as a table that is 0 for them.
  if (g_str_has_suffix(name, ".skew") && trial.count == first + 1 && selection->entry_count > 1 &&
      selection->entries[0] == 1) {
    unknown->at = selection->entries[1];
    try_new_cost(selection, trial, first, &best);
  }
  accept_if(selection, &best, best.count > selection->fit.count);
}

static void try_split(Selection *selection, const char *cost) {
  Fit trial = selection->fit;
  split_key(&trial, fit_find(&trial, cost));
  accept_if(selection, &trial, is_worth_adding(selection, &trial));
}

static void try_cost(Selection *selection, const char *cost) {
  if (prior_is_overridden(selection->objective, cost)) return;
  if (!selection_has_cost(&selection->fit, cost) && !differs_by_direction(selection->prior, cost))
    try_key(selection, cost);
  if (directed_name(cost, DIRECTION_GET) == NULL) return;
  if (fit_find(&selection->fit, cost) >= 0) {
    try_split(selection, cost);
    return;
  }
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++)
    if (find_directed(&selection->fit, cost, direction) < 0) try_key(selection, directed_name(cost, direction));
}

// A barrier's table goes by a cluster's cores, and the entries on offer are the cores in use. A skew that one core pays
// too stays plain, since as a table it could stand in for the launch.
static bool takes_entries(const Unknown *unknown) {
  if (g_str_has_suffix(unknown->name, ".skew")) return unknown->at > 1;
  return unknown->key->type == KEY_TABLE && strcmp(unknown->name, "platform.cluster.barrier") != 0;
}

static void try_entry(Selection *selection, int first, int64_t at) {
  Fit trial = selection->fit;
  const int end = first + fit_entries(&trial, first);
  int position = first;
  while (position < end && trial.unknowns[position].at < at) position++;
  if (position < end && trial.unknowns[position].at == at) return;
  const Curve curve = fit_curve(&trial, first);
  Unknown entry = trial.unknowns[first];
  entry.at = at;
  entry.prior = NAN;
  entry.scale = entry.value = (unknown_is_alpha(&entry) ? curve_shared : curve_at)(&curve, (double)at);
  if (entry.scale == 0) entry.scale = trial.unknowns[first].scale;
  fit_insert(&trial, position, entry);
  accept_if(selection, &trial, is_worth_adding(selection, &trial));
}

// A pass tries adding each cost, then adding table entries, and then removing unknowns.
enum { TRIALS_PER_PASS = G_N_ELEMENTS(SELECTION_COSTS) - 1 + 2 };

static void count_trial(Selection *selection) { progress_update(&selection->progress, ++selection->trials); }

static void grow(Selection *selection) {
  for (const char *const *cost = SELECTION_COSTS; *cost != NULL; cost++) {
    try_cost(selection, *cost);
    count_trial(selection);
  }
  for (int u = 0; u < selection->fit.count; u += fit_entries(&selection->fit, u))
    for (int e = selection->entry_count - 1; e >= 0 && takes_entries(&selection->fit.unknowns[u]); e--)
      try_entry(selection, u, selection->entries[e]);
  count_trial(selection);
}

// What the scenario gives stays, except for a plain α, which a table's entries can replace.
static void try_without(Selection *selection, int position) {
  Fit trial = selection->fit;
  const Unknown unknown = trial.unknowns[position];
  const int first = fit_find(&trial, unknown.name), entries = fit_entries(&trial, first);
  const bool in_given_table = entries > 1 && !isnan(trial.unknowns[first + 1].prior);
  if (entries == 1 ? unknown.prior != 0 : in_given_table || !takes_entries(&unknown)) return;
  fit_remove(&trial, position, 1);
  if (entries == 2 && unknown_is_alpha(&unknown)) {
    Unknown *plain = &trial.unknowns[first];
    plain->value /= (double)plain->at;
    plain->scale /= (double)plain->at;
    plain->at = 1;
  }
  try_smaller(selection, &trial);
}

static void try_merge(Selection *selection, const char *cost) {
  Fit trial = selection->fit;
  const int put = find_directed(&trial, cost, DIRECTION_PUT);
  if (put < 0 || find_directed(&trial, cost, DIRECTION_GET) < 0 || differs_by_direction(selection->prior, cost)) return;
  fit_remove(&trial, put, fit_entries(&trial, put));
  rename_key(&trial, find_directed(&trial, cost, DIRECTION_GET), cost);
  try_smaller(selection, &trial);
}

static void prune(Selection *selection) {
  for (int u = selection->fit.count - 1; u >= 0; u--) try_without(selection, u);
  for (const char *const *cost = SELECTION_COSTS; *cost != NULL; cost++) try_merge(selection, *cost);
  count_trial(selection);
}

// The numbers of cores that the rows use, thinned out evenly if they are many.
static void list_entries(Selection *selection) {
  g_autofree bool *used = g_new0(bool, MAX_CORES + 1);
  g_autofree int *counts = g_new0(int, MAX_CORES);
  int found = 0;
  objective_assume(selection->objective, &selection->fit, NULL);
  for (int row = 0; row < selection->objective->rows; row++) {
    const Scenario *scenario = measurements_kernel(selection->objective->measurements, row, NULL);
    if (scenario != NULL) used[scenario->schedule.cores] = true;
  }
  for (int cores = 1; cores <= MAX_CORES; cores++)
    if (used[cores]) counts[found++] = cores;
  selection->entry_count = MIN(found, MAX_TABLE_ENTRIES);
  for (int e = 0; e < selection->entry_count; e++)
    selection->entries[e] = counts[e * (found - 1) / MAX(selection->entry_count - 1, 1)];
}

// The costs that the rows cannot run without: the missing ones, and those that are `unknown` and needed.
static void add_needed(Selection *selection) {
  Fit *fit = &selection->fit;
  for (const char *const *cost = SELECTION_COSTS; *cost != NULL; cost++) {
    const int first =
        prior_is_overridden(selection->objective, *cost) ? -1 : prior_add_key(selection->prior, fit, *cost);
    if (first >= 0 && !isnan(fit->unknowns[first].prior)) fit->count = first;
  }
  for (int u = fit->count - 1; u >= 0; u--) {
    Fit fewer = *fit;
    fit_remove(&fewer, u, 1);
    if (isfinite(objective_score(selection->objective, &fewer))) *fit = fewer;
  }
}

bool selection_choose(Objective *objective, const Prior *prior, Fit *fit, GError **error) {
  Selection selection = {.objective = objective, .prior = prior};
  add_needed(&selection);
  list_entries(&selection);
  if (!search_from_many_starts(objective, &selection.fit, error)) return false;
  selection.progress = progress_start("trials of costs", 0, MAX_PASSES * TRIALS_PER_PASS);
  for (int pass = 0; pass < MAX_PASSES; pass++) {
    // A correction at a point that fits the rows badly would be worse than no correction.
    if (pass > 0 && !correction_set(objective, &selection.fit, error)) return false;
    selection.changes = 0;
    grow(&selection);
    prune(&selection);
    progress_clear(&selection.progress);
    if (pass > 0 && selection.changes == 0) break;
  }
  *fit = selection.fit;
  return true;
}
