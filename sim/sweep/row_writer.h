// Writes the rows of a sweep or a merge. CSV in a regular file goes through a journal, so that it can be resumed, and
// all else through a plain table.
#pragma once

#include "output/table.h"
#include "result/ignored_keys.h"
#include "sweep/row_stats.h"

typedef struct {
  const char *path; // NULL: standard output
  Format format;
  bool resume;
} OutputRequest;

typedef struct RowWriter RowWriter;

// Borrows the record, and completes it in the end.
RowWriter *row_writer_open(const OutputRequest *request, Record *record, GError **error);
void row_writer_free(RowWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowWriter, row_writer_free)

// Formats rows for row_writer_add.
const Table *row_writer_table(const RowWriter *writer);

// The rows written so far, including those that a resumed file held.
int64_t row_writer_rows(const RowWriter *writer);

bool row_writer_is_resumable(const RowWriter *writer);
bool row_writer_is_terminal(const RowWriter *writer);

void row_writer_add(RowWriter *writer, const RowSummary *summary, const char *row, size_t length);

// Reports any write that has failed so far.
bool row_writer_flush(RowWriter *writer, GError **error);

// Puts the file in place once all rows are in.
bool row_writer_commit(RowWriter *writer, GError **error);

// Names the axes that changed no result, except the `explained` keys, which may be NULL. Fails if any point ended in an
// error.
bool row_writer_report(const RowWriter *writer, const IgnoredKeys *explained, GError **error);

// The line that a CSV file with this record starts with. The caller frees it.
GString *row_writer_csv_header(const Record *record);
