#include "analysis/explain/explanation.h"
#include "cli/command.h"
#include "cli/long_run.h"
#include "cli/scenario_files.h"
#include "scenario/keys.h"
#include "search/program_search.h"

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(Config) config = NULL;
  const Program *written = invocation_resolve(invocation, &SCENARIO_KIND, invocation->arguments[0], &config, error);
  if (written == NULL) return false;
  g_autoptr(Program) program = program_copy(written);
  g_autofree Choices *open = g_new(Choices, program->stage_count);
  for (int stage = 0; stage < program->stage_count; stage++) {
    open[stage] = program->stages[stage].scenario->schedule.automatic;
    open[stage].access = true; // an explanation also tries the other ways of access
  }
  invocation_note_ignored_keys(config, program, open);
  LongRun long_run = {.advice = long_run_advice(&invocation->result.machine, false)};
  ResultOptions options = invocation->result;
  options.machine.progress = long_run_watch;
  options.machine.context = &long_run;
  g_autoptr(Explanation) explanation =
      program_tune_automatic(program, false, error) ? explanation_new(program, &options, error) : NULL;
  progress_clear(&long_run.progress);
  if (explanation == NULL) {
    config_locate_error(config, error);
    return false;
  }
  explanation_print(explanation, stdout, invocation->format);
  return true;
}

const Command explain_command = {
    .name = "explain",
    .usage = "SCENARIO",
    .summary = "Say why a scenario takes as long as it does, and what would help most",
    .description = "It shows what one step spends on transfers and on computation, which of the two\n"
                   "limits the run, and at which tile size that would change. It then simulates\n"
                   "changes to the hardware and the schedule, one at a time, and ranks them.",
    .example = "dmatile explain scenarios/examples/mean-filter.yaml",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_SET | OPTION_FORMAT | OPTION_EVERY_EVENT | OPTION_TOLERANCE,
    .run = run,
};
