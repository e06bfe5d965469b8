#include "sweep/sweep.h"

#include "base/number.h"
#include "output/progress.h"
#include "output/terminal.h"
#include "sweep/pool.h"
#include "sweep/row_maker.h"

#include <signal.h>

// What is collected while the points are checked.
typedef struct {
  const Evaluator *evaluator;
  Record *record;
  GPtrArray *columns; // the points' own, then the keys that some point leaves open
  const Config *config;
  IgnoredKeys *ignored;
} PointCheck;

static void add_column(GPtrArray *columns, const char *name) {
  if (!g_ptr_array_find_with_equal_func(columns, name, g_str_equal, NULL)) g_ptr_array_add(columns, g_strdup(name));
}

static void check_document(const void *document, void *context) {
  PointCheck *check = context;
  if (!check->record->scenario) check->record->scenario = check->evaluator->describe(document);
  if (check->evaluator->find_ignored) check->evaluator->find_ignored(check->ignored, check->config, document);
  g_auto(GStrv) keys = check->evaluator->open_keys ? check->evaluator->open_keys(document) : NULL;
  for (char **key = keys; key && *key; key++) add_column(check->columns, *key);
}

// Checking has loaded every preset that any point names, so the config's digest covers them all.
static char *fingerprint(const Config *config, const Points *points, const Evaluator *evaluator, GStrv columns) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_autofree char *header = g_strjoinv(",", columns);
  g_autofree char *setup = g_strjoin("\n", DMATILE_VERSION, evaluator->settings, header, "", NULL);
  g_checksum_update(checksum, (const guchar *)setup, -1);
  points_digest(points, checksum);
  config_digest(config, checksum);
  return g_strdup(g_checksum_get_string(checksum));
}

static bool check_and_describe(const Config *config, Points *points, const Evaluator *evaluator, Record *record,
                               IgnoredKeys *ignored, GError **error) {
  PointCheck check = {evaluator, record, g_ptr_array_new(), config, ignored};
  for (const char *const *name = points_names(points); *name; name++) g_ptr_array_add(check.columns, g_strdup(*name));
  const bool checked = points_check(points, check_document, &check, error);
  for (const char *const *name = evaluator->names; *name; name++) g_ptr_array_add(check.columns, g_strdup(*name));
  g_ptr_array_add(check.columns, NULL);
  record->columns = (GStrv)g_ptr_array_free(check.columns, FALSE);
  if (!checked || !(record->text_columns = points_text_columns(points, error))) return false;
  ignored_keys_note(ignored, terminal_note);
  for (int a = 0; a < points_axis_count(points); a++) {
    const Axis *axis = points_axis(points, a);
    record_add_axis(record, axis->key, axis->values, axis->count);
  }
  record->points = points_count(points);
  record_set_inputs(record);
  record->fingerprint = fingerprint(config, points, evaluator, record->columns);
  return true;
}

typedef struct {
  RowMaker *maker;
  RowWriter *writer;
  Shard shard;
  Progress progress;
  bool shares_terminal, has_shown_error;
} Run;

static volatile sig_atomic_t interrupted;

static void note_interruption(int number) {
  (void)number;
  interrupted = 1;
}

static void produce_row(int64_t row, GString *bytes, void *context) {
  const Run *run = context;
  row_maker_evaluate(run->maker, shard_point(run->shard, row), bytes);
}

static void add_row(Run *run, int64_t point, PackedRow row) {
  const bool shows_error = row.cause && !run->has_shown_error && !run->shares_terminal;
  if (shows_error || run->shares_terminal) progress_clear(&run->progress);
  if (shows_error) terminal_note("point %s is the first in error: %s", number_brief((double)point + 1).text, row.cause);
  run->has_shown_error |= shows_error;
  row_writer_add(run->writer, &row.summary, row.bytes, row.length);
}

static bool check_not_interrupted(GError **error) {
  return !interrupted || error_set(error, ERROR_FAILURE, "interrupted");
}

static bool consume_row(const PoolOutput *output, void *context, GError **error) {
  Run *run = context;
  const int64_t point = shard_point(run->shard, output->item);
  if (!output->crash) {
    add_row(run, point, row_unpack(output->bytes, output->length));
    return true;
  }
  if (!check_not_interrupted(error)) return false; // the same signal ended the worker
  g_autoptr(GString) packed = g_string_new(NULL);
  row_maker_fail(run->maker, point, output->crash, packed);
  add_row(run, point, row_unpack(packed->str, packed->len));
  return true;
}

static bool tick(int64_t produced, void *context, GError **error) {
  Run *run = context;
  if (!row_writer_flush(run->writer, error)) return false;
  progress_update(&run->progress, run->progress.first + (double)produced);
  return check_not_interrupted(error);
}

// SIGINT and SIGTERM are caught only to tell the user how to resume. The file can be resumed after any other signal
// too.
static bool run_pool_until_interrupted(const PoolJob *job, GError **error) {
  const struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART | SA_RESETHAND};
  struct sigaction on_interrupt, on_termination;
  interrupted = 0;
  sigaction(SIGINT, &action, &on_interrupt);
  sigaction(SIGTERM, &action, &on_termination);
  const bool finished = pool_run(job, error);
  sigaction(SIGINT, &on_interrupt, NULL);
  sigaction(SIGTERM, &on_termination, NULL);
  return finished;
}

static bool write_rows(Points *points, const Evaluator *evaluator, const SweepRequest *request, const Record *record,
                       RowWriter *writer, GError **error) {
  g_autoptr(RowMaker) maker =
      row_maker_new(points, evaluator, record, row_writer_table(writer), request->output.format);
  const int64_t first = row_writer_rows(writer), end = shard_rows(record->shard, record->points);
  Run run = {.maker = maker,
             .writer = writer,
             .shard = record->shard,
             .progress = progress_start("points", (double)first, (double)end),
             .shares_terminal = row_writer_is_terminal(writer)};
  const PoolJob job = {first, end, request->workers, produce_row, consume_row, tick, &run};
  const bool finished =
      row_writer_is_resumable(writer) ? run_pool_until_interrupted(&job, error) : pool_run(&job, error);
  progress_clear(&run.progress);
  return finished && row_writer_commit(writer, error);
}

bool sweep_run(Config *config, const Evaluator *evaluator, const SweepRequest *request, GError **error) {
  const PointsRequest wanted = {
      .path = request->points_path, .varies = request->varies, .result_names = evaluator->names};
  g_autoptr(Points) points = points_open(config, &wanted, error);
  g_auto(Record) record = {.shard = request->shard};
  record_set_command(&record, request->command);
  g_autoptr(IgnoredKeys) ignored = ignored_keys_new();
  if (!points || !check_and_describe(config, points, evaluator, &record, ignored, error)) return false;
  g_autoptr(RowWriter) writer = row_writer_open(&request->output, &record, error);
  if (!writer) return false;
  if (write_rows(points, evaluator, request, &record, writer, error)) return row_writer_report(writer, ignored, error);
  if (row_writer_is_resumable(writer))
    terminal_note("%s is unfinished: the same command with --resume goes on from here", request->output.path);
  return false;
}
