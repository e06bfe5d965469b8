#include "sweep/scenario_evaluator.h"

#include "output/result_json.h"
#include "scenario/choices.h"
#include "scenario/program_write.h"
#include "search/program_search.h"

static GStrv open_keys(const void *document) {
  return program_is_automatic(document) ? program_automatic_keys(document) : NULL;
}

static void find_ignored(IgnoredKeys *ignored, const Config *config, const void *document) {
  ignored_keys_add(ignored, config, document, NULL);
}

static json_t *describe(const void *document) { return program_to_json(document); }

static bool evaluate_fixed(const Program *program, const ResultOptions *options, Evaluation *evaluation,
                           GError **error) {
  g_auto(ProgramResult) result;
  GError *failure = NULL;
  program_evaluate(program, options, result_estimate_spread, &result, &failure);
  columns_cells(&(Outcome){result.total, failure}, evaluation->cells);
  if (evaluation->wants_extra) evaluation->extra = result_json_of_program(&result, result.total, NO_STAGE);
  return error_pass_on(error, failure);
}

static bool evaluate(const void *document, Evaluation *evaluation, void *context, GError **error) {
  const ResultOptions *options = context;
  g_auto(GStrv) keys = open_keys(document);
  if (!keys) return evaluate_fixed(document, options, evaluation, error);
  g_autoptr(Program) tuned = program_copy(document);
  if (!program_tune_automatic(tuned, options->analytic, error)) return false;
  for (char **key = keys; *key; key++)
    g_hash_table_insert(evaluation->chosen, g_strdup(*key), program_value_text(tuned, *key));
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
