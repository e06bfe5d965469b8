// The results of `dmatile relation`: a row for each encoding, in sections, some of which have baselines beside them.
// Text prints each section as a table, with its baselines as further rows. CSV and JSON have one row for each encoding,
// on which a baseline's figures recur as columns that start with its name.
#pragma once

#include "output/table.h"
#include "relation/relation.h"

enum { SHEET_BASELINES = 2, SHEET_ROWS = RELATION_ENCODINGS + SHEET_BASELINES, SHEET_COLUMNS = 6 };

typedef struct {
  const char *title;
  const char *baselines[SHEET_BASELINES]; // NULL where there is none
  int shared_columns;                     // baselines have the first so many
  const char *columns[SHEET_COLUMNS];     // likewise NULL
  Cell cells[SHEET_ROWS][SHEET_COLUMNS];
} SheetSection;

void sheet_print(const SheetSection sections[], int count, Format format);
