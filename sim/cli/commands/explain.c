#include "analysis/explain/explanation.h"
#include "cli/command.h"
#include "cli/long_run.h"
#include "cli/scenario_files.h"
#include "scenario/keys.h"
#include "search/tune.h"

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(Config) config = NULL;
  const Scenario *written = invocation_resolve(invocation, &SCENARIO_KIND, invocation->arguments[0], &config, error);
  if (written == NULL) return false;
  g_autofree Scenario *scenario = g_memdup2(written, sizeof *written);
  // An explanation also tries the other ways of access.
  Choices open = scenario->schedule.automatic;
  open.access = true;
  invocation_note_ignored_keys(config, scenario, &open);
  LongRun long_run = {0};
  ResultOptions options = invocation->result;
  options.machine.progress = long_run_watch;
  options.machine.context = &long_run;
  g_autoptr(Explanation) explanation =
      tune_automatic(scenario, false, error) ? explanation_new(scenario, &options, error) : NULL;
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
    .description = "Takes one step apart, gives the regime and the tile at which it flips, the\n"
                   "scratchpad's use, where the time went and the analytic model's formula, and\n"
                   "then simulates single changes of hardware and schedule.",
    .example = "dmatile explain scenarios/examples/mean-filter.yaml",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_SET | OPTION_FORMAT | OPTION_EVERY_EVENT | OPTION_TOLERANCE,
    .run = run,
};
