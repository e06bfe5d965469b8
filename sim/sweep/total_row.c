#include "sweep/total_row.h"

#include "base/text.h"
#include "settings/quantity.h"

#include <math.h>
#include <string.h>

typedef struct {
  double value;
  double rounding; // the most by which it may differ from what the spreadsheet held
} Number;

typedef struct {
  Number sum, latest;
  bool is_required;
} Column;

struct ColumnSums {
  int count;
  Column columns[];
};

ColumnSums *column_sums_new(int columns) {
  ColumnSums *sums = g_malloc0(sizeof(ColumnSums) + columns * sizeof(Column));
  sums->count = columns;
  return sums;
}

void column_sums_free(ColumnSums *sums) { g_free(sums); }

void column_sums_require(ColumnSums *sums, int column) { sums->columns[column].is_required = true; }

// A spreadsheet saves decimals as it shows them, so they are right to half of their last digit. Text counts as 0.
static Number read_number(const char *cell) {
  Quantity quantity;
  if (!quantity_parse(cell, &quantity, NULL) || quantity.real == 0) return (Number){0};
  if (strchr(cell, '.') == NULL) return (Number){quantity.real, 0};
  double digits = 0;
  for (cell += strspn(cell, "+-"); g_ascii_isdigit(*cell) || *cell == '.'; cell++)
    if (*cell != '.') digits = 10 * digits + (*cell - '0');
  return (Number){quantity.real, fabs(quantity.real) / digits / 2};
}

static bool agree(Number a, Number b) {
  return fabs(a.value - b.value) <= a.rounding + b.rounding + 1e-12 * fabs(a.value);
}

// How many columns have their sum in the latest row, or 0 if a required one has another number.
static int count_sums(const ColumnSums *sums) {
  int count = 0;
  for (const Column *column = sums->columns; column < sums->columns + sums->count; column++) {
    if (column->latest.value == 0) continue;
    if (agree(column->latest, column->sum))
      count++;
    else if (column->is_required)
      return 0;
  }
  return count;
}

// A real point may be named `total variation` and have 3 cores after rows with 1 and 2. So a cell that only contains
// `total` needs sums in two columns.
static const char *find_label(const CsvRow *row, int sum_count) {
  for (int c = 0; sum_count > 0 && c < row->filled; c++) {
    const char *cell = row->cells[c];
    if ((sum_count > 1 && strcasestr(cell, "total") != NULL) || text_labels_total(cell)) return cell;
  }
  return NULL;
}

const char *column_sums_add(ColumnSums *sums, const CsvRow *row) {
  for (int c = 0; c < sums->count; c++) sums->columns[c].latest = read_number(c < row->filled ? row->cells[c] : "");
  const char *label = find_label(row, count_sums(sums));
  for (Column *column = sums->columns; column < sums->columns + sums->count; column++) {
    column->sum.value += column->latest.value;
    column->sum.rounding += column->latest.rounding;
  }
  return label;
}
