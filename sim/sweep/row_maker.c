#include "sweep/row_maker.h"

#include "result/columns.h"

struct RowMaker {
  Points *points;
  const Evaluator *evaluator;
  char *const *names;
  int count, status_column;
  const Table *table;
  Table *csv; // if `table` is not CSV, since a summary is made from CSV
  GString *csv_row;
  Cell *cells;
  GHashTable *chosen;
  Format format;
};

RowMaker *row_maker_new(Points *points, const Evaluator *evaluator, const Record *record, const Table *table,
                        Format format) {
  const int count = (int)g_strv_length(record->columns);
  RowMaker *maker = g_new(RowMaker, 1);
  *maker = (RowMaker){.points = points,
                      .evaluator = evaluator,
                      .names = record->columns,
                      .count = count,
                      .status_column = record_status_column(record),
                      .table = table,
                      .csv_row = g_string_new(NULL),
                      .cells = g_new(Cell, count),
                      .chosen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                      .format = format};
  if (format != FORMAT_CSV) maker->csv = table_new(NULL, FORMAT_CSV, (const char *const *)record->columns, count);
  return maker;
}

void row_maker_free(RowMaker *maker) {
  table_free(maker->csv);
  g_string_free(maker->csv_row, TRUE);
  g_free(maker->cells);
  g_hash_table_unref(maker->chosen);
  g_free(maker);
}

static void clear_cells(RowMaker *maker) {
  memset(maker->cells, 0, maker->count * sizeof(Cell));
  if (g_hash_table_size(maker->chosen) > 0) g_hash_table_remove_all(maker->chosen);
}

// A chosen value takes the place of `auto`, so that the row can be run again as it stands.
static void fill_point_cells(RowMaker *maker) {
  const int own = points_column_count(maker->points);
  const bool any_chosen = g_hash_table_size(maker->chosen) > 0;
  for (int c = 0; c < maker->status_column; c++) {
    const char *chosen = any_chosen ? g_hash_table_lookup(maker->chosen, maker->names[c]) : NULL;
    maker->cells[c] = cell_verbatim(chosen || c >= own ? chosen : points_cells(maker->points)[c]);
  }
}

static RowSummary summarise(RowMaker *maker, const char *row, size_t length) {
  if (!maker->csv) return row_stats_summarise(row, length, maker->status_column);
  table_format_row(maker->csv, maker->cells, NULL, g_string_truncate(maker->csv_row, 0));
  return row_stats_summarise(maker->csv_row->str, maker->csv_row->len, maker->status_column);
}

// A packed row is the formatted row, then the cause with its NUL if it is an error, then the row's length and summary.
typedef struct {
  size_t length;
  RowSummary summary;
} Trailer;

static void pack(RowMaker *maker, const GError *failure, const json_t *extra, GString *packed) {
  const size_t start = packed->len;
  fill_point_cells(maker);
  columns_status_cells(failure, maker->cells + maker->status_column);
  table_format_row(maker->table, maker->cells, extra, packed);
  const Trailer trailer = {packed->len - start, summarise(maker, packed->str + start, packed->len - start)};
  if (failure && trailer.summary.status == POINT_ERROR)
    g_string_append_len(packed, failure->message, (gssize)strlen(failure->message) + 1);
  g_string_append_len(packed, (const char *)&trailer, sizeof trailer);
}

PackedRow row_unpack(const char *packed, size_t length) {
  Trailer trailer;
  memcpy(&trailer, packed + length - sizeof trailer, sizeof trailer);
  return (PackedRow){trailer.summary, trailer.summary.status == POINT_ERROR ? packed + trailer.length : NULL, packed,
                     trailer.length};
}

void row_maker_evaluate(RowMaker *maker, int64_t point, GString *packed) {
  g_autoptr(GError) failure = NULL;
  Evaluation evaluation = {.cells = maker->cells + maker->status_column,
                           .wants_extra = maker->format == FORMAT_JSON,
                           .chosen = maker->chosen};
  clear_cells(maker);
  const void *document = points_resolve(maker->points, point, &failure);
  if (document) maker->evaluator->evaluate(document, &evaluation, maker->evaluator->context, &failure);
  pack(maker, failure, evaluation.extra, packed);
  json_decref(evaluation.extra);
}

void row_maker_fail(RowMaker *maker, int64_t point, const char *cause, GString *packed) {
  g_autoptr(GError) failure = NULL;
  clear_cells(maker);
  if (points_select(maker->points, point, &failure)) error_format(&failure, ERROR_FAILURE, "%s", cause);
  pack(maker, failure, NULL, packed);
}
