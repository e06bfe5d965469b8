// Running, predicting and tuning, in the same steps as the commands `run` and `tune`.
#include "library/result.h"
#include "library/scenario.h"
#include "library/simgrid_thread.h"
#include "result/program_result.h"
#include "scenario/program_write.h"
#include "scenario/write.h"
#include "search/program_search.h"
#include "search/tune_summary.h"

typedef struct {
  ResultOptions options;
  Program *program; // a copy, in which the chosen keys get their values
  GStrv chosen;
  Result result;
  GError **error;
} Evaluation;

static void run_as_it_stands(Evaluation *evaluation) {
  g_auto(ProgramResult) result;
  if (program_evaluate(evaluation->program, &evaluation->options, result_estimate_spread, &result, evaluation->error))
    evaluation->result = *result.total;
}

static void run(void *data) {
  Evaluation *evaluation = data;
  evaluation->chosen = program_automatic_keys(evaluation->program);
  if (program_tune_automatic(evaluation->program, evaluation->options.analytic, evaluation->error))
    run_as_it_stands(evaluation);
}

static void tune_kernel(Evaluation *evaluation) {
  Scenario *scenario = evaluation->program->stages->scenario;
  const Choices automatic = scenario->schedule.automatic;
  const TuneSummaryOptions options = {
      .tune = {.free = choices_open(scenario), .analytic = evaluation->options.analytic},
      .winner = evaluation->options.machine};
  g_autoptr(TuneSummary) summary = tune_summary_new(scenario, &options, evaluation->error);
  if (summary == NULL) return;
  scenario->schedule = tune_summary_candidate(summary, 0)->schedule;
  evaluation->result = tune_summary_candidate(summary, 0)->result;
  const Choices unused = choices_without(choices_unused(scenario), &automatic),
                chosen = choices_without(summary->free, &unused);
  evaluation->chosen = scenario_choice_keys(scenario, &chosen);
}

static void tune_program(Evaluation *evaluation) {
  const ProgramSearch search = {.options.analytic = evaluation->options.analytic, .chooses_omitted = true};
  g_autoptr(GArray) candidates = program_search(&search, evaluation->program, evaluation->error);
  if (candidates == NULL) return;
  program_free(evaluation->program);
  evaluation->program = g_steal_pointer(&g_array_index(candidates, ProgramCandidate, 0).program);
  program_fix_choices(evaluation->program);
  evaluation->chosen = program_decided_keys(evaluation->program);
  run_as_it_stands(evaluation);
}

static void tune(void *data) {
  Evaluation *evaluation = data;
  (program_only_kernel(evaluation->program, NULL) != NULL ? tune_kernel : tune_program)(evaluation);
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
  evaluation->program = program_copy(scenario->resolved);
  evaluation->error = &call.failure;
  if (analytic) job(evaluation);
  const bool ran = analytic || simgrid_thread_run(job, evaluation, &call.failure);
  g_autoptr(Program) program = evaluation->program;
  g_auto(GStrv) chosen = evaluation->chosen;
  if (call.failure == NULL) return public_result_new(context, program, chosen, &evaluation->result);
  if (ran) config_locate_error(scenario->config, &call.failure);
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
