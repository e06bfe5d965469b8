// One row of a CSV file, as the scanner makes it and the reader hands it on.
#pragma once

#include <stdint.h>

enum { MAX_CSV_ROW_BYTES = 16 << 20, MAX_CSV_COLUMNS = 16384 }; // as many columns as a spreadsheet has

// Valid until the reader's next call.
typedef struct {
  const char *const *cells; // never NULL, and at least as many as the header has: the missing ones are ""
  int count;
  int filled;   // cells up to the last that is not empty
  int64_t line; // where the row starts, counted from 1
} CsvRow;
