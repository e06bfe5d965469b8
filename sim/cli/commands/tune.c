#include "base/number.h"
#include "base/outfile.h"
#include "cli/command.h"
#include "cli/long_run.h"
#include "cli/scenario_files.h"
#include "output/terminal.h"

#include "scenario/program_write.h"
#include "search/program_search.h"
#include "search/program_tune_report.h"
#include "search/tune_report.h"

#include <string.h>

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

static bool write_winner(const char *path, const Program *winner, GError **error) {
  if (interrupted)
    return error_set(error, ERROR_FAILURE, "interrupted: this is the best schedule so far%s",
                     path != NULL ? ", and no file was written" : "");
  g_autofree char *yaml = path != NULL ? program_to_yaml(winner) : NULL;
  return path == NULL || outfile_write(path, yaml, strlen(yaml), error);
}

static bool prints_report(const Invocation *invocation) {
  return !outfile_names_stdout(invocation->output) || interrupted;
}

static void clear_progress(Watcher *watcher) {
  progress_clear(&watcher->search);
  progress_clear(&watcher->long_run.progress);
}

// One kernel gets the full report, with baselines and the range of good tiles. Returns the tuned program.
static Program *tune_kernel(const Invocation *invocation, const Program *program, TuneSummaryOptions options,
                            GError **error) {
  const Scenario *scenario = program->stages->scenario;
  options.tune.free = choices_open(scenario);
  g_autoptr(TuneSummary) summary = tune_summary_new(scenario, &options, error);
  clear_progress(options.tune.context);
  if (summary == NULL) return NULL;
  if (prints_report(invocation)) tune_report_print(stdout, invocation->format, scenario, summary);
  Program *tuned = program_copy(program);
  tuned->stages->scenario->schedule = tune_summary_candidate(summary, 0)->schedule;
  return tuned;
}

static Program *tune_program(const Invocation *invocation, const Program *program, const TuneSummaryOptions *options,
                             GError **error) {
  if (pareto) {
    error_format(error, ERROR_INPUT,
                 "--pareto takes one kernel that runs once; sweep platform.scratchpad.size with keys set to `auto`");
    return NULL;
  }
  g_autoptr(GArray) candidates =
      program_search(&(ProgramSearch){options->tune, .chooses_omitted = true}, program, error);
  Program *winner = candidates != NULL ? g_array_index(candidates, ProgramCandidate, 0).program : NULL;
  g_auto(ProgramResult) result = {0};
  if (winner != NULL) program_fix_choices(winner);
  const ResultOptions run = {.analytic = options->tune.analytic || interrupted, .machine = options->winner};
  const bool ran = winner != NULL && program_evaluate(winner, &run, result_estimate_spread, &result, error);
  clear_progress(options->tune.context);
  if (ran && prints_report(invocation))
    program_tune_report_print(stdout, invocation->format, options->tune.objective, candidates, &result);
  return ran ? program_copy(winner) : NULL;
}

static void note_ignored_keys(const Config *config, const Program *program) {
  g_autofree Choices *chosen = g_new(Choices, program->stage_count);
  for (int stage = 0; stage < program->stage_count; stage++)
    chosen[stage] = tune_choices(program->stages[stage].scenario);
  Program open = *program;
  open.mode_is_automatic |= program->mode_is_omitted;
  invocation_note_ignored_keys(config, &open, chosen);
}

static bool run(const Invocation *invocation, GError **error) {
  const char *path = invocation->arguments[0];
  int objective = OBJECTIVE_MAKESPAN;
  int64_t effort = 1;
  if (!option_choice("--objective", objective_text, OBJECTIVE_NAMES, &objective, error) ||
      !option_integer("--effort", effort_text, 1, MOST_EFFORT, &effort, error))
    return false;
  g_autoptr(Config) config = invocation_load(invocation, &SCENARIO_KIND, path, error);
  const Program *program = config != NULL ? config_resolve(config, error) : NULL;
  if (program == NULL) return false;
  if (config_axes(config)->len > 0)
    terminal_note("%s: `tune` ignores the sweep section; set keys to `auto` to tune each point of a sweep", path);
  note_ignored_keys(config, program);

  sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
  Watcher watcher = {.search = progress_start("schedules", 0, 1),
                     .long_run.advice = long_run_advice(&invocation->result.machine, true)};
  const TuneSummaryOptions options = {.tune = {.objective = (TuneObjective)objective,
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
  g_autoptr(Program) tuned = program_only_kernel(program, NULL) != NULL
                                 ? tune_kernel(invocation, program, options, error)
                                 : tune_program(invocation, program, &options, error);
  if (tuned == NULL) config_locate_error(config, error);
  return tuned != NULL && write_winner(invocation->output, tuned, error);
}

static const GOptionEntry OPTIONS[] = {
    {"pareto", 0, 0, G_OPTION_ARG_NONE, &pareto, "Also give the best schedules for smaller scratchpads", NULL},
    {"objective", 0, 0, G_OPTION_ARG_FILENAME, &objective_text, "What to minimise; edp is energy times makespan",
     "makespan|energy|edp"},
    {"effort", 0, 0, G_OPTION_ARG_FILENAME, &effort_text, "Search N times as long as usual", "N"},
    G_OPTION_ENTRY_NULL,
};

const Command tune_command = {
    .name = "tune",
    .usage = "SCENARIO",
    .summary = "Find the schedule with the least makespan or energy",
    .description = "It chooses each key of the schedule, such as the tile, that the scenario leaves\n"
                   "out or sets to `auto`. For a program it also chooses how the stages run\n"
                   "together, and where the arrays between them are kept.\n"
                   "\n"
                   "Among schedules within 0.3% of the best, it prefers round sizes and few buffers,\n"
                   "and then fewer cores and less scratchpad. In CSV and JSON the best schedule is\n"
                   "the first row. Ctrl-C prints the best one found so far.",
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
