// Where the rows of a sweep or a merge go: a journal for CSV in a regular file, and a plain table for all else.
#pragma once

#include "output/table.h"
#include "result/ignored_keys.h"
#include "sweep/tally.h"

typedef struct {
  const char *path; // NULL: standard output
  Format format;
  bool resume;
} SinkRequest;

typedef struct Sink Sink;

// Borrows the record, and completes it in the end.
Sink *sink_open(const SinkRequest *request, Record *record, GError **error);
void sink_free(Sink *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sink, sink_free)

// Formats rows for sink_add.
const Table *sink_table(const Sink *sink);

// Counts the rows that a resumed file held too.
int64_t sink_rows(const Sink *sink);

bool sink_is_resumable(const Sink *sink);
bool sink_is_terminal(const Sink *sink);

void sink_add(Sink *sink, const RowSummary *summary, const char *row, size_t length);

// Reports any write that has failed so far.
bool sink_flush(Sink *sink, GError **error);

// Puts the file in place once all rows are in.
bool sink_commit(Sink *sink, GError **error);

// Names the axes that changed no result, except the `explained` keys, which may be NULL. Fails if any point ended in an
// error.
bool sink_judge(const Sink *sink, const IgnoredKeys *explained, GError **error);

// The line that a CSV file with this record starts with. The caller frees it.
GString *sink_csv_header(const Record *record);
