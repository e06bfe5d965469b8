// The one CSV reader. It streams in constant memory, and takes files as people save them: a byte-order mark, any line
// ends, commas, tabs or semicolons, Excel's `sep=` line, a title above the header, empty rows and trailing separators.
//
// Cells arrive clean: UTF-8, without padding, with `.` for a decimal comma, and without the apostrophe that guards a
// formula in our own output. Every failure is an ERROR_INPUT, and a fault in the file starts with "PATH:LINE: " or
// "PATH: ".
#pragma once

#include "base/csv_row.h"
#include "base/error.h"

#include <stdint.h>

typedef struct CsvReader CsvReader;

typedef enum {
  CSV_READER_RAGGED = 1 << 0,      // rows may be shorter or longer than the header, whose names may repeat or be empty
  CSV_READER_KEEP_COMMAS = 1 << 1, // decimal commas are left to a caller that has its own way to tell them from text
} CsvReaderFlags;

// Reads as far as the header. A pipe, or "-" for standard input, works too.
CsvReader *csv_reader_open(const char *path, CsvReaderFlags flags, GError **error);
void csv_reader_free(CsvReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvReader, csv_reader_free)

const char *csv_reader_path(const CsvReader *reader);

// Valid as long as the reader. Names keep their letter case.
const CsvRow *csv_reader_header(const CsvReader *reader);

// The column of that name, or else the first that differs from it only in letter case, or -1.
int csv_reader_find(const CsvReader *reader, const char *name);

// The same, but a missing column is an error that lists those present.
bool csv_reader_require(const CsvReader *reader, const char *name, int *column, GError **error);

// Gives the next row that is not empty. Returns false at the end too, where it leaves `error` unset.
bool csv_reader_next(CsvReader *reader, CsvRow *row, GError **error);

// A cell as a finite number, or as a whole one (`1e6` and `256.0` are whole). The error names the line and column.
bool csv_reader_number(const CsvReader *reader, const CsvRow *row, int column, double *number, GError **error);
bool csv_reader_integer(const CsvReader *reader, const CsvRow *row, int column, int64_t *integer, GError **error);
