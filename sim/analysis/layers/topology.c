#include "analysis/layers/topology.h"

#include "analysis/layers/cells.h"
#include "sweep/total_row.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  CsvReader *csv;
  Headings headings;
  bool *ignored; // for each column of the header
  GArray *layers;
  ColumnSums *sums;
} Reader;

static bool is_number(const CsvReader *csv, const CsvRow *row, int column) {
  double number;
  return column < row->filled && csv_reader_number(csv, row, column, &number, NULL);
}

// A row without sizes is a section's title.
static bool holds_layer(const Reader *reader, const CsvRow *row) {
  const Headings *headings = &reader->headings;
  bool has_sizes = false, repeats_header = true;
  for (int size = 0; size < headings->size_count; size++) {
    const int column = headings->size_columns[size];
    has_sizes = has_sizes || *cells_text(row, column) != '\0';
    repeats_header =
        repeats_header && g_ascii_strcasecmp(cells_text(row, column), headings_text(headings, column)) == 0;
  }
  const bool is_comment = *row->cells[0] == '#' && !is_number(reader->csv, row, 1);
  return has_sizes && !repeats_header && !is_comment;
}

static bool read_row(Reader *reader, const CsvRow *row, GError **error) {
  if (!holds_layer(reader, row)) return true;
  Layer layer;
  if (!layer_read(&layer, reader->csv, &reader->headings, row, reader->ignored, error)) return false;
  g_array_append_val(reader->layers, layer);
  return column_sums_add(reader->sums, row) == NULL ||
         error_set(error, ERROR_INPUT,
                   "%s:%" PRId64 ": row %" PRId64 " (%.80s) holds the sums of the rows above, not a layer; delete it",
                   csv_reader_path(reader->csv), layer.row, layer.row, layer.name);
}

static bool read_rows(Reader *reader, GError **error) {
  if (reader->headings.header == NULL && !read_row(reader, csv_reader_header(reader->csv), error)) return false;
  GError *fault = NULL;
  for (CsvRow row; csv_reader_next(reader->csv, &row, &fault);)
    if (!read_row(reader, &row, error)) return false;
  if (!error_pass_on(error, fault)) return false;
  return reader->layers->len > 0 ||
         error_set(error, ERROR_INPUT,
                   "%s: has no layers: each needs a row with its name, and then M, N and K or a convolution's 7 sizes",
                   csv_reader_path(reader->csv));
}

static void note_list(const Reader *reader, const char *lead, GPtrArray *items, TopologyNote *note) {
  if (items->len == 0) return;
  g_ptr_array_add(items, NULL);
  g_autofree char *list = g_strjoinv(", ", (char **)items->pdata);
  note("%s:%" PRId64 ": %s %.1000s", csv_reader_path(reader->csv), csv_reader_header(reader->csv)->line, lead, list);
}

static void note_ignored_columns(const Reader *reader, TopologyNote *note) {
  const CsvRow *header = csv_reader_header(reader->csv);
  g_autoptr(GPtrArray) headings = g_ptr_array_new();
  for (int column = 0; column < header->filled; column++)
    if (reader->ignored[column]) g_ptr_array_add(headings, (char *)header->cells[column]);
  note_list(reader, "the results leave out whatever these columns would change:", headings, note);
}

static void note_hints(const Reader *reader, DepthwiseHint hint, const char *outcome, TopologyNote *note) {
  const Layer *first = NULL;
  guint count = 0;
  for (guint number = reader->layers->len; number-- > 0;) {
    if (g_array_index(reader->layers, Layer, number).hint != hint) continue;
    first = &g_array_index(reader->layers, Layer, number);
    count++;
  }
  if (first != NULL)
    note("%s:%" PRId64 ": the name '%.80s' suggests a depthwise layer, %s (%u of %u layers; a column Depthwise with "
         "true or false settles it)",
         csv_reader_path(reader->csv), first->row, first->name, outcome, count, reader->layers->len);
}

GArray *topology_read(const char *path, TopologyNote *note, GError **error) {
  g_autoptr(CsvReader) csv = csv_reader_open(path, CSV_READER_RAGGED, error);
  if (csv == NULL) return NULL;
  const CsvRow *first = csv_reader_header(csv);
  g_autoptr(GArray) layers = layers_new();
  g_autofree bool *ignored = g_new0(bool, first->filled);
  g_autoptr(GPtrArray) guesses = g_ptr_array_new_with_free_func(g_free);
  Reader reader = {.csv = csv, .ignored = ignored, .layers = layers};
  if (!headings_read(&reader.headings, first, !is_number(csv, first, 1), guesses, error)) {
    g_prefix_error(error, "%s:%" PRId64 ": ", csv_reader_path(csv), first->line);
    return NULL;
  }
  g_autoptr(ColumnSums) sums = reader.sums = column_sums_new(MAX(first->filled, reader.headings.size_columns[0] + 1));
  column_sums_require(sums, reader.headings.size_columns[0]);
  if (!read_rows(&reader, error)) return NULL;
  if (note != NULL) {
    note_list(&reader, "the headings leave a doubt; took", guesses, note);
    note_ignored_columns(&reader, note);
    note_hints(&reader, HINT_FOLLOWED, "and it runs as one", note);
    note_hints(&reader, HINT_NOT_FOLLOWED, "but its sizes do not, so it runs as a plain convolution", note);
  }
  return g_steal_pointer(&layers);
}
