#include "sweep/resaved.h"

#include "base/csv_reader.h"
#include "base/number.h"
#include "base/text.h"
#include "output/row.h"
#include "output/terminal.h"
#include "sweep/tally.h"

// How much of a cell's form is put back. A result's numbers have one spelling, but a point's cells are the user's own
// text, in which `1,5` or `8.0` may be original. So each repair is tried on those in turn, and the checksum decides.
typedef enum { REPAIR_NOTHING, REPAIR_PUNCTUATION, REPAIR_NUMBERS } Repair;

struct Resaved {
  CsvReader *reader;
  Repair repair; // of a point's cells
  int count, status_column;
  int *places; // of the record's columns in the file
  Cell *cells;
  GPtrArray *texts; // a GString for each cell
};

void resaved_free(Resaved *file) {
  csv_reader_free(file->reader);
  g_free(file->places);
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

static Resaved *open_with(const char *path, const Record *record, Repair repair, GError **error) {
  const int count = (int)g_strv_length(record->columns);
  g_autoptr(Resaved) file = g_new(Resaved, 1);
  *file = (Resaved){.reader = csv_reader_open(path, CSV_READER_KEEP_COMMAS, error),
                    .repair = repair,
                    .count = count,
                    .status_column = record_status_column(record),
                    .places = g_new0(int, count),
                    .cells = g_new(Cell, count),
                    .texts = g_ptr_array_new_with_free_func(free_text)};
  for (int c = 0; c < count; c++) g_ptr_array_add(file->texts, g_string_new(NULL));
  return file->reader && find_columns(file, record, error) ? g_steal_pointer(&file) : NULL;
}

static const char *repair_cell(const char *cell, Repair repair, GString *text) {
  // Bare digits may be a count that is too long for a double.
  if (repair == REPAIR_NOTHING || strpbrk(cell, ",.eE\r") == NULL) return cell;
  g_string_assign(text, cell);
  if (strchr(cell, '\r') != NULL) {
    g_string_replace(text, "\r\n", "\n", 0);
    return text->str;
  }
  if (!text_is_number(g_strdelimit(text->str, ",", '.'))) return cell;
  const double number = g_ascii_strtod(text->str, NULL);
  if (repair == REPAIR_NUMBERS && isfinite(number))
    number_format(number, g_string_set_size(text, NUMBER_TEXT_SIZE)->str);
  return text->str;
}

const Cell *resaved_next(Resaved *file, GString *row, GError **error) {
  CsvRow parsed;
  if (!csv_reader_next(file->reader, &parsed, error)) return NULL;
  for (int c = 0; c < file->count; c++) {
    const Repair repair = c < file->status_column ? file->repair : REPAIR_NUMBERS;
    file->cells[c] = cell_verbatim(repair_cell(parsed.cells[file->places[c]], repair, file->texts->pdata[c]));
  }
  row_append_csv(g_string_truncate(row, 0), file->cells, file->count, false);
  return file->cells;
}

static bool tally_rows(Tally *tally, const char *path, Repair repair, GError **error) {
  g_autoptr(Resaved) file = open_with(path, tally->record, repair, error);
  if (!file) return false;
  g_autoptr(GString) row = g_string_new(NULL);
  GError *failure = NULL;
  while (resaved_next(file, row, &failure)) {
    const RowSummary summary = tally_summarise(row->str, row->len, file->status_column);
    tally_add(tally, &summary);
  }
  return error_pass_on(error, failure) && tally_check_count(tally, path, error);
}

Resaved *resaved_open(const char *path, const Record *record, GError **error) {
  for (Repair repair = REPAIR_NOTHING; repair <= REPAIR_NUMBERS; repair++) {
    g_auto(Tally) tally;
    tally_init(&tally, record);
    if (!tally_rows(&tally, path, repair, error)) return NULL;
    if (tally.checksum != record->checksum) continue;
    Resaved *file = open_with(path, record, repair, error);
    if (file && csv_reader_header(file->reader)->count > file->count)
      terminal_note("%s: the columns that were added after its sweep are left out", path);
    return file;
  }
  error_format(error, ERROR_INPUT,
               "%s: its values have changed since its sweep wrote them, by the checksum in its record: a cell has "
               "been edited or rounded, or the rows reordered",
               path);
  return NULL;
}
