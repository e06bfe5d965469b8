#include "cli/command.h"
#include "cli/long_run.h"
#include "cli/run_timeline.h"
#include "cli/scenario_files.h"
#include "output/program_report.h"
#include "output/result_json.h"
#include "output/terminal.h"
#include "result/budgeted_evaluation.h"
#include "result/columns.h"
#include "scenario/program_write.h"
#include "search/program_search.h"
#include "search/tune.h"

#include <string.h>

typedef struct {
  const char *path;
  Config *config; // NULL until loaded
  GError *error;
} Job;

typedef struct {
  const Invocation *invocation;
  GPtrArray *keys; // columns in front of the results: those of --set, then those that any scenario leaves to `auto`
  bool has_stages; // some scenario does, and so there is a column for them
  Table *table;    // NULL for the text report
  LongRun watch;
  Timeline *timeline; // of the job in hand, if one was asked for
} Batch;

// The scenario as written, or NULL with the job's error set.
static const Program *load(Job *job, const Invocation *invocation) {
  if (job->error != NULL) return NULL;
  if (job->config == NULL) job->config = invocation_load(invocation, &SCENARIO_KIND, job->path, &job->error);
  return job->config != NULL ? config_resolve(job->config, &job->error) : NULL;
}

static void add_key(GPtrArray *keys, char *key) {
  if (g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
    g_free(key);
  else
    g_ptr_array_add(keys, key);
}

// The header must name every scenario's `auto` keys before the first row. A config is large, so a batch loads again
// whatever can be read twice.
static void collect_keys(Batch *batch, Job *jobs, guint count) {
  for (const char *const *set = batch->invocation->sets; *set != NULL; set++)
    add_key(batch->keys, config_assigned_key(*set));
  for (Job *job = jobs; job < jobs + count; job++) {
    const Program *program = load(job, batch->invocation);
    batch->has_stages |= program != NULL && program_has_stages(program);
    g_autofree char **chosen = program != NULL ? program_automatic_keys(program) : NULL;
    for (char **key = chosen; key != NULL && *key != NULL; key++) add_key(batch->keys, *key);
    if (count > 1 && g_file_test(job->path, G_FILE_TEST_IS_REGULAR)) g_clear_pointer(&job->config, config_free);
  }
}

static Table *start_table(const Batch *batch) {
  g_autofree const char **names = g_new(const char *, 2 + batch->keys->len + MAX_RESULT_COLUMNS);
  int count = 0;
  names[count++] = "scenario";
  if (batch->has_stages) names[count++] = "stage";
  for (guint k = 0; k < batch->keys->len; k++) names[count++] = batch->keys->pdata[k];
  count += columns_names(names + count);
  return table_new(stdout, batch->invocation->format, names, count);
}

// What became of one scenario.
typedef struct {
  const char *path;
  GStrv chosen;         // the keys that the tuner gives their values
  const Program *tuned; // NULL unless they have them
  ProgramResult result; // its total is NULL if the program was not run
} Run;

// As given to --set, unless the tuner chose it.
static char *key_value(const Invocation *invocation, const Run *run, const char *key) {
  if (run->tuned != NULL && g_strv_contains((const char *const *)run->chosen, key))
    return program_value_text(run->tuned, key);
  for (const char *const *set = invocation->sets; *set != NULL; set++) {
    g_autofree char *assigned = config_assigned_key(*set);
    const char *sign = strchr(*set, '=');
    if (sign != NULL && strcmp(assigned, key) == 0) return g_strdup(sign + 1);
  }
  return NULL;
}

static void add_row(const Batch *batch, const Run *run, int stage, const Outcome *outcome) {
  g_autofree Cell *cells = g_new(Cell, 2 + batch->keys->len + MAX_RESULT_COLUMNS);
  g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
  Cell *cell = cells;
  *cell++ = cell_text(run->path);
  if (batch->has_stages) *cell++ = cell_text(stage == NO_STAGE ? "total" : run->tuned->stages[stage].name);
  for (guint k = 0; k < batch->keys->len; k++) {
    g_ptr_array_add(values, key_value(batch->invocation, run, batch->keys->pdata[k]));
    *cell++ = cell_verbatim(values->pdata[k]);
  }
  columns_cells(outcome, cell);
  json_auto_t *details = batch->invocation->format == FORMAT_JSON && outcome->result != NULL
                             ? result_json_of_program(&run->result, outcome->result, stage)
                             : NULL;
  table_add(batch->table, cells, details);
}

static void add_rows(const Batch *batch, const Run *run, const GError *error) {
  const int stages =
      error == NULL && run->tuned != NULL && program_has_stages(run->tuned) ? run->tuned->stage_count : 0;
  for (int stage = 0; stage < stages; stage++) {
    Result result;
    program_result_of_stage(&run->result, stage, &result);
    add_row(batch, run, stage, &(Outcome){&result, NULL});
  }
  add_row(batch, run, NO_STAGE, &(Outcome){run->result.total, error});
}

// Nobody asked for this figure, so a long run gets only as much work as it takes to see whether it recurs at once.
static void add_spread_makespan(const Scenario *scenario, Result *result) {
  const SpreadMakespan spread = budgeted_spread(scenario, (Budget){.exact = 10e3, .attempted = 500});
  result->spread_makespan_cycles = spread.cycles;
  result->spread_estimated = !spread.exact;
}

static bool evaluate(Batch *batch, Program *program, Run *run, GError **error) {
  ResultOptions options = batch->invocation->result;
  options.machine.progress = long_run_watch;
  options.machine.context = &batch->watch;
  batch->watch.advice = long_run_advice(&options.machine, true);
  run->chosen = program_automatic_keys(program);
  if (!program_tune_automatic(program, options.analytic, error)) return false;
  const Scenario *last = program->stages[program->stage_count - 1].scenario;
  tune_note_skipped(last, &last->schedule.automatic);
  run->tuned = program;
  batch->watch.progress = (Progress){0};
  const bool evaluated =
      run_timeline_make(program, &options.machine, &batch->timeline, error) &&
      program_evaluate(program, &options, batch->table == NULL ? add_spread_makespan : result_estimate_spread,
                       &run->result, error);
  progress_clear(&batch->watch.progress);
  return evaluated;
}

static void run_job(Batch *batch, Job *job) {
  const Program *written = load(job, batch->invocation);
  g_autoptr(Program) program = written != NULL ? program_copy(written) : NULL;
  Run run = {.path = job->path};
  if (program != NULL) {
    invocation_note_unused_sweep(batch->invocation, job->config, job->path);
    invocation_note_ignored_keys(job->config, program, NULL);
    if (!evaluate(batch, program, &run, &job->error)) config_locate_error(job->config, &job->error);
  }
  if (batch->table != NULL) {
    add_rows(batch, &run, job->error);
  } else if (job->error == NULL) {
    terminal_print(stdout, STYLE_BOLD, "%s", job->path);
    putchar('\n');
    program_report_print(stdout, &run.result, run.chosen);
  }
  program_result_clear(&run.result);
  g_strfreev(run.chosen);
  if (job->error == NULL && batch->timeline != NULL) run_timeline_show(batch->timeline, job->path, &job->error);
  g_clear_pointer(&batch->timeline, timeline_free);
  g_clear_pointer(&job->config, config_free);
}

static bool run_jobs(Batch *batch, Job *jobs, guint count, GError **error) {
  guint failures = 0;
  ErrorKind worst = ERROR_INPUT;
  for (Job *job = jobs; job < jobs + count; job++) {
    if (batch->table == NULL && job > jobs) putchar('\n');
    run_job(batch, job);
    fflush(stdout);
    if (job->error == NULL || count == 1) continue;
    failures++;
    worst = MAX(worst, (ErrorKind)job->error->code);
    terminal_note("%s", job->error->message);
    g_clear_error(&job->error);
  }
  if (batch->table != NULL) table_end(batch->table);
  if (jobs[0].error == NULL)
    return failures == 0 || error_set(error, worst, "%u of %u scenarios gave no result", failures, count);
  return error_pass_on(error, jobs[0].error);
}

static bool run(const Invocation *invocation, GError **error) {
  g_autoptr(GPtrArray) paths = scenario_files_list(invocation->arguments);
  if (!run_timeline_check(invocation, paths->len, error)) return false;
  g_autofree Job *jobs = g_new0(Job, paths->len);
  for (guint j = 0; j < paths->len; j++) {
    jobs[j].path = paths->pdata[j];
    if (g_file_test(jobs[j].path, G_FILE_TEST_IS_DIR))
      error_format(&jobs[j].error, ERROR_INPUT, "%s: this folder has no .yaml file directly in it", jobs[j].path);
  }
  g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
  Batch batch = {.invocation = invocation, .keys = keys};
  if (invocation->format != FORMAT_TEXT) {
    collect_keys(&batch, jobs, paths->len);
    batch.table = start_table(&batch);
  }
  const bool succeeded = run_jobs(&batch, jobs, paths->len, error);
  table_free(batch.table);
  return succeeded;
}

const Command run_command = {
    .name = "run",
    .usage = "SCENARIO...",
    .summary = "Simulate scenarios, with the analytic prediction beside each",
    .description = "A folder stands for the .yaml files directly in it, in order of name. There is\n"
                   "one result for each scenario, and one that fails does not stop the others. In\n"
                   "CSV and JSON, a program has a row for each stage and then its total.",
    .example = "dmatile run scenarios/examples/mean-filter.yaml --set schedule.buffers=3\n"
               "dmatile run scenarios/examples --format csv\n"
               "dmatile run scenarios/examples/vector-add.yaml --trace run.json --gantt --trace-window 0..50000",
    .least_arguments = 1,
    .most_arguments = ANY_ARGUMENTS,
    .shared = OPTION_SET | OPTION_FORMAT | OPTIONS_SIMULATION,
    .options = RUN_TIMELINE_OPTIONS,
    .run = run,
};
