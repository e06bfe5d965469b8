// Recognises a spreadsheet's row of totals. It must have both a label and sums, since a real row may have either.
#pragma once

#include "base/csv_reader.h"

typedef struct ColumnSums ColumnSums;

ColumnSums *column_sums_new(int columns);
void column_sums_free(ColumnSums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ColumnSums, column_sums_free)

// A row with any number but the sum in this column is data. In other columns a row of totals may hold a mean or a
// count.
void column_sums_require(ColumnSums *sums, int column);

// Adds the row to the sums. If it holds the totals of the rows before it, returns its label, and otherwise NULL.
const char *column_sums_add(ColumnSums *sums, const CsvRow *row);
