// The one table writer: rows of typed cells, streamed as aligned text, CSV, or a JSON array of objects.
#pragma once

#include "base/cell.h"
#include "base/error.h"

#include <jansson.h>
#include <stdio.h>

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON } Format;

typedef struct Table Table;

// Copies the names. Writes nothing yet: the header goes out with the first row, or at the end. The stream is borrowed,
// and may be NULL for a table that only formats.
Table *table_new(FILE *stream, Format format, const char *const *names, int count);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

// One cell for each name. In JSON, the members of the object `extra` (borrowed; may be NULL) follow them.
void table_add(Table *table, const Cell *cells, const json_t *extra);

// Writes what is left. Whoever owns the stream learns of failed writes (outfile_commit); main does for stdout.
void table_end(Table *table);

// table_add in two halves, so that other processes can do the formatting. The first appends one row to a buffer, and
// the second takes any number of whole rows. For CSV these are the final bytes.
void table_format_row(const Table *table, const Cell *cells, const json_t *extra, GString *buffer);
void table_add_formatted(Table *table, const char *rows, size_t length);

// Appends the line that a CSV table starts with.
void table_format_csv_header(const Table *table, GString *buffer);

// New JSON values, for building `extra`. Unlike json_string, they take any bytes.
json_t *table_json_text(const char *text);
json_t *table_json_texts(const char *const *texts, guint count);
