#include "sweep/row_writer.h"

#include "base/number.h"
#include "base/outfile.h"
#include "output/terminal.h"
#include "sweep/journal.h"

#include <unistd.h>

struct RowWriter {
  RowStats stats;
  Table *table;
  Journal *journal; // either this,
  Outfile *file;    // or this
  FILE *stream;
  const char *name;
};

static Table *table_for(const Record *record, FILE *stream, Format format) {
  return table_new(stream, format, (const char *const *)record->columns, (int)g_strv_length(record->columns));
}

GString *row_writer_csv_header(const Record *record) {
  g_autoptr(Table) table = table_for(record, NULL, FORMAT_CSV);
  GString *header = g_string_new(NULL);
  table_format_csv_header(table, header);
  return header;
}

static bool open_journal(RowWriter *writer, const char *path, Record *record, bool resume, GError **error) {
  g_autoptr(GString) header = row_writer_csv_header(record);
  writer->journal = journal_open(path, header, record, &writer->stats, resume, error);
  if (!writer->journal) return false;
  writer->stream = journal_stream(writer->journal);
  writer->name = journal_name(writer->journal);
  writer->table = table_for(record, NULL, FORMAT_CSV);
  return true;
}

static bool open_table(RowWriter *writer, const OutputRequest *request, const Record *record, GError **error) {
  if (request->resume) return error_set(error, ERROR_INPUT, "--resume continues a CSV file: name it with -o FILE.csv");
  writer->file = outfile_open(request->path, error);
  if (!writer->file) return false;
  writer->stream = outfile_stream(writer->file);
  writer->name = writer->stream == stdout ? "standard output" : request->path;
  writer->table = table_for(record, writer->stream, request->format);
  return true;
}

RowWriter *row_writer_open(const OutputRequest *request, Record *record, GError **error) {
  g_autoptr(RowWriter) writer = g_new0(RowWriter, 1);
  g_autofree char *regular = request->format == FORMAT_CSV ? outfile_destination(request->path) : NULL;
  row_stats_init(&writer->stats, record);
  const bool opened = regular ? open_journal(writer, regular, record, request->resume, error)
                              : open_table(writer, request, record, error);
  return opened ? g_steal_pointer(&writer) : NULL;
}

void row_writer_free(RowWriter *writer) {
  table_free(writer->table);
  outfile_free(writer->file);
  g_clear_pointer(&writer->journal, journal_free);
  row_stats_clear(&writer->stats);
  g_free(writer);
}

const Table *row_writer_table(const RowWriter *writer) { return writer->table; }

int64_t row_writer_rows(const RowWriter *writer) { return writer->stats.rows; }

bool row_writer_is_resumable(const RowWriter *writer) { return writer->journal != NULL; }

bool row_writer_is_terminal(const RowWriter *writer) { return writer->stream && isatty(fileno(writer->stream)); }

void row_writer_add(RowWriter *writer, const RowSummary *summary, const char *row, size_t length) {
  row_stats_add(&writer->stats, summary);
  // Nothing is written after a failure. If the disk had room again, a later row would leave a gap that --resume could
  // not see.
  if (ferror_unlocked(writer->stream)) return;
  if (writer->journal)
    fwrite_unlocked(row, 1, length, writer->stream);
  else
    table_add_formatted(writer->table, row, length);
}

bool row_writer_flush(RowWriter *writer, GError **error) { return outfile_flush(writer->stream, writer->name, error); }

bool row_writer_commit(RowWriter *writer, GError **error) {
  if (writer->journal) return journal_commit(writer->journal, error);
  table_end(writer->table);
  return outfile_commit(writer->file, error);
}

bool row_writer_report(const RowWriter *writer, const IgnoredKeys *explained, GError **error) {
  const RowStats *stats = &writer->stats;
  if (stats->ok == 0 && stats->errors == 0 && stats->rows == stats->record->points)
    terminal_note("no point was feasible: the `message` column says why");
  for (int a = 0; a < record_axis_count(stats->record); a++)
    if (stats->ok > 0 && row_stats_axis_has_no_effect(stats, a) &&
        (explained == NULL || !ignored_keys_has(explained, record_axis_key(stats->record, a))))
      terminal_note("the axis %s had no effect: it changed no result. Is it the key that you meant to vary?",
                    record_axis_key(stats->record, a));
  return stats->errors == 0 ||
         error_set(error, ERROR_FAILURE, "%s of %s points ended in `error`: the `message` column says why",
                   number_brief((double)stats->errors).text, number_brief((double)stats->rows).text);
}
