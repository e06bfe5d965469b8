#include "output/plain_numbers.h"

#include "settings/quantity.h"

#include <string.h>

// Row by row. The texts belong to `chunk`.
static GPtrArray *read_cells(CsvReader *reader, GStringChunk *chunk, GError **error) {
  g_autoptr(GPtrArray) texts = g_ptr_array_new();
  GError *fault = NULL;
  for (CsvRow row; csv_reader_next(reader, &row, &fault);)
    for (int c = 0; c < csv_reader_header(reader)->count; c++)
      g_ptr_array_add(texts, g_string_chunk_insert(chunk, row.cells[c]));
  if (fault == NULL) return g_steal_pointer(&texts);
  g_propagate_error(error, fault);
  return NULL;
}

static bool has_one_unit(const GPtrArray *texts, guint column, guint columns) {
  bool is_first = true;
  Unit unit = UNIT_NONE;
  for (guint place = column; place < texts->len; place += columns) {
    const char *text = texts->pdata[place];
    Quantity quantity;
    if (*text == '\0') continue;
    if (!quantity_parse(text, &quantity, NULL) || (!is_first && unit_as_plain(quantity.unit) != unit)) return false;
    unit = unit_as_plain(quantity.unit);
    is_first = false;
  }
  return true;
}

static Cell number_cell(const char *text) {
  Quantity quantity;
  if (!quantity_parse(text, &quantity, NULL)) return cell_empty();
  return quantity.is_whole ? cell_count(quantity.whole) : cell_number(quantity.real);
}

bool plain_numbers_write(CsvReader *reader, FILE *stream, Format format, GError **error) {
  const CsvRow *header = csv_reader_header(reader);
  const guint columns = (guint)header->count;
  g_autoptr(GStringChunk) chunk = g_string_chunk_new(1 << 16);
  g_autoptr(GPtrArray) texts = read_cells(reader, chunk, error);
  if (texts == NULL) return false;
  g_autofree bool *changes = g_new0(bool, columns);
  for (guint c = 0; c < columns; c++)
    changes[c] = strchr(header->cells[c], '.') != NULL && has_one_unit(texts, c, columns);
  g_autoptr(Table) table = table_new(stream, format, header->cells, header->count);
  g_autofree Cell *cells = g_new(Cell, columns);
  for (guint first = 0; first < texts->len; first += columns) {
    for (guint c = 0; c < columns; c++) cells[c] = (changes[c] ? number_cell : cell_verbatim)(texts->pdata[first + c]);
    table_add(table, cells, NULL);
  }
  table_end(table);
  return true;
}
