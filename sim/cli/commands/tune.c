#include "base/outfile.h"
#include "cli/command.h"
#include "cli/long_run.h"
#include "cli/scenario_files.h"
#include "output/terminal.h"
#include "scenario/write.h"
#include "search/tune_report.h"

#include <string.h>

static gboolean pareto;
static volatile sig_atomic_t interrupted;

static void interrupt(int number G_GNUC_UNUSED) { interrupted = 1; }

static bool watch(double fraction, void *long_run) { return !interrupted && long_run_watch(fraction, long_run); }

static bool write_winner(const char *path, const Scenario *scenario, const TuneSummary *summary, GError **error) {
  g_autofree Scenario *tuned = g_memdup2(scenario, sizeof *scenario);
  tuned->schedule = tune_summary_candidate(summary, 0)->schedule;
  g_autofree char *yaml = scenario_to_yaml(tuned, NULL);
  return outfile_write(path, yaml, strlen(yaml), error);
}

static bool run(const Invocation *invocation, GError **error) {
  const char *path = invocation->arguments[0], *output = invocation->output;
  g_autoptr(Config) config = invocation_load(invocation, &SCENARIO_KIND, path, error);
  const Scenario *scenario = config != NULL ? config_resolve(config, error) : NULL;
  if (scenario == NULL) return false;
  if (config_axes(config)->len > 0)
    terminal_note("%s: `tune` ignores the sweep section; set keys to `auto` to tune each point of a sweep", path);
  invocation_note_ignored_keys(config, scenario, &(Freedom){.choices = choices_open(&scenario->schedule)});
  sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
  LongRun long_run = {0};
  const TuneSummaryOptions options = {.tune = {.free = choices_open(&scenario->schedule),
                                               .analytic = invocation->result.analytic,
                                               .interrupted = &interrupted},
                                      .pareto = pareto,
                                      .winner = {.every_event = invocation->result.machine.every_event,
                                                 .tolerance = invocation->result.machine.tolerance,
                                                 .progress = watch,
                                                 .context = &long_run}};
  g_autoptr(TuneSummary) summary = tune_summary_new(scenario, &options, error);
  progress_clear(&long_run.progress);
  if (summary == NULL) {
    config_locate_error(config, error);
    return false;
  }
  if (g_strcmp0(output, "-") != 0 || summary->interrupted)
    tune_report_print(stdout, invocation->format, scenario, summary);
  if (summary->interrupted)
    return error_set(error, ERROR_FAILURE, "interrupted: this is the best schedule so far%s",
                     output != NULL ? ", and no file was written" : "");
  return output == NULL || write_winner(output, scenario, summary, error);
}

static const GOptionEntry OPTIONS[] = {
    {"pareto", 0, 0, G_OPTION_ARG_NONE, &pareto, "Also give the front of makespan against scratchpad", NULL},
    G_OPTION_ENTRY_NULL,
};

const Command tune_command = {
    .name = "tune",
    .usage = "SCENARIO",
    .summary = "Find the schedule with the least makespan",
    .description = "Chooses each of tile, buffers, cores, order, sharing and fetch that the scenario\n"
                   "leaves out or sets to `auto`. Ties within 0.1% go to fewer cores, and then to\n"
                   "less scratchpad. In CSV and JSON the winner is the first row. Ctrl-C prints the\n"
                   "best schedule so far.",
    .example = "dmatile tune scenarios/examples/mean-filter.yaml --set schedule.tile.i=auto \\\n"
               "  --set schedule.tile.j=auto -o tuned.yaml",
    .least_arguments = 1,
    .most_arguments = 1,
    .shared = OPTION_SET | OPTION_FORMAT | OPTION_OUTPUT | OPTION_ANALYTIC | OPTION_EVERY_EVENT | OPTION_TOLERANCE,
    .output_help = "Write the tuned scenario to this file",
    .prints_report = true,
    .options = OPTIONS,
    .run = run,
};
