// A CSV file that can be resumed after a crash. Rows go to FILE.partial, which has a record of its own, and both take
// their final names once the last row is in. Whenever the process dies, the complete rows of FILE.partial are valid.
#pragma once

#include "sweep/row_stats.h"

typedef struct Journal Journal;

// Borrows the record and the statistics. With `resume`, it adds the rows that are there already to `stats`, and fails
// with ERROR_INPUT if they are another sweep's.
Journal *journal_open(const char *path, const GString *header, Record *record, RowStats *stats, bool resume,
                      GError **error);

// Leaves an unfinished file for --resume.
void journal_free(Journal *journal);

// Where the next rows go. NULL if the file was finished before.
FILE *journal_stream(const Journal *journal);

// The file that is being written.
const char *journal_name(const Journal *journal);

bool journal_commit(Journal *journal, GError **error);
