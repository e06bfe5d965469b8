#include "search/tune.h"

#include "output/terminal.h"
#include "search/least_scratchpad.h"
#include "search/stages.h"
#include "search/unknown_cost_gain.h"

Choices tune_choices(const Scenario *scenario) {
  const Choices open = choices_open(scenario);
  g_autofree Space *space = g_new(Space, 1);
  space_init(space, scenario, &open);
  return space->free;
}

bool tune_schedule(Scenario *scenario, const TuneOptions *options, GError **error) {
  if (!tune_objective_check(options->objective, &scenario->platform, error)) return false;
  g_autoptr(Trials) trials = trials_new(scenario, options, false);
  const Trial *winner = search_run(trials);
  if (!search_check_lines(trials, winner, error)) return false;
  if (winner == NULL) return search_explain_failure(trials, error);
  point_apply(&winner->point, &scenario->schedule);
  return true;
}

bool tune_automatic(Scenario *scenario, bool analytic, GError **error) {
  if (!choices_any(&scenario->schedule.automatic)) return true;
  return tune_schedule(scenario, &(TuneOptions){.free = scenario->schedule.automatic, .analytic = analytic}, error);
}

GPtrArray *tune_list_skipped(const Scenario *scenario, const Choices *free) {
  GPtrArray *skipped = offers_list_skipped(scenario, free);
  if (offers_lack_lines(scenario, free))
    g_ptr_array_insert(skipped, 0,
                       g_strdup("tiles with commands of several lines, since platform.dma.per_line is unknown"));
  return skipped;
}

void tune_note_skipped(const Scenario *scenario, const Choices *free) {
  if (!choices_any(free)) return;
  g_autoptr(GPtrArray) skipped = tune_list_skipped(scenario, free);
  for (guint s = 0; s < skipped->len; s++) terminal_note("skipped %s", (const char *)skipped->pdata[s]);
}
