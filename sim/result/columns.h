// The one table of result columns. It drives CSV, JSON and the reference page.
#pragma once

#include "base/cell.h"
#include "result/result.h"

// How an evaluation ended.
typedef struct {
  const Result *result; // may be NULL after an error
  const GError *error;  // NULL if all went well
} Outcome;

typedef enum { NEEDS_NOTHING, NEEDS_COUNTS, NEEDS_PREDICTION, NEEDS_SIMULATION } ColumnNeed;

typedef struct {
  const char *name;
  const char *unit; // "" for a word
  const char *help;
  Cell (*get)(const Outcome *outcome);
  ColumnNeed needs; // `get` is called only if the outcome has this
} Column;

enum { MAX_RESULT_COLUMNS = 64 };

// Every column, starting with `status` and `message`.
const Column *columns_all(int *count);

// The column of that name in any letter case, or NULL.
const Column *columns_find(const char *name);

// The first two columns of any row of results. The text is borrowed from the error, which is NULL if all went well.
void columns_status_cells(const GError *error, Cell cells[2]);

Cell columns_cell(const Column *column, const Outcome *outcome);

// Each function fills in at most MAX_RESULT_COLUMNS entries and returns how many. A figure that was not computed is an
// empty cell; text is borrowed from the outcome.
int columns_names(const char **names);
int columns_cells(const Outcome *outcome, Cell *cells);
