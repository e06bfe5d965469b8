#include "base/csv_reader.h"

#include "base/csv_layout.h"
#include "base/file_use.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGITS "0123456789"

struct CsvReader {
  char *path;
  int descriptor;
  CsvReaderFlags flags;
  char separator;
  CsvScanner *scanner;
  CsvRow header;
  CsvPlace header_place;
  struct {
    bool scanned, comma, point;
  } decimals; // the decimal marks that the file uses unambiguously
};

// A pipe can be read only once, so its bytes go to a nameless file. A zero byte or an endless line ends the
// copy, since either is refused.
static int copy_to_file(int source) {
  g_autofree char *name = g_build_filename(g_get_tmp_dir(), "dmatile-XXXXXX", NULL);
  const int copy = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600);
  if (copy < 0) return -1;
  unlink(name);
  char block[1 << 14];
  ssize_t count;
  int64_t unbroken = 0;
  while ((count = read(source, block, sizeof block)) > 0 && write(copy, block, (size_t)count) == count) {
    const size_t length = (size_t)count;
    unbroken = memchr(block, '\n', length) != NULL || memchr(block, '\r', length) != NULL ? 0 : unbroken + count;
    if (memchr(block, '\0', length) != NULL || unbroken > MAX_CSV_ROW_BYTES) return copy;
  }
  if (count == 0) return copy;
  close(copy);
  return -1;
}

static int open_rereadable(const char *path) {
  const int source = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  struct stat file;
  if (source < 0 || (fstat(source, &file) == 0 && S_ISREG(file.st_mode))) return source;
  const int copy = copy_to_file(source);
  close(source);
  return copy;
}

static void remove_formula_guard(const char *cell) {
  if (*cell == '\'' && text_is_formula(cell + 1)) memmove((char *)cell, cell + 1, strlen(cell));
}

static bool check_names_differ(const CsvReader *reader, GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (const char *const *name = reader->header.cells; *name != NULL; name++)
    if (**name != '\0' && !g_hash_table_add(seen, (char *)*name))
      return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": the header has the column '%s' twice", reader->path,
                       reader->header.line, *name);
  return true;
}

static bool read_header(CsvReader *reader, GError **error) {
  CsvLayout layout;
  if (!csv_layout_find(reader->path, reader->descriptor, &layout, error)) return false;
  reader->separator = layout.separator;
  reader->scanner = csv_scanner_new(reader->path, reader->descriptor, layout.separator, false, layout.header);
  GError *fault = NULL;
  CsvRow row;
  if (!csv_scanner_next(reader->scanner, 0, &row, &fault)) {
    if (fault == NULL) return error_set(error, ERROR_INPUT, "%s: is empty: it needs a header row", reader->path);
    g_propagate_error(error, fault);
    return false;
  }
  if (row.filled > MAX_CSV_COLUMNS)
    return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": the header has %d columns, and the limit is %d", reader->path,
                     row.line, row.filled, MAX_CSV_COLUMNS);
  const char **names = g_new0(const char *, row.filled + 1);
  for (int c = 0; c < row.filled; c++) remove_formula_guard(names[c] = g_strdup(row.cells[c]));
  reader->header = (CsvRow){.cells = names, .count = row.filled, .filled = row.filled, .line = row.line};
  if (!(reader->flags & CSV_READER_RAGGED) && !check_names_differ(reader, error)) return false;
  reader->header_place = layout.header;
  return true;
}

CsvReader *csv_reader_open(const char *path, CsvReaderFlags flags, GError **error) {
  if (!file_use_input(path, NULL, error)) return NULL;
  const int descriptor = open_rereadable(path);
  if (descriptor < 0) {
    error_format(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    return NULL;
  }
  g_autoptr(CsvReader) reader = g_new(CsvReader, 1);
  *reader = (CsvReader){.path = g_strdup(path), .descriptor = descriptor, .flags = flags};
  return read_header(reader, error) ? g_steal_pointer(&reader) : NULL;
}

void csv_reader_free(CsvReader *reader) {
  if (reader == NULL) return;
  csv_scanner_free(reader->scanner);
  close(reader->descriptor);
  g_strfreev((char **)reader->header.cells);
  g_free(reader->path);
  g_free(reader);
}

const char *csv_reader_path(const CsvReader *reader) { return reader->path; }
const CsvRow *csv_reader_header(const CsvReader *reader) { return &reader->header; }

int csv_reader_find(const CsvReader *reader, const char *name) {
  int found = -1;
  for (int c = reader->header.count - 1; c >= 0; c--) {
    if (strcmp(reader->header.cells[c], name) == 0) return c;
    if (g_ascii_strcasecmp(reader->header.cells[c], name) == 0) found = c;
  }
  return found;
}

bool csv_reader_require(const CsvReader *reader, const char *name, int *column, GError **error) {
  *column = csv_reader_find(reader, name);
  if (*column >= 0) return true;
  g_autofree char *names = g_strjoinv(", ", (char **)reader->header.cells);
  return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": there is no column '%s'; the header has %.400s", reader->path,
                   reader->header.line, name, names);
}

static bool refuse_cell(const CsvReader *reader, const CsvRow *row, int column, const char *cause, GError **error) {
  const char *cell = row->cells[column];
  g_autofree char *name =
      column < reader->header.count ? g_strdup(reader->header.cells[column]) : g_strdup_printf("column %d", column + 1);
  if (*cell == '\0')
    return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": %s: is empty, but needs a number", reader->path, row->line,
                     name);
  return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": %s: '%.80s' %s", reader->path, row->line, name, cell, cause);
}

// The comma or point of a number such as `0,25`, `1.5e3` or `3,2GHz`, or NULL. `in_doubt` is set if the mark
// could also be a thousands separator.
static const char *find_decimal_mark(const char *cell, bool *in_doubt) {
  const char *start = cell + (*cell == '-' || *cell == '+'), *mark = start + strspn(start, DIGITS);
  if (mark == start || (*mark != ',' && *mark != '.')) return NULL;
  const size_t decimals = strspn(mark + 1, DIGITS);
  const char *rest = mark + 1 + decimals;
  if (decimals == 0 || strpbrk(rest, ",.") != NULL || strchr(rest + (*rest == ' '), ' ') != NULL) return NULL;
  *in_doubt = decimals == 3 && mark - start <= 3 && *start != '0' && g_ascii_tolower(*rest) != 'e';
  return mark;
}

static void scan_decimal_marks(CsvReader *reader) {
  reader->decimals.scanned = true;
  g_autoptr(CsvScanner) scanner =
      csv_scanner_new(reader->path, reader->descriptor, reader->separator, false, reader->header_place);
  CsvRow row;
  csv_scanner_next(scanner, 0, &row, NULL); // the header
  while (csv_scanner_next(scanner, 0, &row, NULL))
    for (int c = 0; c < row.filled; c++) {
      bool in_doubt;
      const char *mark = find_decimal_mark(row.cells[c], &in_doubt);
      if (mark != NULL && !in_doubt) *(*mark == ',' ? &reader->decimals.comma : &reader->decimals.point) = true;
    }
}

// Decides an ambiguous mark from the file's other numbers. If there are none, a file with semicolons is taken to have
// decimal commas, and any other to have decimal points.
static bool is_decimal_mark(CsvReader *reader, char mark) {
  if (!reader->decimals.scanned) scan_decimal_marks(reader);
  if (!reader->decimals.comma && !reader->decimals.point) return (mark == ',') == (reader->separator == ';');
  return mark == ',' ? !reader->decimals.point : !reader->decimals.comma;
}

static bool use_decimal_point(CsvReader *reader, const CsvRow *row, int column, GError **error) {
  bool in_doubt;
  char *mark = (char *)find_decimal_mark(row->cells[column], &in_doubt);
  if (mark == NULL) return true;
  if (in_doubt && !is_decimal_mark(reader, *mark))
    return refuse_cell(reader, row, column,
                       "is ambiguous: its mark may start decimals or set thousands apart. Write numbers without "
                       "thousands separators, and with one kind of decimal mark",
                       error);
  *mark = '.';
  return true;
}

static bool check_width(const CsvReader *reader, const CsvRow *row, GError **error) {
  const int width = reader->header.count;
  if (row->filled <= width && row->count >= width) return true;
  const int count = row->filled > width ? row->filled : row->count;
  const char *hint =
      count > width && reader->separator == ',' ? ": is there a comma inside a number or an unquoted text?" : "";
  return error_set(error, ERROR_INPUT,
                   "%s:%" PRId64 ": this row has %d cell%s, but the header on line %" PRId64 " has %d%s", reader->path,
                   row->line, count, count == 1 ? "" : "s", reader->header.line, width, hint);
}

bool csv_reader_next(CsvReader *reader, CsvRow *row, GError **error) {
  if (!csv_scanner_next(reader->scanner, reader->header.count, row, error)) return false;
  if (!(reader->flags & CSV_READER_RAGGED) && !check_width(reader, row, error)) return false;
  row->count = MAX(row->count, reader->header.count);
  const bool reads_commas = reader->separator != ',' && !(reader->flags & CSV_READER_KEEP_COMMAS);
  for (int c = 0; c < row->filled; c++) {
    remove_formula_guard(row->cells[c]);
    if (reads_commas && !use_decimal_point(reader, row, c, error)) return false;
  }
  return true;
}

bool csv_reader_number(const CsvReader *reader, const CsvRow *row, int column, double *number, GError **error) {
  const char *cell = row->cells[column];
  if (!text_is_number(cell))
    return refuse_cell(reader, row, column,
                       g_ascii_isdigit(*cell) && strpbrk(cell, ", '") != NULL
                           ? "is not a plain number: write it with a decimal point and no thousands separators"
                           : "is not a number",
                       error);
  *number = g_ascii_strtod(cell, NULL);
  return errno != ERANGE || refuse_cell(reader, row, column, "is out of range", error);
}

bool csv_reader_integer(const CsvReader *reader, const CsvRow *row, int column, int64_t *integer, GError **error) {
  if (g_ascii_string_to_signed(row->cells[column], 10, INT64_MIN, INT64_MAX, integer, NULL)) return true;
  double number;
  if (!csv_reader_number(reader, row, column, &number, error)) return false;
  if (number != floor(number)) return refuse_cell(reader, row, column, "is not a whole number", error);
  if (fabs(number) > 0x1p53) return refuse_cell(reader, row, column, "is too large", error);
  *integer = (int64_t)number;
  return true;
}
