#include "search/tune_summary.h"

#include "result/budgeted_evaluation.h"
#include "scenario/copy.h"
#include "schedule/cost.h"
#include "search/baselines.h"
#include "search/least_scratchpad.h"
#include "search/selection.h"
#include "search/stages.h"
#include "search/tile_sensitivity.h"
#include "search/unknown_cost_gain.h"

#include <math.h>

static const double SPREAD_EFFORT = 0.15, PARETO_EFFORT = 0.15;

// The work for the ranges of close tiles, and for a row that stands beside the winner.
static const double RANGE_WORK = 20e3, ROW_WORK = 10e3, MOST_ROW_WORK = 100e6;

// From one point of the Pareto front to the next, the scratchpad shrinks by at least this factor.
static const double PARETO_STEP = 0.8;

enum { MOST_ROUNDS = 3 };

// A makespan with spread starts is shown only for comparison.
static const Budget WINNER_SPREAD_BUDGET = {.exact = 25e3, .attempted = 25e3}, ROW_SPREAD_BUDGET = {.exact = 5e3};

typedef struct {
  TuneSummary *summary;
  const TuneSummaryOptions *options;
  Trials *trials;
} Builder;

static Candidate *row_at(const Builder *builder, guint row) {
  return &g_array_index(builder->summary->candidates, Candidate, row);
}

static double value_of(const Builder *builder, const Candidate *candidate) {
  if (candidate->why_absent != NULL || candidate->error != NULL) return INFINITY;
  return trials_value(builder->trials, result_makespan(&candidate->result), candidate->result.dynamic_joules);
}

static void add_spread(Candidate *candidate, const Scenario *scenario, Budget budget) {
  Result *result = &candidate->result;
  const SpreadMakespan spread = budgeted_spread(scenario, budget);
  result->spread_makespan_cycles = isnan(spread.cycles) ? result_makespan(result) : spread.cycles;
  result->spread_estimated = !(isnan(spread.cycles) ? result_is_exact(result) : spread.exact);
}

// A run is abandoned after Ctrl-C, or if it outlasts the simulator's clock.
static bool was_abandoned(const GError *error) { return g_error_matches(error, DMATILE_ERROR, ERROR_FAILURE); }

// Beside a Pareto front every row is simulated, so the work grows until it is enough for a sample.
static void screen_row(const Builder *builder, const Scenario *scenario, Candidate *candidate) {
  enum { GROWTH = 8 };
  double work = ROW_WORK;
  while (screening_evaluate(scenario, work, &candidate->result, &candidate->error) && builder->options->pareto &&
         !candidate->result.simulated && work < MOST_ROW_WORK && !tune_is_interrupted(&builder->options->tune))
    work *= GROWTH;
}

// Runs the schedule on `machine`. Without one, or if that run is abandoned, it is screened. Returns whether it was not.
static bool evaluate(const Builder *builder, const Point *point, const MachineOptions *machine, Candidate *candidate) {
  g_autofree Scenario *scenario = scenario_copy(&builder->trials->space.scenario);
  point_apply(point, &scenario->schedule);
  choices_fix(scenario);
  const bool analytic = builder->options->tune.analytic;
  const ResultOptions options = {.analytic = analytic, .machine = machine != NULL ? *machine : (MachineOptions){0}};
  candidate->schedule = scenario->schedule;
  g_clear_error(&candidate->error);
  bool in_full = analytic || machine != NULL;
  if (in_full && !result_evaluate(scenario, &options, &candidate->result, &candidate->error))
    in_full = !was_abandoned(candidate->error);
  if (!in_full) {
    g_clear_error(&candidate->error);
    screen_row(builder, scenario, candidate);
  }
  if (!analytic && candidate->error == NULL && candidate->role != ROLE_PARETO)
    add_spread(candidate, scenario, candidate->role == ROLE_BASELINE ? ROW_SPREAD_BUDGET : WINNER_SPREAD_BUDGET);
  return in_full && candidate->error == NULL;
}

static void add_baselines(const Builder *builder) {
  Space *space = &builder->trials->space;
  for (const Baseline *baseline = BASELINES; baseline->name != NULL && !tune_is_interrupted(&builder->options->tune);
       baseline++) {
    Point point = space->given;
    Candidate candidate = {.role = ROLE_BASELINE, .name = baseline->name, .title = baseline->title};
    candidate.why_absent = baseline->propose(space, &point);
    if (g_strcmp0(candidate.why_absent, "") == 0) continue;
    space_round(space, &point);
    if (space->hazardous) space_normalise(space, &point);
    if (candidate.why_absent == NULL) evaluate(builder, &point, NULL, &candidate);
    g_array_append_val(builder->summary->candidates, candidate);
  }
}

static void count_work(TuneSummary *summary, const Trials *trials) {
  summary->predictions += trials->runnable->len;
  summary->simulations += trials->simulations;
}

// A further search begins with the best of the main one.
static Trials *search_again(const Builder *builder, const Scenario *scenario, double effort, bool spread) {
  enum { RECALLED = 16 };
  const Trials *known = builder->trials;
  TuneOptions options = known->options;
  options.effort *= effort;
  Trials *trials = trials_new(scenario, &options, spread);
  for (guint rank = 0; rank < MIN(known->measured->len, RECALLED); rank++)
    trials_predict(trials, &((const Trial *)known->measured->pdata[rank])->point);
  return trials;
}

// Lower bounds hold for any order of transfers. So spread starts can bring a schedule below `ceiling` only if its bound
// is below that.
static bool any_bound_below(const Trials *trials, double ceiling) {
  for (guint tried = 0; tried < trials->runnable->len; tried++)
    if (((const Trial *)trials->runnable->pdata[tried])->bound < ceiling) return true;
  return false;
}

// The schedule that is fastest with spread starts, as a trial of the main search, or NULL unless it is clearly faster
// then than the winner.
static Trial *search_with_spread_starts(const Builder *builder, const Trial *winner) {
  Trials *together = builder->trials;
  const TuneOptions *options = &together->options;
  g_autofree Scenario *scenario = space_given_scenario(&together->space);
  if (options->analytic || options->objective != OBJECTIVE_MAKESPAN ||
      cost_start(scenario, 1) > cost_start(scenario, 0) || together->space.most_cores == 1 ||
      tune_is_interrupted(options))
    return NULL;
  g_autoptr(Trials) trials = search_again(builder, scenario, SPREAD_EFFORT, true);
  Trial *to_beat = trials_predict(trials, &winner->point);
  trials_measure(trials, to_beat);
  trials->ceiling = to_beat->measured / (1 + TUNE_CLOSE);
  const Trial *best = any_bound_below(together, trials->ceiling) ? search_run(trials) : NULL;
  count_work(builder->summary, trials);
  return best != NULL && best->measured < trials->ceiling ? trials_predict(together, &best->point) : NULL;
}

// It is shown only if it beats the winner once the starts are spread.
static void add_spread_winner(const Builder *builder, const Trial *best) {
  Candidate candidate = {.role = ROLE_SPREAD_WINNER, .name = "best_spread", .title = "best, spread starts"};
  evaluate(builder, &best->point, NULL, &candidate);
  if (candidate.error == NULL &&
      candidate.result.spread_makespan_cycles * (1 + TUNE_CLOSE) < row_at(builder, 0)->result.spread_makespan_cycles)
    g_array_append_val(builder->summary->candidates, candidate);
  else
    g_clear_error(&candidate.error);
}

static void find_close_tiles(const Builder *builder, const Trial *winner) {
  Trials *trials = builder->trials;
  const Subset *tiled = &trials->space.tiled[TIER_SCRATCHPAD];
  const double first = trials_work(trials);
  for (int free = 0; free < tiled->count; free++) {
    const int loop = tiled->at[free];
    const double share = RANGE_WORK / tiled->count, limit = first + share * (free + 1);
    const int64_t extent = space_extent(&trials->space, &winner->point, TIER_SCRATCHPAD, loop);
    builder->summary->close[loop].least = search_furthest_close(trials, winner, loop, 1, limit - share / 2);
    builder->summary->close[loop].most = search_furthest_close(trials, winner, loop, extent, limit);
  }
}

// The front is built from its large end, at `first`, and a new point displaces those that are no better.
static void add_to_front(const Builder *builder, guint first, Candidate candidate) {
  GArray *rows = builder->summary->candidates;
  while (first < rows->len && value_of(builder, row_at(builder, first)) >= value_of(builder, &candidate))
    g_array_remove_index(rows, first);
  g_array_insert_val(rows, first, candidate);
}

// Tunes again for ever smaller scratchpads, down to the least that will do.
static void add_pareto_front(const Builder *builder) {
  const guint first = builder->summary->candidates->len;
  g_autofree Scenario *smaller = space_given_scenario(&builder->trials->space);
  Candidate candidate = *row_at(builder, 0);
  candidate.role = ROLE_PARETO;
  candidate.name = "pareto";
  candidate.title = "Pareto front";
  const int64_t least = search_least_bytes(builder->trials);
  while (candidate.error == NULL) {
    add_to_front(builder, first, candidate);
    const int64_t bytes = candidate.result.scratchpad_bytes;
    if (bytes <= least || tune_is_interrupted(&builder->options->tune)) return;
    smaller->platform.scratchpad.size = MAX(least, (int64_t)((double)bytes * PARETO_STEP));
    g_autoptr(Trials) trials = search_again(builder, smaller, PARETO_EFFORT, false);
    const Trial *best = search_run(trials);
    count_work(builder->summary, trials);
    if (best == NULL) return;
    evaluate(builder, &best->point, NULL, &candidate);
  }
  g_clear_error(&candidate.error);
}

static void clear_candidate(void *candidate) { g_clear_error(&((Candidate *)candidate)->error); }

// A lead that rests on a sample must be clear.
static bool is_beaten(const Trials *trials, const Trial *winner) {
  const Trial *leader = trials_leader(trials);
  return trial_score(winner) >
         trial_score(leader) * trials_margin(trials, leader->basis == BASIS_EXACT ? TUNE_TIE : TUNE_CLOSE);
}

// The scan for close tiles can turn up a better schedule, which then takes the winner's place.
static Trial *scan_around(const Builder *builder, Trial *winner) {
  Trials *trials = builder->trials;
  for (int round = 1; !tune_is_interrupted(&trials->options); round++) {
    if (is_beaten(trials, winner)) winner = search_select(trials, trials_work(trials) + RANGE_WORK);
    find_close_tiles(builder, winner);
    if (round == MOST_ROUNDS || !is_beaten(trials, winner)) break;
  }
  return winner;
}

// Runs the winner in full, into the first row. If its sample was too kind, the next best gets its turn.
static const Trial *run_winner(const Builder *builder, Trial *winner) {
  Trials *trials = builder->trials;
  const Trial *best = NULL;
  Candidate *first = row_at(builder, 0), next = *first;
  for (int round = 0; round < MOST_ROUNDS && winner != best; round++) {
    const bool in_full = evaluate(builder, &winner->point, &builder->options->winner, &next);
    if (in_full) trials_record(trials, winner, &next.result);
    if (best == NULL || (in_full && trial_score(winner) < trial_score(best))) {
      *first = next;
      next.error = NULL;
      best = winner;
    }
    if (!in_full || !is_beaten(trials, best)) break;
    winner = search_winner(trials)->basis == BASIS_EXACT ? search_winner(trials) : trials_leader(trials);
  }
  g_clear_error(&next.error);
  return best;
}

// A row that shows a lower figure than the winner's is simulated in full, and wins if it still does. An estimate must
// be lower by more than a tie. Returns the winner.
static const Trial *enter_better_rows(const Builder *builder, const Trial *winner) {
  for (guint row = builder->summary->candidates->len - 1; row > 0 && !tune_is_interrupted(&builder->options->tune);
       row--) {
    Candidate *candidate = row_at(builder, row), *first = row_at(builder, 0);
    const Point point = point_of(&candidate->schedule);
    const bool exact = builder->options->tune.analytic || result_is_exact(&candidate->result);
    if (value_of(builder, candidate) * trials_margin(builder->trials, exact ? 0 : TUNE_TIE) >=
            value_of(builder, first) ||
        !evaluate(builder, &point, &builder->options->winner, candidate) ||
        value_of(builder, candidate) >= value_of(builder, first))
      continue;
    evaluate(builder, &point, &builder->options->winner, first);
    Trial *trial = trials_predict(builder->trials, &point);
    trials_record(builder->trials, trial, &first->result);
    winner = trial;
  }
  return winner;
}

static void add_rows(const Builder *builder, Trial *leading) {
  TuneSummary *summary = builder->summary;
  Trial *spread_winner = search_with_spread_starts(builder, leading);
  if (spread_winner != NULL) trials_measure(builder->trials, spread_winner);
  leading = scan_around(builder, leading);
  g_array_append_vals(summary->candidates, &(Candidate){.role = ROLE_WINNER, .name = "best", .title = "best"}, 1);
  const Trial *winner = run_winner(builder, leading);
  if (row_at(builder, 0)->error != NULL) return;
  if (spread_winner != NULL && spread_winner != winner) add_spread_winner(builder, spread_winner);
  if (baselines_apply(&builder->trials->space)) add_baselines(builder);
  winner = enter_better_rows(builder, winner);
  if (builder->options->pareto && !tune_is_interrupted(&builder->options->tune)) {
    add_pareto_front(builder);
    winner = enter_better_rows(builder, winner);
  }
  if (winner != leading) find_close_tiles(builder, winner);
}

TuneSummary *tune_summary_new(const Scenario *scenario, const TuneSummaryOptions *options, GError **error) {
  if (!tune_objective_check(options->tune.objective, &scenario->platform, error)) return NULL;
  g_autoptr(Trials) trials = trials_new(scenario, &options->tune, false);
  Trial *leading = search_run(trials);
  if (leading != NULL) trials_measure(trials, leading);
  if (!search_check_lines(trials, leading, error)) return NULL;
  if (leading == NULL) {
    search_explain_failure(trials, error);
    return NULL;
  }
  g_autoptr(TuneSummary) summary = g_new(TuneSummary, 1);
  *summary = (TuneSummary){.free = trials->space.free,
                           .objective = options->tune.objective,
                           .bound = trials->bound,
                           .candidates = g_array_new(FALSE, FALSE, sizeof(Candidate)),
                           .skipped = tune_list_skipped(scenario, &options->tune.free),
                           .analytic = options->tune.analytic};
  g_array_set_clear_func(summary->candidates, clear_candidate);
  char *hidden = search_describe_hidden_strategy(trials, leading);
  if (hidden != NULL) g_ptr_array_add(summary->skipped, hidden);
  const Builder builder = {summary, options, trials};
  add_rows(&builder, leading);
  if (!error_pass_on(error, g_steal_pointer(&row_at(&builder, 0)->error))) return NULL;
  count_work(summary, trials);
  summary->interrupted = tune_is_interrupted(&options->tune);
  return g_steal_pointer(&summary);
}

void tune_summary_free(TuneSummary *summary) {
  g_array_unref(summary->candidates);
  g_ptr_array_unref(summary->skipped);
  g_free(summary);
}
