// One row in each format. table.c puts rows together.
#pragma once

#include "base/cell.h"

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

// With `printable`, text loses its control characters, for a terminal's sake.
void row_append_csv(GString *buffer, const Cell *cells, int count, bool printable);

// One line. `labels` are the names as row_append_json_text writes them.
void row_append_json(GString *buffer, const Cell *cells, char *const *labels, int count, const json_t *extra);
void row_append_json_text(GString *buffer, const char *text);

// One line, not yet aligned: each cell is ROW_LEFT or ROW_RIGHT, then its printable text.
enum { ROW_LEFT = '\x01', ROW_RIGHT = '\x02' };
void row_append_text(GString *buffer, const Cell *cells, int count);
