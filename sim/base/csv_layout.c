#include "base/csv_layout.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { SAMPLE_ROWS = 32 };

typedef struct {
  CsvPlace place;
  int count, filled;
  int used; // cells that are not empty
  bool has_number, has_space;
} RowShape;

typedef struct {
  RowShape rows[SAMPLE_ROWS];
  int count;
} Sample;

static RowShape shape_of(const CsvRow *row, CsvPlace place) {
  RowShape shape = {.place = place, .count = row->count, .filled = row->filled};
  for (int c = 0; c < row->filled; c++) {
    const char *cell = row->cells[c];
    shape.used += *cell != '\0';
    shape.has_number |= g_ascii_isdigit(cell[strspn(cell, "+-.")]);
    shape.has_space |= strchr(cell, ' ') != NULL;
  }
  return shape;
}

// Stops at a fault, which the reader reports when it gets there.
static Sample take_sample(const char *path, int descriptor, CsvLayout layout) {
  g_autoptr(CsvScanner) scanner = csv_scanner_new(path, descriptor, layout.separator, true, layout.header);
  Sample sample = {0};
  for (CsvRow row; sample.count < SAMPLE_ROWS && csv_scanner_next(scanner, 0, &row, NULL);)
    sample.rows[sample.count++] = shape_of(&row, csv_scanner_record_place(scanner));
  return sample;
}

// Whether the row above is a title that has as many cells as this header. A title has spaces and the header has none,
// numbers follow the header, and the title is a single cell or has an empty line below it.
static bool follows_title(const Sample *sample, int index) {
  if (index + 1 == sample->count) return false;
  const RowShape *above = &sample->rows[index - 1], *row = above + 1, *below = above + 2;
  const bool set_apart = row->place.line - above->place.line > below->place.line - row->place.line;
  return above->has_space && !row->has_space && below->has_number && below->filled <= row->filled &&
         (set_apart || above->used == 1);
}

// The header is the first row, unless a row of names further down is wider than all above it.
static int find_header(const Sample *sample) {
  int header = 0, widest = sample->rows[0].filled;
  for (int r = 1; r < sample->count; r++) {
    const RowShape *row = &sample->rows[r];
    if (!row->has_number && (row->used > widest || (r == header + 1 && follows_title(sample, r)))) header = r;
    widest = MAX(widest, row->filled);
  }
  return header;
}

// Scores a separator. A row gives one point if the separator splits it, and another if it is as wide as the header.
static int score_of(const Sample *sample, int header) {
  const RowShape *names = &sample->rows[header];
  if (names->count < 2) return 0;
  int score = 0;
  for (const RowShape *row = names; row < sample->rows + sample->count; row++)
    score += (row->count >= 2) + (row->count >= names->filled && row->filled <= names->filled);
  return score * SAMPLE_ROWS + MIN(names->used, SAMPLE_ROWS - 1);
}

// Steps over a byte-order mark, and gives the separator that a `sep=` line names, or 0.
static bool read_preamble(const char *path, int descriptor, CsvLayout *layout, GError **error) {
  char head[16] = {0};
  if (pread(descriptor, head, sizeof head - 1, 0) < 0)
    return error_set(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
  if (g_str_has_prefix(head, "\xFF\xFE") || g_str_has_prefix(head, "\xFE\xFF"))
    return error_set(error, ERROR_INPUT, "%s: is UTF-16 text: save it with the UTF-8 encoding", path);
  if (g_str_has_prefix(head, "PK\x03\x04") || g_str_has_prefix(head, "\xD0\xCF\x11\xE0"))
    return error_set(error, ERROR_INPUT, "%s: is a workbook or an archive: save the sheet as CSV", path);
  *layout = (CsvLayout){.header = {.offset = g_str_has_prefix(head, "\xEF\xBB\xBF") ? 3 : 0, .line = 1}};
  const char *line = head + layout->header.offset;
  const size_t quotes = *line == '"', length = strcspn(line, "\r\n");
  if (g_ascii_strncasecmp(line + quotes, "sep=", 4) == 0 && length == 5 + 2 * quotes) {
    layout->separator = line[quotes + 4];
    layout->header.offset += (int64_t)length;
  }
  return true;
}

bool csv_layout_find(const char *path, int descriptor, CsvLayout *layout, GError **error) {
  CsvLayout start;
  if (!read_preamble(path, descriptor, &start, error)) return false;
  const char named[] = {start.separator, '\0'};
  int best_score = -1;
  for (const char *separator = *named != '\0' ? named : ",;\t"; *separator != '\0'; separator++) {
    start.separator = *separator;
    const Sample sample = take_sample(path, descriptor, start);
    const int header = find_header(&sample), score = score_of(&sample, header);
    if (score <= best_score) continue;
    best_score = score;
    *layout = (CsvLayout){*separator, sample.count > 0 ? sample.rows[header].place : start.header};
  }
  return true;
}
