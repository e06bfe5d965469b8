#include "search/tune.h"

#include "output/terminal.h"
#include "result/budgeted_evaluation.h"
#include "search/tune_search.h"

#include <math.h>

// The work of each stage for a kernel of one or two free loops.
static const double EXPLORING_WORK = 100e3, DECIDING_WORK = 220e3, TRIMMING_WORK = 60e3;

// Most searches need little or none of these.
static const double ROUND_TILES_WORK = 2e6, CONFIRMING_WORK = 2e6;

bool choices_any(const Choices *choices) {
  bool any = choices->cores || choices->buffers || choices->order || choices->sharing || choices->fetch;
  for (int loop = 0; loop < MAX_LOOPS; loop++) any = any || choices->tile[loop];
  return any;
}

Choices choices_open(const Schedule *schedule) {
  const Choices *omitted = &schedule->omitted, *automatic = &schedule->automatic;
  Choices open = {.cores = omitted->cores || automatic->cores,
                  .buffers = omitted->buffers || automatic->buffers,
                  .order = omitted->order || automatic->order,
                  .sharing = omitted->sharing || automatic->sharing,
                  .fetch = omitted->fetch || automatic->fetch};
  for (int loop = 0; loop < MAX_LOOPS; loop++) open.tile[loop] = omitted->tile[loop] || automatic->tile[loop];
  return open;
}

Trial *search_all(Trials *trials) {
  const double effort = trials->options.effort;
  const bool many_loops = trials->space.loop_count > 2;
  g_autoptr(GPtrArray) round_tiles = search_round_tiles(trials, effort * ROUND_TILES_WORK);
  search_explore(trials, effort * EXPLORING_WORK * (many_loops ? 3 : 1));
  if (trials->runnable->len == 1) return trials->runnable->pdata[0];
  const double limit = trials->work + effort * DECIDING_WORK * (many_loops ? 2 : 1);
  search_decide(trials, limit - trials->work);
  // Where runs are too long to simulate, the model decides, and gets the work that is left.
  if (trials->unsimulated > 0 && trials_may_work(trials, limit)) {
    search_explore(trials, limit - trials->work);
    search_decide(trials, 0);
  }
  search_confirm(trials, round_tiles, effort * CONFIRMING_WORK);
  return isinf(trials->ceiling) ? search_trim(trials, effort * TRIMMING_WORK * (many_loops ? 4 : 1))
                                : trials_leader(trials);
}

// The caller simulates the winner anyway, so only a prediction that has beaten a simulation is checked here.
static bool check_prediction(Trials *trials, Trial *trial, void *context G_GNUC_UNUSED) {
  Result result;
  point_apply(&trial->point, &trials->scenario.schedule);
  if (trial->basis != BASIS_MODEL || trials->simulations == 0 ||
      !result_evaluate(&trials->scenario, &(ResultOptions){.machine.tolerance = BUDGETED_TOLERANCE}, &result, NULL))
    return false;
  trials_record(trials, trial, &result);
  return true;
}

bool tune_schedule(Scenario *scenario, const TuneOptions *options, GError **error) {
  g_autoptr(Trials) trials = trials_new(scenario, options, false);
  Trial *winner = search_all(trials);
  if (winner != NULL) winner = search_settle(trials, winner, check_prediction, NULL);
  if (!search_check_lines(trials, winner, error)) return false;
  if (winner == NULL) return search_explain_failure(trials, error);
  point_apply(&winner->point, &scenario->schedule);
  return true;
}

bool tune_automatic(Scenario *scenario, bool analytic, GError **error) {
  const TuneOptions options = {.free = scenario->schedule.automatic, .analytic = analytic};
  return !choices_any(&options.free) || tune_schedule(scenario, &options, error);
}

void tune_note_skipped(const Scenario *scenario, const Choices *free) {
  if (!choices_any(free)) return;
  g_autofree Space *space = g_new(Space, 1);
  space_init(space, scenario, free);
  g_autoptr(GPtrArray) skipped = space_list_skipped(space);
  for (guint s = 0; s < skipped->len; s++) terminal_note("skipped %s", (const char *)skipped->pdata[s]);
}

char *tune_tile_text(const Scenario *scenario) {
  GString *text = g_string_new(NULL);
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    g_string_append_printf(text, "%s%s=%" G_GINT64_FORMAT, loop > 0 ? " " : "", scenario->kernel.loops[loop].name,
                           scenario->schedule.tile[loop]);
  return g_string_free(text, FALSE);
}
