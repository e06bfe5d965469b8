#include "sweep/scenario_evaluator.h"

#include "output/result_json.h"
#include "scenario/write.h"
#include "search/tune.h"

static GStrv open_keys(const void *document) {
  const Scenario *scenario = document;
  const Choices *automatic = &scenario->schedule.automatic;
  return choices_any(automatic) ? scenario_choice_keys(scenario, automatic) : NULL;
}

static void find_ignored(IgnoredKeys *ignored, const Config *config, const void *document) {
  const Scenario *scenario = document;
  ignored_keys_add(ignored, config, scenario, &scenario->schedule.automatic);
}

static json_t *describe(const void *document) { return scenario_to_json(document); }

static bool evaluate_fixed(const Scenario *scenario, const ResultOptions *options, Evaluation *evaluation,
                           GError **error) {
  Result result;
  GError *failure = NULL;
  if (result_evaluate(scenario, options, &result, &failure) && result.simulated && !options->spread_starts)
    result_estimate_spread(scenario, &result);
  const Outcome outcome = {&result, failure};
  columns_cells(&outcome, evaluation->cells);
  if (evaluation->wants_extra) evaluation->extra = result_json_details(scenario, &result);
  return error_pass_on(error, failure);
}

static bool evaluate(const void *document, Evaluation *evaluation, void *context, GError **error) {
  const ResultOptions *options = context;
  g_auto(GStrv) keys = open_keys(document);
  if (!keys) return evaluate_fixed(document, options, evaluation, error);
  g_autofree Scenario *tuned = g_memdup2(document, sizeof(Scenario));
  if (!tune_automatic(tuned, options->analytic, error)) return false;
  for (char **key = keys; *key; key++)
    g_hash_table_insert(evaluation->chosen, g_strdup(*key), scenario_value_text(tuned, *key));
  return evaluate_fixed(tuned, options, evaluation, error);
}

void scenario_evaluator_init(ScenarioEvaluator *evaluator, const ResultOptions *options) {
  *evaluator = (ScenarioEvaluator){.evaluator = {.names = evaluator->names,
                                                 .find_ignored = find_ignored,
                                                 .settings = evaluator->settings,
                                                 .evaluate = evaluate,
                                                 .open_keys = open_keys,
                                                 .describe = describe,
                                                 .context = &evaluator->options},
                                   .options = *options};
  columns_names(evaluator->names);
  g_snprintf(evaluator->settings, sizeof evaluator->settings, "analytic %d, every event %d, tolerance %a, spread %d",
             options->analytic, options->machine.every_event, options->machine.tolerance, options->spread_starts);
}
