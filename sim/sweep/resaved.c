#include "sweep/resaved.h"

#include "base/csv_reader.h"
#include "output/row.h"
#include "output/terminal.h"
#include "sweep/canonical_cell.h"
#include "sweep/row_stats.h"

struct Resaved {
  CsvReader *reader;
  int count, status_column;
  int *places;   // of the record's columns in the file
  bool *is_text; // for each of the record's columns
  Cell *cells;
  GPtrArray *texts; // a GString for each cell
  char *respelling; // describes the first of the points' own cells that was not in canonical form
};

void resaved_free(Resaved *file) {
  csv_reader_free(file->reader);
  g_free(file->places);
  g_free(file->is_text);
  g_free(file->respelling);
  g_free(file->cells);
  g_ptr_array_unref(file->texts);
  g_free(file);
}

// The exact name goes first, since two columns may differ in case alone.
static bool find_columns(Resaved *file, const Record *record, GError **error) {
  const CsvRow *header = csv_reader_header(file->reader);
  for (int c = 0; c < file->count; c++) {
    int *place = &file->places[c];
    while (*place < header->count && strcmp(header->cells[*place], record->columns[c]) != 0) ++*place;
    if (*place == header->count && !csv_reader_require(file->reader, record->columns[c], place, error)) return false;
  }
  return true;
}

static void free_text(void *text) { g_string_free(text, TRUE); }

static Resaved *open_unchecked(const char *path, const Record *record, GError **error) {
  const int count = (int)g_strv_length(record->columns);
  g_autoptr(Resaved) file = g_new(Resaved, 1);
  *file = (Resaved){.reader = csv_reader_open(path, CSV_READER_KEEP_COMMAS, error),
                    .count = count,
                    .status_column = record_status_column(record),
                    .places = g_new0(int, count),
                    .is_text = g_new(bool, count),
                    .cells = g_new(Cell, count),
                    .texts = g_ptr_array_new_with_free_func(free_text)};
  for (int c = 0; c < count; c++) {
    file->is_text[c] = g_strv_contains((const char *const *)record->text_columns, record->columns[c]);
    g_ptr_array_add(file->texts, g_string_new(NULL));
  }
  return file->reader && find_columns(file, record, error) ? g_steal_pointer(&file) : NULL;
}

const Cell *resaved_next(Resaved *file, GString *row, GError **error) {
  CsvRow parsed;
  if (!csv_reader_next(file->reader, &parsed, error)) return NULL;
  for (int c = 0; c < file->count; c++) {
    const char *saved = parsed.cells[file->places[c]];
    const char *cell = file->is_text[c] ? saved : canonical_cell(saved, file->texts->pdata[c]);
    if (c < file->status_column && file->respelling == NULL && strcmp(cell, saved) != 0)
      file->respelling = g_strdup_printf("'%.80s' in the column '%.80s' was read as '%.80s'", saved,
                                         csv_reader_header(file->reader)->cells[file->places[c]], cell);
    file->cells[c] = cell_verbatim(cell);
  }
  row_append_csv(g_string_truncate(row, 0), file->cells, file->count, false);
  return file->cells;
}

// The checksum cannot tell which cell differs, so the message also names the columns in which spelling could matter.
static bool refuse_change(const Resaved *file, const Record *record, GError **error) {
  g_autoptr(GString) hints = g_string_new(NULL);
  for (char **name = record->text_columns; *name != NULL; name++)
    g_string_append_printf(hints, "; the column '%.80s' must keep its spelling", *name);
  if (file->respelling != NULL) g_string_append_printf(hints, "; %s", file->respelling);
  return error_set(error, ERROR_INPUT,
                   "%s: its values have changed since its sweep wrote them, by the checksum in its record: a cell has "
                   "been edited or rounded, or the rows reordered%s",
                   csv_reader_path(file->reader), hints->str);
}

static bool verify(const char *path, const Record *record, GError **error) {
  g_autoptr(Resaved) file = open_unchecked(path, record, error);
  if (!file) return false;
  g_auto(RowStats) stats;
  row_stats_init(&stats, record);
  g_autoptr(GString) row = g_string_new(NULL);
  GError *failure = NULL;
  while (resaved_next(file, row, &failure)) {
    const RowSummary summary = row_stats_summarise(row->str, row->len, file->status_column);
    row_stats_add(&stats, &summary);
  }
  return error_pass_on(error, failure) && row_stats_check_count(&stats, path, error) &&
         (stats.checksum == record->checksum || refuse_change(file, record, error));
}

Resaved *resaved_open(const char *path, const Record *record, GError **error) {
  Resaved *file = verify(path, record, error) ? open_unchecked(path, record, error) : NULL;
  if (file && csv_reader_header(file->reader)->count > file->count)
    terminal_note("%s: the columns that were added after its sweep are left out", path);
  return file;
}
