#include "search/tune.h"

#include "output/terminal.h"
#include "result/budgeted_evaluation.h"
#include "search/skipped_options.h"
#include "search/stages.h"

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
  open.cores = open.cores && !schedule_has_grid(schedule);
  for (int loop = 0; loop < MAX_LOOPS; loop++) open.tile[loop] = omitted->tile[loop] || automatic->tile[loop];
  return open;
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
