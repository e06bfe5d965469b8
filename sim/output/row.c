#include "output/row.h"

#include "base/number.h"
#include "base/text.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

// Room for `bytes` more and a NUL. Writing in place spares each number a copy and a call into GLib.
static char *reserve(GString *buffer, size_t bytes) {
  const size_t length = buffer->len;
  if (length + bytes >= buffer->allocated_len) g_string_truncate(g_string_set_size(buffer, length + bytes), length);
  return buffer->str + length;
}

static void append_number(GString *buffer, const Cell *cell) {
  char *text = reserve(buffer, NUMBER_TEXT_SIZE);
  buffer->len += cell->kind == CELL_COUNT ? number_format_count(cell->count, text) : number_format(cell->number, text);
}

static bool is_number(const Cell *cell) { return cell->kind == CELL_COUNT || cell->kind == CELL_NUMBER; }

// Most text is a word or a number, which every format takes as it is. Returns false, having added nothing, if not.
static bool append_if_word(GString *buffer, const char *text) {
  size_t length = 0;
  while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '.') length++;
  if (text[length] != '\0') return false;
  memcpy(reserve(buffer, length), text, length + 1);
  buffer->len += length;
  return true;
}

// Semicolons and tabs are quoted too, since a spreadsheet may split at them and so uncover a formula.
static void append_csv_text(GString *buffer, const char *text, bool printable) {
  if (append_if_word(buffer, text)) return;
  g_autofree char *valid = printable ? text_printable(text) : g_utf8_make_valid(text, -1);
  g_autofree char *safe = g_strconcat(text_is_formula(valid) ? "'" : "", valid, NULL);
  if (strpbrk(safe, ",\";\t\r\n") == NULL) {
    g_string_append(buffer, safe);
    return;
  }
  const size_t length = strlen(safe), room = 2 * length + 2;
  buffer->len += csv_write(reserve(buffer, room), room, safe, length);
}

void row_append_csv(GString *buffer, const Cell *cells, int count, bool printable) {
  for (int c = 0; c < count; c++) {
    if (is_number(&cells[c]))
      append_number(buffer, &cells[c]);
    else if (cells[c].kind != CELL_EMPTY)
      append_csv_text(buffer, cells[c].text, printable);
    g_string_append_c(buffer, c + 1 < count ? ',' : '\n');
  }
}

static int append_dumped(const char *bytes, size_t length, void *buffer) {
  g_string_append_len(buffer, bytes, (gssize)length);
  return 0;
}

void row_append_json_text(GString *buffer, const char *text) {
  g_string_append_c(buffer, '"');
  if (append_if_word(buffer, text)) {
    g_string_append_c(buffer, '"');
    return;
  }
  g_string_truncate(buffer, buffer->len - 1);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  json_t *string = json_string(valid);
  json_dump_callback(string, append_dumped, buffer, JSON_ENCODE_ANY);
  json_decref(string);
}

// Stricter than text_is_number: no plus sign, no leading zero, and digits on both sides of a point.
static bool is_json_number(const char *text) {
  const char *digits = text + (*text == '-'), *point = strchr(text, '.');
  return g_ascii_isdigit(digits[0]) && !(digits[0] == '0' && g_ascii_isdigit(digits[1])) &&
         (point == NULL || g_ascii_isdigit(point[1])) && text_is_number(text) && isfinite(g_ascii_strtod(text, NULL));
}

static void append_json_cell(GString *buffer, const Cell *cell) {
  if (is_number(cell))
    append_number(buffer, cell);
  else if (cell->kind == CELL_EMPTY)
    g_string_append(buffer, "null");
  else if (cell->kind == CELL_VERBATIM && is_json_number(cell->text))
    g_string_append(buffer, cell->text);
  else
    row_append_json_text(buffer, cell->text);
}

void row_append_json(GString *buffer, const Cell *cells, char *const *labels, int count, const json_t *extra) {
  for (int c = 0; c < count; c++) {
    g_string_append(buffer, c == 0 ? "{" : ", ");
    g_string_append(g_string_append(buffer, labels[c]), ": ");
    append_json_cell(buffer, &cells[c]);
  }
  if (json_object_size(extra) > 0)
    json_dump_callback(extra, append_dumped, g_string_append(buffer, ", "), JSON_EMBED | JSON_REAL_PRECISION(15));
  g_string_append(buffer, "}\n");
}

// Six digits are easier on the eye than twelve, but the whole part is never cut.
static void append_rounded(GString *buffer, double number) {
  char text[NUMBER_TEXT_SIZE];
  if (fabs(number) >= 1e5)
    number_format(round(number), text);
  else
    g_ascii_formatd(text, sizeof text, "%.6g", number == 0 ? 0 : number);
  g_string_append(buffer, text);
}

void row_append_text(GString *buffer, const Cell *cells, int count) {
  for (const Cell *cell = cells; cell < cells + count; cell++) {
    const bool right = is_number(cell) || (cell->kind == CELL_VERBATIM && text_is_number(cell->text));
    g_string_append_c(buffer, right ? ROW_RIGHT : ROW_LEFT);
    if (cell->kind == CELL_COUNT)
      append_number(buffer, cell);
    else if (cell->kind == CELL_NUMBER)
      append_rounded(buffer, cell->number);
    else if (cell->kind != CELL_EMPTY && !append_if_word(buffer, cell->text))
      text_append_printable(buffer, cell->text);
  }
  g_string_append_c(buffer, '\n');
}
