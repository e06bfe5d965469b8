#include "output/table.h"

#include "output/row.h"
#include "output/terminal.h"

#include <string.h>
#include <unistd.h>

// Text is held back until there is this much, to learn the columns' widths. A wider cell after that widens its column.
enum { TEXT_SAMPLE_BYTES = 1 << 18 };

typedef struct {
  int width;
  bool right, used;
} TextColumn;

struct Table {
  FILE *stream;
  Format format;
  int count;
  bool on_terminal, started;
  char **names, **json_labels;
  TextColumn *text_columns;
  GString *row, *held_text;
};

Table *table_new(FILE *stream, Format format, const char *const *names, int count) {
  Table *table = g_new(Table, 1);
  *table = (Table){.stream = stream,
                   .format = format,
                   .count = count,
                   .on_terminal = stream != NULL && isatty(fileno(stream)),
                   .names = g_new0(char *, count + 1),
                   .json_labels = g_new0(char *, count + 1),
                   .text_columns = g_new0(TextColumn, count),
                   .row = g_string_new(NULL),
                   .held_text = g_string_new(NULL)};
  for (int c = 0; c < count; c++) {
    table->names[c] = g_strdup(names[c]);
    row_append_json_text(g_string_truncate(table->row, 0), names[c]);
    table->json_labels[c] = g_strdup(table->row->str);
  }
  return table;
}

void table_free(Table *table) {
  if (table == NULL) return;
  g_strfreev(table->names);
  g_strfreev(table->json_labels);
  g_free(table->text_columns);
  g_string_free(table->row, TRUE);
  g_string_free(table->held_text, TRUE);
  g_free(table);
}

void table_format_row(const Table *table, const Cell *cells, const json_t *extra, GString *buffer) {
  if (table->format == FORMAT_CSV)
    row_append_csv(buffer, cells, table->count, table->on_terminal);
  else if (table->format == FORMAT_JSON)
    row_append_json(buffer, cells, table->json_labels, table->count, extra);
  else
    row_append_text(buffer, cells, table->count);
}

static Cell *name_cells(const Table *table) {
  Cell *cells = g_new(Cell, table->count);
  for (int c = 0; c < table->count; c++) cells[c] = cell_text(table->names[c]);
  return cells;
}

void table_format_csv_header(const Table *table, GString *buffer) {
  g_autofree Cell *cells = name_cells(table);
  row_append_csv(buffer, cells, table->count, table->on_terminal);
}

typedef struct {
  const char *text;
  int bytes, width;
  bool right;
} TextCell;

static TextCell take_text_cell(const char **cursor) {
  TextCell cell = {.text = *cursor + 1, .right = **cursor == ROW_RIGHT};
  const char *end = cell.text;
  for (; (unsigned char)*end >= ' '; end = g_utf8_next_char(end)) {
    const gunichar character = (unsigned char)*end < 0x80 ? 0 : g_utf8_get_char(end);
    cell.width += character == 0 ? 1 : g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
  }
  cell.bytes = (int)(end - cell.text);
  *cursor = end;
  return cell;
}

// A column takes the side of its first cell that is not empty.
static void measure_text(Table *table, const char *rows) {
  for (const char *cursor = rows; *cursor != '\0'; cursor++)
    for (TextColumn *column = table->text_columns; *cursor != '\n'; column++) {
      const TextCell cell = take_text_cell(&cursor);
      column->width = MAX(column->width, cell.width);
      if (!column->used) column->right = cell.right;
      column->used |= cell.bytes > 0;
    }
}

static void write_aligned(const Table *table, const char *rows, Style style) {
  g_autoptr(GString) lines = g_string_new(NULL);
  for (const char *cursor = rows; *cursor != '\0'; cursor++) {
    int spaces = 0;
    for (const TextColumn *column = table->text_columns; *cursor != '\n'; column++) {
      const TextCell cell = take_text_cell(&cursor);
      if (column->right) spaces += column->width - cell.width;
      for (; cell.bytes > 0 && spaces > 0; spaces--) g_string_append_c(lines, ' ');
      g_string_append_len(lines, cell.text, cell.bytes);
      spaces += 2 + (column->right ? 0 : column->width - cell.width);
    }
    g_string_append_c(lines, '\n');
  }
  if (style == STYLE_PLAIN)
    fputs(lines->str, table->stream);
  else
    terminal_print(table->stream, style, "%s", lines->str);
}

static void release_text(Table *table) {
  measure_text(table, table->held_text->str);
  if (!table->started) {
    g_autofree Cell *cells = name_cells(table);
    g_autoptr(GString) header = g_string_new(NULL);
    row_append_text(header, cells, table->count);
    measure_text(table, header->str);
    write_aligned(table, header->str, STYLE_BOLD);
    table->started = true;
  }
  write_aligned(table, table->held_text->str, STYLE_PLAIN);
  g_string_truncate(table->held_text, 0);
}

static void start_csv(Table *table) {
  if (table->started) return;
  g_autoptr(GString) header = g_string_new(NULL);
  table_format_csv_header(table, header);
  fputs(header->str, table->stream);
  table->started = true;
}

static void write_json_rows(Table *table, const char *rows, const char *limit) {
  for (const char *end; rows < limit; rows = end + 1) {
    end = memchr(rows, '\n', (size_t)(limit - rows));
    fputs(table->started ? ",\n" : "[\n", table->stream);
    fwrite(rows, 1, (size_t)(end - rows), table->stream);
    table->started = true;
  }
}

void table_add_formatted(Table *table, const char *rows, size_t length) {
  if (table->format == FORMAT_CSV) {
    start_csv(table);
    fwrite(rows, 1, length, table->stream);
  } else if (table->format == FORMAT_JSON) {
    write_json_rows(table, rows, rows + length);
  } else if (g_string_append_len(table->held_text, rows, (gssize)length)->len >= TEXT_SAMPLE_BYTES) {
    release_text(table);
  }
}

void table_add(Table *table, const Cell *cells, const json_t *extra) {
  table_format_row(table, cells, extra, g_string_truncate(table->row, 0));
  table_add_formatted(table, table->row->str, table->row->len);
}

void table_end(Table *table) {
  if (table->format == FORMAT_CSV)
    start_csv(table);
  else if (table->format == FORMAT_JSON)
    fputs(table->started ? "\n]\n" : "[]\n", table->stream);
  else
    release_text(table);
}

json_t *table_json_text(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string(valid);
}

json_t *table_json_texts(const char *const *texts, guint count) {
  json_t *array = json_array();
  for (guint t = 0; t < count; t++) json_array_append_new(array, table_json_text(texts[t]));
  return array;
}
