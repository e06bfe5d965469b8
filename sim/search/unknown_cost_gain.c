#include "search/unknown_cost_gain.h"

#include "base/number.h"
#include "schedule/cost.h"
#include "search/stages.h"

#include <math.h>
#include <string.h>

static const double EFFORT = 0.2;

// With its costs at 0, a way of working nearly always gains a little.
static const double NOTABLE_GAIN = 1.1;

static void zero_if_unknown(double *cost) {
  if (isnan(*cost)) *cost = 0;
}

static void make_lines_free(Platform *platform) {
  for (int direction = 0; direction < DIRECTIONS; direction++)
    zero_if_unknown(&platform->dma.costs[direction].per_line);
}

static void make_strategies_free(Platform *platform) {
  zero_if_unknown(&platform->core.copy_per_byte);
  zero_if_unknown(&platform->network.per_byte);
  zero_if_unknown(&platform->network.synchronisation);
  zero_if_unknown(&platform->network.per_command);
  zero_if_unknown(&platform->cluster.barrier.points[0].value);
  // A cost for their copies would give lanes to a chip that has none.
  if (platform->lanes.count > 1) zero_if_unknown(&platform->lanes.copy);
  zero_if_unknown(&platform->lanes.barrier);
  zero_if_unknown(&platform->middle.setup);
  if (platform->middle.per_byte.count == 0) platform->middle.per_byte = (Curve){1, {{1, 0}}};
}

// A schedule that an unknown cost has ruled out.
typedef struct {
  char *key;          // of that cost, or NULL if there is no such schedule; the caller frees it
  double value, best; // its own with the cost at 0, and the winner's
} Hidden;

static double value_of(const Trial *trial, bool analytic) {
  return trial == NULL ? INFINITY : analytic || isnan(trial->measured) ? trial->predicted : trial->measured;
}

static Hidden find_hidden(const Trials *known, const Trial *winner, void (*make_free)(Platform *), double gain,
                          bool analytic) {
  Hidden hidden = {.best = value_of(winner, analytic)};
  if (tune_is_interrupted(&known->options)) return hidden;
  g_autofree Scenario *scenario = space_given_scenario(&known->space);
  make_free(&scenario->platform);
  TuneOptions options = known->options;
  options.effort *= EFFORT;
  options.analytic |= analytic;
  g_autoptr(Trials) trials = trials_new(scenario, &options, false);
  trials->ceiling = hidden.best / gain;
  const Trial *best = search_run(trials);
  hidden.value = value_of(best, analytic);
  if (hidden.value >= trials->ceiling) return hidden;

  // That schedule's own refusal starts with the cost's key.
  g_autoptr(GError) refusal = NULL;
  double unused;
  scenario->platform = known->space.scenario.platform;
  point_apply(&best->point, &scenario->schedule);
  if (!result_predict(scenario, &unused, &refusal))
    hidden.key = g_strndup(refusal->message, strcspn(refusal->message, ":"));
  return hidden;
}

bool search_check_lines(const Trials *trials, const Trial *winner, GError **error) {
  g_autofree Scenario *scenario = space_given_scenario(&trials->space);
  if (!offers_lack_lines(scenario, &trials->space.free)) return true;
  const Hidden hidden = find_hidden(trials, winner, make_lines_free, 1 + TUNE_CLOSE, false);
  g_autofree char *key = hidden.key;
  if (key == NULL) return true;
  g_autofree char *purpose = NULL;
  if (winner == NULL)
    purpose = g_strdup("no schedule runs without it");
  else if (trials->options.objective != OBJECTIVE_MAKESPAN)
    purpose = g_strdup_printf("it decides the best schedule: one that pays it could be %.0f%% better",
                              100 * (1 - hidden.value / hidden.best));
  else
    purpose = g_strdup_printf("it decides the best schedule: one that pays it could take "
                              "as little as %s cycles, against %s without it",
                              number_brief(round(hidden.value)).text, number_brief(round(hidden.best)).text);
  return cost_need(NAN, key, purpose, error);
}

char *search_describe_hidden_strategy(const Trials *trials, const Trial *winner) {
  g_autofree Scenario *scenario = space_given_scenario(&trials->space);
  g_autoptr(GPtrArray) skipped = offers_list_skipped(scenario, &trials->options.free);
  if (skipped->len == 0) return NULL;
  const Hidden hidden = find_hidden(trials, winner, make_strategies_free, NOTABLE_GAIN, true);
  g_autofree char *key = hidden.key;
  return key == NULL ? NULL
                     : g_strdup_printf("a schedule that would be %.1f times as %s if %s were 0; give that cost a value",
                                       hidden.best / hidden.value,
                                       trials->options.objective == OBJECTIVE_MAKESPAN ? "fast" : "good", key);
}
