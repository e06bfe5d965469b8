#include "sweep/merge.h"

#include "base/csv_reader.h"
#include "base/file_use.h"
#include "base/outfile.h"
#include "sweep/resaved.h"

#include <errno.h>
#include <sys/resource.h>

enum { MAX_GAPS_NAMED = 20 };

typedef struct {
  const char *path;  // NULL until it is found
  Resaved *resaved;  // either this,
  FILE *stream;      // or this
  CsvReader *reader; // with `stream`, for a format other than CSV
} Part;

typedef struct {
  Record whole;
  const char *first_path;
  Part *parts; // by shard number
  int64_t count;
} Merge;

static void merge_clear(Merge *merge) {
  for (int64_t p = 0; p < merge->count; p++) {
    g_clear_pointer(&merge->parts[p].resaved, resaved_free);
    g_clear_pointer(&merge->parts[p].stream, fclose);
    g_clear_pointer(&merge->parts[p].reader, csv_reader_free);
  }
  g_free(merge->parts);
  record_clear(&merge->whole);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merge, merge_clear)

static bool read_record(Record *record, const char *path, GError **error) {
  g_autofree char *regular = outfile_destination(path);
  const char *shard = regular ? regular : path;
  g_autofree char *beside = record_path(shard);
  return file_use_input(path, "a shard", error) && file_use_input(beside, "a shard's record", error) &&
         record_read(record, shard, error) && record_declare_inputs(record, error);
}

static bool read_finished_record(Record *record, const char *path, GError **error) {
  g_autofree char *partial = g_strconcat(path, ".partial", NULL);
  const bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
  if (!exists && !g_file_test(partial, G_FILE_TEST_EXISTS))
    return error_set(error, ERROR_INPUT, "%s: there is no such file", path);
  if (exists && !read_record(record, path, error)) return false;
  return record->finished ||
         error_set(error, ERROR_INPUT, "%s: its sweep is unfinished; run it again with --resume", path);
}

static bool is_intact(const char *path, const Record *record) {
  g_autoptr(GString) header = row_writer_csv_header(record);
  g_auto(RowStats) stats;
  row_stats_init(&stats, record);
  return row_stats_verify_file(&stats, path, record, header, NULL);
}

static bool admit(Merge *merge, const char *path, GError **error) {
  g_auto(Record) record = {0};
  if (!read_finished_record(&record, path, error)) return false;
  if (strcmp(record.fingerprint, merge->whole.fingerprint) != 0)
    return error_set(error, ERROR_INPUT,
                     "%s: it comes from another sweep than %s: the scenario, the points, the "
                     "options or the version of dmatile differ",
                     path, merge->first_path);
  if (record.shard.count != merge->count)
    return error_set(error, ERROR_INPUT, "%s: it is one of %d shards, but %s is one of %d", path,
                     (int)record.shard.count, merge->first_path, (int)merge->count);
  Part *part = &merge->parts[record.shard.number - 1];
  if (part->path)
    return error_set(error, ERROR_INPUT, "%s: shard %d/%d is repeated: %s holds it too", path, (int)record.shard.number,
                     (int)merge->count, part->path);
  part->path = path;
  return is_intact(path, &record) || (part->resaved = resaved_open(path, &record, error)) != NULL;
}

static bool check_no_gap(const Merge *merge, GError **error) {
  g_autoptr(GString) numbers = g_string_new(NULL);
  int gaps = 0;
  for (int p = 0; p < merge->count; p++)
    if (!merge->parts[p].path && ++gaps <= MAX_GAPS_NAMED)
      g_string_append_printf(numbers, "%s%d/%d", gaps > 1 ? ", " : "", p + 1, (int)merge->count);
  return gaps == 0 || error_set(error, ERROR_INPUT, "%d of the shards %s missing: %s%s", gaps, gaps > 1 ? "are" : "is",
                                numbers->str, gaps > MAX_GAPS_NAMED ? ", ..." : "");
}

static bool gather(Merge *merge, const char *const *paths, GError **error) {
  merge->first_path = paths[0];
  if (!read_finished_record(&merge->whole, paths[0], error)) return false;
  merge->count = merge->whole.shard.count;
  merge->parts = g_new0(Part, merge->count);
  for (; *paths; paths++)
    if (!admit(merge, *paths, error)) return false;
  merge->whole.shard = SHARD_WHOLE;
  merge->whole.finished = false;
  return check_no_gap(merge, error);
}

// All shards are open at once, and there may be more of them than the usual soft limit of 1,024 files.
static void allow_many_files(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0) setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static bool refuse_change(const Part *part, GError **error) {
  return error_set(error, ERROR_FAILURE, "%s: it changed while it was being merged", part->path);
}

// An intact shard is copied byte for byte, and parsed only for a format other than CSV.
static bool open_intact(Part *part, Format format, GError **error) {
  g_autoptr(GString) header = g_string_new(NULL);
  part->stream = fopen(part->path, "re");
  if (!part->stream) return error_set(error, ERROR_FAILURE, "cannot read %s: %s", part->path, g_strerror(errno));
  if (format != FORMAT_CSV && !(part->reader = csv_reader_open(part->path, 0, error))) return false;
  return row_stats_read_row(part->stream, header) || refuse_change(part, error);
}

// Gives the next row as its sweep wrote it and, unless `cells` is NULL, its cells.
static bool read_row(const Part *part, GString *row, Cell *cells, int count) {
  if (part->resaved) {
    const Cell *restored = resaved_next(part->resaved, row, NULL);
    if (restored && cells) memcpy(cells, restored, count * sizeof(Cell));
    return restored != NULL;
  }
  CsvRow parsed;
  if (!row_stats_read_row(part->stream, row) || (cells && !csv_reader_next(part->reader, &parsed, NULL))) return false;
  for (int c = 0; cells && c < count; c++) cells[c] = cell_verbatim(parsed.cells[c]);
  return true;
}

static bool interleave(const Merge *merge, RowWriter *writer, Format format, GError **error) {
  const int status_column = record_status_column(&merge->whole), count = (int)g_strv_length(merge->whole.columns);
  const int message_column = status_column + 1;
  g_autoptr(GString) row = g_string_new(NULL);
  g_autofree Cell *cells = format == FORMAT_CSV ? NULL : g_new(Cell, count);
  for (int64_t point = 0; point < merge->whole.points; point++) {
    const Part *part = &merge->parts[point % merge->count];
    if (!read_row(part, row, cells, count)) return refuse_change(part, error);
    const RowSummary summary = row_stats_summarise(row->str, row->len, status_column);
    if (cells && message_column < count && cells[message_column].kind == CELL_EMPTY)
      cells[message_column] = cell_text("");
    if (cells) table_format_row(row_writer_table(writer), cells, NULL, g_string_truncate(row, 0));
    row_writer_add(writer, &summary, row->str, row->len);
  }
  return true;
}

bool merge_shards(const char *const *paths, const OutputRequest *output, const char *const *command, GError **error) {
  g_auto(Merge) merge = {0};
  allow_many_files();
  if (!gather(&merge, paths, error)) return false;
  record_set_command(&merge.whole, command);
  for (int64_t p = 0; p < merge.count; p++)
    if (!merge.parts[p].resaved && !open_intact(&merge.parts[p], output->format, error)) return false;
  g_autoptr(RowWriter) writer = row_writer_open(output, &merge.whole, error);
  return writer && interleave(&merge, writer, output->format, error) && row_writer_commit(writer, error) &&
         row_writer_report(writer, NULL, error);
}
