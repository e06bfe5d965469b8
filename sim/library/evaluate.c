// Running, predicting and tuning, in the same steps as the commands `run` and `tune`.
#include "library/result.h"
#include "library/scenario.h"
#include "library/simgrid_thread.h"
#include "search/tune_summary.h"

typedef struct {
  ResultOptions options;
  Scenario scenario; // a copy, in which the chosen keys get their values
  Choices chosen;
  Result result;
  GError **error;
} Evaluation;

static void run(void *data) {
  Evaluation *evaluation = data;
  Scenario *scenario = &evaluation->scenario;
  const ResultOptions *options = &evaluation->options;
  evaluation->chosen = scenario->schedule.automatic;
  if (!tune_automatic(scenario, options->analytic, evaluation->error) ||
      !result_evaluate(scenario, options, &evaluation->result, evaluation->error))
    return;
  if (evaluation->result.simulated && !options->spread_starts) result_estimate_spread(scenario, &evaluation->result);
}

static void tune(void *data) {
  Evaluation *evaluation = data;
  const Choices automatic = evaluation->scenario.schedule.automatic;
  const TuneSummaryOptions options = {
      .tune = {.free = choices_open(&evaluation->scenario), .analytic = evaluation->options.analytic},
      .winner = evaluation->options.machine};
  g_autoptr(TuneSummary) summary = tune_summary_new(&evaluation->scenario, &options, evaluation->error);
  if (summary == NULL) return;
  evaluation->scenario.schedule = tune_summary_candidate(summary, 0)->schedule;
  evaluation->result = tune_summary_candidate(summary, 0)->result;
  const Choices unused = choices_without(choices_unused(&evaluation->scenario), &automatic);
  evaluation->chosen = choices_without(summary->free, &unused);
}

static dmatile_result *evaluate(const dmatile_scenario *scenario, void (*job)(void *evaluation), bool analytic,
                                dmatile_error **error) {
  if (!require_argument(scenario, error)) return NULL;
  dmatile_context *context = scenario->context;
  g_auto(Call) call = call_begin(context, error);
  g_autofree Evaluation *evaluation = g_new0(Evaluation, 1);
  evaluation->options =
      (ResultOptions){.analytic = analytic,
                      .spread_starts = context->spread_starts,
                      .machine = {.every_event = context->every_event, .tolerance = context->tolerance}};
  evaluation->scenario = *scenario->resolved;
  evaluation->error = &call.failure;
  if (analytic)
    job(evaluation);
  else if (!simgrid_thread_run(job, evaluation, &call.failure))
    return NULL;
  if (call.failure == NULL)
    return public_result_new(context, &evaluation->scenario, &evaluation->chosen, &evaluation->result);
  config_locate_error(scenario->config, &call.failure);
  return NULL;
}

dmatile_result *dmatile_run(const dmatile_scenario *scenario, dmatile_error **error) {
  return evaluate(scenario, run, false, error);
}

dmatile_result *dmatile_predict(const dmatile_scenario *scenario, dmatile_error **error) {
  return evaluate(scenario, run, true, error);
}

dmatile_result *dmatile_tune(const dmatile_scenario *scenario, dmatile_error **error) {
  return evaluate(scenario, tune, false, error);
}

dmatile_result *dmatile_tune_analytic(const dmatile_scenario *scenario, dmatile_error **error) {
  return evaluate(scenario, tune, true, error);
}
