#include "scenario/routes/pair_file.h"

#include "base/count.h"
#include "base/csv_reader.h"

#include <inttypes.h>

enum { MOST_PAIRS = 1 << 25 };

int pair_row_compare_message(const PairRow *a, const PairRow *b) {
  return a->sender != b->sender ? count_compare(a->sender, b->sender) : count_compare(a->receiver, b->receiver);
}

static int by_source(const void *left, const void *right) {
  const PairRow *a = left, *b = right;
  const int message = pair_row_compare_message(a, b);
  return message ? message : count_compare(a->pair.source, b->pair.source);
}

static int by_destination(const void *left, const void *right) {
  const PairRow *a = left, *b = right;
  return a->receiver != b->receiver ? count_compare(a->receiver, b->receiver)
                                    : count_compare(a->pair.destination, b->pair.destination);
}

// An absent column reads as 0.
static bool read_below(const CsvReader *reader, const CsvRow *row, int column, int64_t limit, int64_t *value,
                       GError **error) {
  *value = 0;
  if (column < 0) return true;
  if (!csv_reader_integer(reader, row, column, value, error)) return false;
  if (*value >= 0 && *value < limit) return true;
  return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": %s %" PRId64 " is out of range (0 to %" PRId64 ")",
                   csv_reader_path(reader), row->line, csv_reader_header(reader)->cells[column], *value, limit - 1);
}

static bool read_rows(CsvReader *reader, int64_t elements, int64_t processors, GArray *rows, GError **error) {
  const int senders = csv_reader_find(reader, "sender"), receivers = csv_reader_find(reader, "receiver");
  int sources, destinations;
  if (!csv_reader_require(reader, "source", &sources, error) ||
      !csv_reader_require(reader, "destination", &destinations, error))
    return false;
  GError *failure = NULL;
  for (CsvRow row; csv_reader_next(reader, &row, &failure);) {
    int64_t sender, receiver;
    RelationPair pair;
    if (!read_below(reader, &row, senders, processors, &sender, error) ||
        !read_below(reader, &row, receivers, processors, &receiver, error) ||
        !read_below(reader, &row, sources, elements, &pair.source, error) ||
        !read_below(reader, &row, destinations, elements, &pair.destination, error))
      return false;
    if (rows->len == MOST_PAIRS)
      return error_set(error, ERROR_INPUT, "%s: a file holds at most %d pairs", csv_reader_path(reader), MOST_PAIRS);
    g_array_append_vals(rows, &(PairRow){(int32_t)sender, (int32_t)receiver, pair, row.line}, 1);
  }
  if (!error_pass_on(error, failure)) return false;
  return rows->len > 0 || error_set(error, ERROR_INPUT, "%s: the file holds no pairs", csv_reader_path(reader));
}

// The rows are in order of destination, and then of line.
static bool check_writes(const char *path, const GArray *rows, GError **error) {
  const PairRow *first = (const PairRow *)rows->data, *again = NULL;
  for (const PairRow *row = first + 1; row < first + rows->len; row++)
    if (by_destination(row - 1, row) == 0 && (!again || row->line < again->line)) again = row;
  if (!again) return true;
  return error_set(error, ERROR_INPUT,
                   "%s:%" PRId64 ": destination %" PRId64 " is written twice, first in row %" PRId64, path, again->line,
                   again->pair.destination, again[-1].line);
}

GArray *pair_file_read(const char *path, int64_t elements, int64_t processors, GError **error) {
  g_autoptr(CsvReader) reader = csv_reader_open(path, 0, error);
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(PairRow));
  if (!reader || !read_rows(reader, elements, processors, rows, error)) return NULL;
  g_array_sort(rows, by_destination); // GLib's sort is stable
  if (!check_writes(path, rows, error)) return NULL;
  g_array_sort(rows, by_source);
  return g_steal_pointer(&rows);
}
