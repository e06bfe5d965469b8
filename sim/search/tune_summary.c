#include "search/tune_summary.h"

#include "result/budgeted_evaluation.h"
#include "search/baselines.h"
#include "search/skipped_options.h"
#include "search/stages.h"

#include <math.h>

static const double SPREAD_EFFORT = 0.25, PARETO_EFFORT = 0.2, RANGE_WORK = 60e3;

// From one point of the Pareto front to the next, the scratchpad shrinks by at least this factor.
static const double PARETO_STEP = 0.8;
enum { MOST_PARETO_VISITS = 1 << 16, MOST_ROUNDS = 3 };

// Baselines are shown only for comparison, so their makespans with spread starts get a small budget.
static const Budget BASELINE_SPREAD_BUDGET = {.exact = 25e3};

static bool is_interrupted(const TuneOptions *options) { return options->interrupted != NULL && *options->interrupted; }

// The caller frees it.
static Scenario *scenario_with(const Trials *trials, const Point *point) {
  Scenario *scenario = g_memdup2(&trials->scenario, sizeof *scenario);
  point_apply(point, &scenario->schedule);
  scenario->schedule.omitted = scenario->schedule.automatic = (Choices){0};
  return scenario;
}

static void add_spread(Candidate *candidate, const Scenario *scenario, Budget budget) {
  Result *result = &candidate->result;
  const SpreadMakespan spread = budgeted_spread(scenario, budget);
  result->spread_makespan_cycles = isnan(spread.cycles) ? result_makespan(result) : spread.cycles;
  result->spread_estimated = !(isnan(spread.cycles) ? result_is_exact(result) : spread.exact);
}

// A run is abandoned after Ctrl-C, or if it outlasts the simulator's clock.
static bool was_abandoned(const GError *error) { return g_error_matches(error, DMATILE_ERROR, ERROR_FAILURE); }

// Runs the schedule in full on `machine`. Without one, or if that run is abandoned, it is evaluated within a budget.
static void evaluate(const Trials *trials, const Point *point, const MachineOptions *machine, Candidate *candidate) {
  g_autofree Scenario *scenario = scenario_with(trials, point);
  const bool analytic = trials->options.analytic, in_full = analytic || machine != NULL;
  const ResultOptions options = {.analytic = analytic, .machine = machine != NULL ? *machine : (MachineOptions){0}};
  candidate->schedule = scenario->schedule;
  if (in_full) result_evaluate(scenario, &options, &candidate->result, &candidate->error);
  if (!in_full || was_abandoned(candidate->error)) {
    g_clear_error(&candidate->error);
    budgeted_evaluate(scenario, SECONDARY_BUDGET, &candidate->result, NULL, &candidate->error);
  }
  if (!analytic && candidate->error == NULL && candidate->role != ROLE_PARETO)
    add_spread(candidate, scenario, candidate->role == ROLE_BASELINE ? BASELINE_SPREAD_BUDGET : SECONDARY_BUDGET);
}

static void add_baselines(TuneSummary *summary, Trials *trials) {
  for (const Baseline *baseline = BASELINES; baseline->name != NULL && !is_interrupted(&trials->options); baseline++) {
    Point point = trials->space.given;
    Candidate candidate = {.role = ROLE_BASELINE, .name = baseline->name, .title = baseline->title};
    candidate.why_absent = baseline->propose(&trials->space, &point);
    space_round(&trials->space, &point);
    if (trials->space.hazardous) space_normalise(&trials->space, &point);
    if (candidate.why_absent == NULL) evaluate(trials, &point, NULL, &candidate);
    g_array_append_val(summary->candidates, candidate);
  }
}

static void count_work(TuneSummary *summary, const Trials *trials) {
  summary->predictions += trials->runnable->len;
  summary->simulations += trials->simulations;
}

// Lower bounds hold for any order of transfers. So spread starts can bring a schedule below `ceiling` only if its bound
// is below that.
static bool any_bound_below(const Trials *trials, double ceiling) {
  for (guint tried = 0; tried < trials->runnable->len; tried++)
    if (((const Trial *)trials->runnable->pdata[tried])->bound < ceiling) return true;
  return false;
}

// The schedule that is fastest with spread starts, as a trial of `together`, or NULL unless it is clearly faster then
// than the winner.
static Trial *search_with_spread_starts(TuneSummary *summary, Trials *together, const Trial *winner) {
  TuneOptions options = together->options;
  if (options.analytic || together->scenario.platform.host.launch > 0 || together->space.most_cores == 1 ||
      is_interrupted(&options))
    return NULL;
  options.effort = SPREAD_EFFORT;
  g_autoptr(Trials) trials = trials_new(&together->scenario, &options, true);
  Trial *to_beat = trials_predict(trials, &winner->point);
  trials_measure(trials, to_beat);
  trials->ceiling = to_beat->measured / TUNE_CLOSE;
  const Trial *best = any_bound_below(together, trials->ceiling) ? search_all(trials) : NULL;
  count_work(summary, trials);
  return best != NULL && best->measured < trials->ceiling ? trials_predict(together, &best->point) : NULL;
}

static void add_spread_winner(TuneSummary *summary, const Trials *trials, const Trial *best) {
  Candidate candidate = {.role = ROLE_SPREAD_WINNER, .name = "best_spread", .title = "best, spread starts"};
  evaluate(trials, &best->point, NULL, &candidate);
  g_array_append_val(summary->candidates, candidate);
}

// It is shown only if it beats the winner once the starts are spread.
static void review_spread_winner(TuneSummary *summary) {
  if (summary->candidates->len < 2 || tune_summary_candidate(summary, 1)->role != ROLE_SPREAD_WINNER) return;
  const Candidate *candidate = tune_summary_candidate(summary, 1);
  const double to_beat = tune_summary_candidate(summary, 0)->result.spread_makespan_cycles / TUNE_CLOSE;
  if (candidate->error != NULL || !(candidate->result.spread_makespan_cycles < to_beat))
    g_array_remove_index(summary->candidates, 1);
}

static void find_close_tiles(TuneSummary *summary, Trials *trials, const Trial *winner, bool may_simulate) {
  const Space *space = &trials->space;
  const double first = may_simulate ? trials->work : -INFINITY;
  for (int free = 0; free < space->loop_count; free++) {
    const int loop = space->loops[free];
    const double share = RANGE_WORK / space->loop_count, limit = first + share * (free + 1);
    summary->close[loop].least = search_furthest_close(trials, winner, loop, 1, limit - share / 2);
    summary->close[loop].most = search_furthest_close(trials, winner, loop, space_trips(space, loop), limit);
  }
}

// The front is built from its large end, at `first`, and a new point displaces those that are no faster.
static void add_to_front(TuneSummary *summary, guint first, const Trials *trials, const Point *point) {
  Candidate candidate = {.role = ROLE_PARETO, .name = "pareto", .title = "Pareto front"};
  evaluate(trials, point, NULL, &candidate);
  if (candidate.error != NULL) {
    g_clear_error(&candidate.error);
    return;
  }
  while (first < summary->candidates->len &&
         result_makespan(&tune_summary_candidate(summary, first)->result) >= result_makespan(&candidate.result))
    g_array_remove_index(summary->candidates, first);
  g_array_insert_val(summary->candidates, first, candidate);
}

// Tunes again for ever smaller scratchpads, down to the least that will do.
static void add_pareto_front(TuneSummary *summary, Trials *whole, const Trial *winner) {
  const guint first = summary->candidates->len;
  g_autofree Scenario *smaller = g_memdup2(&whole->scenario, sizeof *smaller);
  TuneOptions options = whole->options;
  options.effort = PARETO_EFFORT;
  add_to_front(summary, first, whole, &winner->point);
  const int64_t least = search_least_bytes(whole);
  for (int64_t bytes = winner->bytes; bytes != least && !is_interrupted(&options);) {
    smaller->platform.scratchpad.size = MAX(least < bytes ? least : 0, (int64_t)((double)bytes * PARETO_STEP));
    g_autoptr(Trials) trials = trials_new(smaller, &options, false);
    const Trial *best = search_all(trials);
    count_work(summary, trials);
    if (best == NULL || best->bytes >= bytes || space_visits(&whole->space, &best->point) > MOST_PARETO_VISITS) return;
    add_to_front(summary, first, whole, &best->point);
    bytes = best->bytes;
  }
}

static void clear_candidate(void *candidate) { g_clear_error(&((Candidate *)candidate)->error); }

// The searches around the winner can turn up a faster schedule, which then takes its place.
static Trial *search_around_winner(TuneSummary *summary, Trials *trials, Trial *winner, Trial **spread_winner) {
  *spread_winner = search_with_spread_starts(summary, trials, winner);
  if (*spread_winner != NULL) trials_measure(trials, *spread_winner);
  for (int round = 0; round < MOST_ROUNDS && !is_interrupted(&trials->options); round++) {
    if (search_is_beaten(trials, winner)) winner = search_break_ties(trials, RANGE_WORK);
    find_close_tiles(summary, trials, winner, true);
    if (!search_is_beaten(trials, winner)) break;
  }
  return winner;
}

typedef struct {
  TuneSummary *summary;
  const MachineOptions *machine;
  const Trial *evaluated; // whose result the first candidate holds
} Final;

// Returns false if the run failed or was abandoned.
static bool run_in_full(Trials *trials, Trial *trial, const MachineOptions *machine, Candidate *candidate) {
  g_clear_error(&candidate->error);
  evaluate(trials, &trial->point, machine, candidate);
  if (candidate->error != NULL || is_interrupted(&trials->options) ||
      !(candidate->result.simulated || trials->options.analytic))
    return false;
  trials_record(trials, trial, &candidate->result);
  return true;
}

static bool run_winner(Trials *trials, Trial *trial, void *context) {
  Final *final = context;
  if (trial == final->evaluated) return true;
  final->evaluated = trial;
  return run_in_full(trials, trial, final->machine, &g_array_index(final->summary->candidates, Candidate, 0));
}

// A row that shows a lower figure than the winner's is simulated in full, and then competes. Returns whether any did.
static bool enter_faster_rows(Trials *trials, const Final *final) {
  const double best = result_makespan(&tune_summary_candidate(final->summary, 0)->result);
  bool entered = false;
  for (guint row = 1; row < final->summary->candidates->len; row++) {
    Candidate *candidate = &g_array_index(final->summary->candidates, Candidate, row);
    if (candidate->why_absent != NULL || candidate->error != NULL || result_makespan(&candidate->result) >= best)
      continue;
    const Point point = point_of(&candidate->schedule);
    Trial *trial = trials_add_result(trials, &point, &candidate->result);
    if (!run_in_full(trials, trial, final->machine, candidate) || trial->measured >= trials->shown) continue;
    trials->shown = trial->measured;
    entered = true;
  }
  return entered;
}

// Runs the winner in full, and lets any schedule that has been simulated or shown take its place if it is faster.
static void settle_winner(TuneSummary *summary, Trials *trials, Trial *first, const MachineOptions *machine) {
  Final final = {summary, machine, NULL};
  Trial *winner = search_settle(trials, first, run_winner, &final);
  while (winner->basis != BASIS_MODEL && !is_interrupted(&trials->options) && enter_faster_rows(trials, &final))
    winner = search_settle(trials, winner, run_winner, &final);
  if (winner != first) find_close_tiles(summary, trials, winner, false);
  review_spread_winner(summary);
}

TuneSummary *tune_summary_new(const Scenario *scenario, const TuneSummaryOptions *options, GError **error) {
  g_autoptr(Trials) trials = trials_new(scenario, &options->tune, false);
  Trial *first = search_all(trials);
  if (first == NULL) {
    if (search_check_lines(trials, NULL, error)) search_explain_failure(trials, error);
    return NULL;
  }
  g_autoptr(TuneSummary) summary = g_new0(TuneSummary, 1);
  summary->free = trials->space.free;
  summary->analytic = options->tune.analytic;
  summary->candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
  summary->skipped = space_list_skipped(&trials->space);
  g_array_set_clear_func(summary->candidates, clear_candidate);
  Trial *spread_winner;
  trials_measure(trials, first);
  if (!search_check_lines(trials, first, error)) return NULL;
  char *hidden = search_describe_hidden_strategy(trials, first);
  if (hidden != NULL) g_ptr_array_add(summary->skipped, hidden);
  Trial *winner = search_around_winner(summary, trials, first, &spread_winner);
  g_array_append_vals(summary->candidates, &(Candidate){.role = ROLE_WINNER, .name = "best", .title = "best"}, 1);
  if (spread_winner != NULL) add_spread_winner(summary, trials, spread_winner);
  if (baselines_apply(&trials->space)) add_baselines(summary, trials);
  if (options->pareto && !is_interrupted(&options->tune)) add_pareto_front(summary, trials, winner);
  settle_winner(summary, trials, winner, &options->winner);
  if (!error_pass_on(error, g_steal_pointer(&g_array_index(summary->candidates, Candidate, 0).error))) return NULL;
  count_work(summary, trials);
  summary->interrupted = is_interrupted(&options->tune);
  return g_steal_pointer(&summary);
}

void tune_summary_free(TuneSummary *summary) {
  g_array_unref(summary->candidates);
  g_ptr_array_unref(summary->skipped);
  g_free(summary);
}
