// What each column of a topology file holds, by its heading or else by its place in SCALE-Sim's order.
#pragma once

#include "analysis/layers/heading_patterns.h"
#include "base/csv_reader.h"

enum { NO_COLUMN = -1, MOST_SIZE_COLUMNS = 7 };

typedef struct {
  const CsvRow *header; // NULL if the file starts with a layer
  bool is_product;
  int columns[TRAITS][SIDES];
  int size_count, size_columns[MOST_SIZE_COLUMNS]; // those that every layer must fill
} Headings;

// `first` is the file's first row. Each column whose meaning is a guess adds "column 3 (Depth) as N" to `guesses`.
// The error does not name the file.
bool headings_read(Headings *headings, const CsvRow *first, bool is_header, GPtrArray *guesses, GError **error);

// The column's heading, or "".
const char *headings_text(const Headings *headings, int column);

// What the column holds, or TRAITS.
LayerTrait headings_trait(const Headings *headings, int column);
