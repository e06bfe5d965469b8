// Whether an unknown cost hides a better schedule than the winner.
#include "search/skipped_options.h"
#include "search/stages.h"

#include "base/number.h"
#include "schedule/cost.h"

#include <math.h>
#include <string.h>

static const double EFFORT = 0.3;

// With its costs at 0, a way of sharing or fetching nearly always gains a little.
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
  zero_if_unknown(&platform->cluster.barrier.points[0].value);
}

// No schedule does better than to divide the computation evenly among all cores.
static double least_makespan(const Trials *trials, const Trial *winner) {
  g_autofree Scenario *scenario = g_memdup2(&trials->scenario, sizeof *scenario);
  Result result;
  point_apply(&winner->point, &scenario->schedule);
  if (!result_evaluate(scenario, &(ResultOptions){.analytic = true}, &result, NULL)) return 0;
  const int64_t cores = trials->space.free.cores ? trials->space.most_cores : winner->point.cores;
  return scenario->kernel.compute * (double)result.iterations / (double)cores;
}

// A schedule that an unknown cost has ruled out.
typedef struct {
  char *key;                  // of that cost, or NULL if there is no such schedule; the caller frees it
  double cycles, best_cycles; // its own with the cost at 0, and the winner's
} Hidden;

static double makespan_of(const Trial *trial) {
  return trial == NULL ? INFINITY : isnan(trial->measured) ? trial->predicted : trial->measured;
}

static Hidden find_hidden(const Trials *known, const Trial *winner, void (*make_free)(Platform *), double gain) {
  Hidden hidden = {.best_cycles = makespan_of(winner)};
  if (!trials_may_work(known, INFINITY) ||
      (winner != NULL && hidden.best_cycles <= gain * least_makespan(known, winner)))
    return hidden;
  g_autofree Scenario *scenario = g_memdup2(&known->scenario, sizeof *scenario);
  point_apply(&known->space.given, &scenario->schedule);
  make_free(&scenario->platform);
  TuneOptions options = known->options;
  options.effort = EFFORT;
  g_autoptr(Trials) trials = trials_new(scenario, &options, false);
  trials->ceiling = hidden.best_cycles / gain;
  const Trial *best = search_all(trials);
  hidden.cycles = makespan_of(best);
  if (hidden.cycles >= trials->ceiling) return hidden;

  // That schedule's own refusal starts with the cost's key.
  g_autoptr(GError) refusal = NULL;
  double unused;
  scenario->platform = known->scenario.platform;
  point_apply(&best->point, &scenario->schedule);
  if (!result_predict(scenario, &unused, &refusal))
    hidden.key = g_strndup(refusal->message, strcspn(refusal->message, ":"));
  return hidden;
}

bool search_check_lines(const Trials *trials, const Trial *winner, GError **error) {
  if (!space_skips_lines(&trials->space)) return true;
  const Hidden hidden = find_hidden(trials, winner, make_lines_free, TUNE_CLOSE);
  g_autofree char *key = hidden.key;
  if (key == NULL) return true;
  g_autofree char *purpose =
      winner == NULL
          ? g_strdup("no schedule runs without it")
          : g_strdup_printf("it decides the best schedule: one that pays it could take "
                            "as little as %s cycles, against %s without it",
                            number_brief(round(hidden.cycles)).text, number_brief(round(hidden.best_cycles)).text);
  return cost_need(NAN, key, purpose, error);
}

char *search_describe_hidden_strategy(const Trials *trials, const Trial *winner) {
  if (!space_skips_strategies(&trials->space)) return NULL;
  const Hidden hidden = find_hidden(trials, winner, make_strategies_free, NOTABLE_GAIN);
  g_autofree char *key = hidden.key;
  return key == NULL
             ? NULL
             : g_strdup_printf("a schedule that would be %.1f times as fast if %s were 0; give that cost a value",
                               hidden.best_cycles / hidden.cycles, key);
}
