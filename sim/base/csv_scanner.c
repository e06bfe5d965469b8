#include "base/csv_scanner.h"

#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16 };

struct CsvScanner {
  const char *path;
  int descriptor;
  struct csv_parser parser;
  CsvPlace place, record_place;
  bool after_return, record_ended;
  GString *text;    // the record's cells, each ending with a NUL
  GPtrArray *cells; // into `text`
  size_t used, available;
  char block[BLOCK_BYTES];
};

CsvScanner *csv_scanner_new(const char *path, int descriptor, char separator, bool lenient, CsvPlace start) {
  CsvScanner *scanner = g_new0(CsvScanner, 1);
  scanner->path = path;
  scanner->descriptor = descriptor;
  scanner->place = start;
  scanner->text = g_string_new(NULL);
  scanner->cells = g_ptr_array_new();
  csv_init(&scanner->parser, CSV_REPALL_NL | (lenient ? 0 : CSV_STRICT | CSV_STRICT_FINI));
  csv_set_delim(&scanner->parser, (unsigned char)separator);
  csv_set_blk_size(&scanner->parser, BLOCK_BYTES);
  return scanner;
}

void csv_scanner_free(CsvScanner *scanner) {
  if (scanner == NULL) return;
  csv_free(&scanner->parser);
  g_string_free(scanner->text, TRUE);
  g_ptr_array_unref(scanner->cells);
  g_free(scanner);
}

CsvPlace csv_scanner_record_place(const CsvScanner *scanner) { return scanner->record_place; }

static void on_cell(void *bytes, size_t length, void *context) {
  GString *text = ((CsvScanner *)context)->text;
  if (length > 0) g_string_append_len(text, bytes, (gssize)length);
  g_string_append_c(text, '\0');
}

static void on_record(int terminator G_GNUC_UNUSED, void *context) { ((CsvScanner *)context)->record_ended = true; }

static bool refuse(const CsvScanner *scanner, int64_t line, const char *cause, GError **error) {
  return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": %s", scanner->path, line, cause);
}

static bool refill(CsvScanner *scanner, GError **error) {
  const ssize_t count = pread(scanner->descriptor, scanner->block, BLOCK_BYTES, scanner->place.offset);
  if (count < 0) return error_set(error, ERROR_INPUT, "%s: %s", scanner->path, g_strerror(errno));
  scanner->used = 0;
  scanner->available = (size_t)count;
  return true;
}

// Feeding libcsv no more than a line at a time makes it stop after each record.
static bool parse_to_line_end(CsvScanner *scanner, GError **error) {
  const char *start = scanner->block + scanner->used, *limit = scanner->block + scanner->available, *end = start;
  while (end < limit && *end != '\n' && *end != '\r' && *end != '\0') end++;
  if (end < limit && *end == '\0')
    return refuse(scanner, scanner->place.line, "holds a zero byte, so this is not text: save it as UTF-8 CSV", error);
  const size_t length = (size_t)(end - start) + (end < limit);
  if (csv_parse(&scanner->parser, start, length, on_cell, on_record, scanner) != length)
    return refuse(scanner, scanner->place.line,
                  "has a stray quote: put the whole cell in quotes, and write each quote inside it twice", error);
  const bool ends_crlf = scanner->after_return && *start == '\n';
  scanner->after_return = start[length - 1] == '\r';
  scanner->place.line += end < limit && !ends_crlf;
  scanner->place.offset += (int64_t)length;
  scanner->used += length;
  return true;
}

static bool read_record(CsvScanner *scanner, GError **error) {
  g_string_truncate(scanner->text, 0);
  scanner->record_place = scanner->place;
  const int64_t line = scanner->place.line;
  for (scanner->record_ended = false; !scanner->record_ended;) {
    if (scanner->used == scanner->available && !refill(scanner, error)) return false;
    if (scanner->available == 0) {
      if (csv_fini(&scanner->parser, on_cell, on_record, scanner) == 0) return scanner->record_ended;
      return refuse(scanner, line, "a quote that opens in this row is never closed", error);
    }
    if (!parse_to_line_end(scanner, error)) return false;
    if (scanner->place.offset - scanner->record_place.offset > MAX_CSV_ROW_BYTES)
      return refuse(scanner, line, "this row is over the limit of 16 MiB: is a quote never closed?", error);
  }
  return true;
}

// With the non-breaking space, the zero-width space and the byte-order mark.
static bool is_padding(const char *character) {
  if ((unsigned char)*character < 0x80) return g_ascii_isspace(*character);
  const gunichar code = g_utf8_get_char(character);
  return g_unichar_isspace(code) || code == 0x200B || code == 0xFEFF;
}

static char *strip_padding(char *start, char *end) {
  while (start < end && is_padding(start)) start = g_utf8_next_char(start);
  while (start < end) {
    char *last = g_utf8_prev_char(end);
    if (!is_padding(last)) break;
    end = last;
  }
  *end = '\0';
  return start;
}

static bool split_cells(CsvScanner *scanner, int *filled, GError **error) {
  g_ptr_array_set_size(scanner->cells, 0);
  const char *limit = scanner->text->str + scanner->text->len;
  for (char *cell = scanner->text->str, *end; cell < limit; cell = end + 1) {
    if (!g_utf8_validate(cell, -1, (const char **)&end))
      return refuse(scanner, scanner->record_place.line, "is not UTF-8 text: save the file with the UTF-8 encoding",
                    error);
    char *stripped = strip_padding(cell, end);
    g_ptr_array_add(scanner->cells, stripped);
    if (*stripped != '\0') *filled = (int)scanner->cells->len;
  }
  return true;
}

bool csv_scanner_next(CsvScanner *scanner, int least_cells, CsvRow *row, GError **error) {
  int filled = 0;
  while (filled == 0)
    if (!read_record(scanner, error) || !split_cells(scanner, &filled, error)) return false;
  const int count = (int)scanner->cells->len;
  for (int missing = count; missing < least_cells; missing++) g_ptr_array_add(scanner->cells, (char *)"");
  *row = (CsvRow){.cells = (const char *const *)scanner->cells->pdata,
                  .count = count,
                  .filled = filled,
                  .line = scanner->record_place.line};
  return true;
}
