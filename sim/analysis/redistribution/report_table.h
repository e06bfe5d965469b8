// The results of `dmatile relation`: a row for each encoding, in sections, some of which have baselines beside them.
// Text prints each section as a table, with its baselines as further rows. CSV and JSON have one row for each encoding,
// on which a baseline's figures recur as columns that start with its name.
#pragma once

#include "output/table.h"
#include "relation/relation.h"

enum { REPORT_BASELINES = 2, REPORT_ROWS = RELATION_ENCODINGS + REPORT_BASELINES, REPORT_COLUMNS = 6 };

typedef struct {
  const char *title;
  const char *baselines[REPORT_BASELINES]; // NULL where there is none
  int shared_columns;                      // baselines have the first so many
  const char *columns[REPORT_COLUMNS];     // likewise NULL
  Cell cells[REPORT_ROWS][REPORT_COLUMNS];
} ReportSection;

void report_table_print(const ReportSection sections[], int count, Format format);
