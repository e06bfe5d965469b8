// The CSV reader's lowest layer: a file's records, as libcsv splits them, with their line numbers.
#pragma once

#include "base/csv_row.h"
#include "base/error.h"

typedef struct {
  int64_t offset, line;
} CsvPlace;

typedef struct CsvScanner CsvScanner;

// Borrows the path and the descriptor, whose own offset it never moves. A lenient scanner accepts stray quotes.
CsvScanner *csv_scanner_new(const char *path, int descriptor, char separator, bool lenient, CsvPlace start);
void csv_scanner_free(CsvScanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvScanner, csv_scanner_free)

// The next record that is not empty, without padding, and filled up with empty cells to `least_cells`. That leaves
// `count` alone. The caller may shorten a cell in place. Returns false at the end too, where it leaves `error` unset.
bool csv_scanner_next(CsvScanner *scanner, int least_cells, CsvRow *row, GError **error);

// Where the last record started.
CsvPlace csv_scanner_record_place(const CsvScanner *scanner);
