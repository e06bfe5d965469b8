#include "base/number.h"
#include "base/outfile.h"
#include "cli/command.h"
#include "cli/long_run.h"
#include "cli/scenario_files.h"
#include "output/terminal.h"
#include "scenario/copy.h"
#include "scenario/write.h"
#include "search/tune_report.h"

#include <string.h>

enum { MOST_EFFORT = 100 };

static gboolean pareto;
static char *objective_text, *effort_text;
static volatile sig_atomic_t interrupted;

static void interrupt(int number G_GNUC_UNUSED) { interrupted = 1; }

// The search's line, and the bar of a full run, take turns on the terminal.
typedef struct {
  Progress search;
  int64_t predictions, simulations;
  LongRun long_run;
} Watcher;

static void watch_search(bool simulated, void *context) {
  Watcher *watcher = context;
  ++*(simulated ? &watcher->simulations : &watcher->predictions);
  if (!progress_is_due(&watcher->search)) return;
  g_autofree char *line =
      g_strdup_printf("Tuning: %s schedules predicted, %s simulated", number_brief((double)watcher->predictions).text,
                      number_brief((double)watcher->simulations).text);
  progress_show(&watcher->search, line);
}

static bool watch_run(double fraction, void *context) {
  Watcher *watcher = context;
  if (watcher->search.visible && fraction > 0) progress_clear(&watcher->search);
  return !interrupted && long_run_watch(fraction, &watcher->long_run);
}

static bool write_winner(const char *path, const Scenario *scenario, const TuneSummary *summary, GError **error) {
  g_autofree Scenario *tuned = scenario_copy(scenario);
  tuned->schedule = tune_summary_candidate(summary, 0)->schedule;
  g_autofree char *yaml = scenario_to_yaml(tuned, NULL);
  return outfile_write(path, yaml, strlen(yaml), error);
}

static bool run(const Invocation *invocation, GError **error) {
  const char *path = invocation->arguments[0], *output = invocation->output;
  int objective = OBJECTIVE_MAKESPAN;
  int64_t effort = 1;
  if (!option_choice("--objective", objective_text, OBJECTIVE_NAMES, &objective, error) ||
      !option_integer("--effort", effort_text, 1, MOST_EFFORT, &effort, error))
    return false;
  g_autoptr(Config) config = invocation_load(invocation, &SCENARIO_KIND, path, error);
  const Scenario *scenario = config != NULL ? config_resolve(config, error) : NULL;
  if (scenario == NULL) return false;
  if (config_axes(config)->len > 0)
    terminal_note("%s: `tune` ignores the sweep section; set keys to `auto` to tune each point of a sweep", path);
  const Choices chosen = tune_choices(scenario);
  invocation_note_ignored_keys(config, scenario, &chosen);
  sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
  Watcher watcher = {.search = progress_start("schedules", 0, 1)};
  const TuneSummaryOptions options = {.tune = {.free = choices_open(scenario),
                                               .objective = (TuneObjective)objective,
                                               .analytic = invocation->result.analytic,
                                               .effort = (double)effort,
                                               .interrupted = &interrupted,
                                               .progress = watch_search,
                                               .context = &watcher},
                                      .pareto = pareto,
                                      .winner = {.every_event = invocation->result.machine.every_event,
                                                 .tolerance = invocation->result.machine.tolerance,
                                                 .progress = watch_run,
                                                 .context = &watcher}};
  g_autoptr(TuneSummary) summary = tune_summary_new(scenario, &options, error);
  progress_clear(&watcher.search);
  progress_clear(&watcher.long_run.progress);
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
    {"pareto", 0, 0, G_OPTION_ARG_NONE, &pareto, "Also give the front of the objective against scratchpad", NULL},
    {"objective", 0, 0, G_OPTION_ARG_FILENAME, &objective_text, "What to minimise; edp is energy times makespan",
     "makespan|energy|edp"},
    {"effort", 0, 0, G_OPTION_ARG_FILENAME, &effort_text, "Search N times as long as usual", "N"},
    G_OPTION_ENTRY_NULL,
};

const Command tune_command = {
    .name = "tune",
    .usage = "SCENARIO",
    .summary = "Find the schedule with the least makespan or energy",
    .description = "Chooses each key of the schedule that the scenario leaves out or sets to `auto`.\n"
                   "Ties within 0.3% go to round sizes and few buffers, and then to fewer cores and\n"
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
