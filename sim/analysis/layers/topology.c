#include "analysis/layers/topology.h"

#include "base/count.h"
#include "base/csv_reader.h"

#include <inttypes.h>
#include <string.h>

// The cells after a layer's name that hold its sizes.
enum { PRODUCT_SIZES = 3, CONVOLUTION_SIZES = 7 };

typedef struct {
  CsvReader *csv;
  const CsvRow *header; // NULL if the file starts with a layer
  int size_count;
  GArray *layers;
} Reader;

static const char *cell_at(const CsvRow *row, int column) {
  return row != NULL && column < row->filled ? row->cells[column] : "";
}

static bool is_number(const Reader *reader, const CsvRow *row, int column) {
  double number;
  return column < row->filled && csv_reader_number(reader->csv, row, column, &number, NULL);
}

static bool heading_has(const Reader *reader, int column, const char *word) {
  return strcasestr(cell_at(reader->header, column), word) != NULL;
}

static bool has_sizes(const CsvRow *row, int size_count) {
  for (int column = 1; column <= size_count; column++)
    if (*cell_at(row, column) != '\0') return true;
  return false;
}

// SCALE-Sim is told the form by an option. Here the header tells, or else the number of its columns.
static int count_sizes(const CsvRow *header) {
  bool letters = true;
  for (int column = 1; column <= PRODUCT_SIZES; column++) {
    const char *heading = cell_at(header, column);
    letters = letters && *heading != '\0' && strchr("MNKmnk", *heading) != NULL && !g_ascii_isalpha(heading[1]);
  }
  return letters || header->filled < CONVOLUTION_SIZES ? PRODUCT_SIZES : CONVOLUTION_SIZES;
}

static bool repeats_header(const Reader *reader, const CsvRow *row) {
  for (int column = 1; column <= reader->size_count; column++)
    if (g_ascii_strcasecmp(cell_at(row, column), cell_at(reader->header, column)) != 0) return false;
  return true;
}

static bool read_size(const Reader *reader, const CsvRow *row, int column, int64_t *size, GError **error) {
  const char *cell = cell_at(row, column), *heading = cell_at(reader->header, column);
  if (*cell != '\0' && csv_reader_integer(reader->csv, row, column, size, NULL) && *size >= 0) return true;
  double number = 0;
  const bool huge = *cell != '\0' && csv_reader_number(reader->csv, row, column, &number, NULL) && number > 0x1p53;
  g_autofree char *cause = *cell == '\0'
                               ? g_strdup("is empty, but a size is needed")
                               : g_strdup_printf("'%.80s' is %s", cell, huge ? "too large" : "not a whole number");
  return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": row %" PRId64 " (%.80s), column %d (%.80s): %s",
                   csv_reader_path(reader->csv), row->line, row->line, row->cells[0], column + 1,
                   *heading != '\0' ? heading : "no heading", cause);
}

static bool read_sizes(const Reader *reader, const CsvRow *row, Shape *shape, GError **error) {
  int64_t *const product[PRODUCT_SIZES] = {&shape->m, &shape->n, &shape->k};
  int64_t *const convolution[CONVOLUTION_SIZES] = {&shape->height,       &shape->width,    &shape->filter_height,
                                                   &shape->filter_width, &shape->channels, &shape->filters,
                                                   &shape->stride_height};
  const bool is_product = reader->size_count == PRODUCT_SIZES;
  int64_t *const *sizes = is_product ? product : convolution;
  for (int size = 0; size < (is_product ? PRODUCT_SIZES : CONVOLUTION_SIZES); size++)
    if (!read_size(reader, row, size + 1, sizes[size], error)) return false;
  shape->stride_width = shape->stride_height;
  shape->batch = 1;
  shape->form = is_product ? FORM_PRODUCT : strstr(row->cells[0], "DP") != NULL ? FORM_DEPTHWISE : FORM_CONVOLUTION;
  return true;
}

// The size that a further column holds, or NULL if it holds none that is honoured.
static int64_t *further_size(const Reader *reader, int column, Shape *shape) {
  if (heading_has(reader, column, "batch")) return &shape->batch;
  return column == CONVOLUTION_SIZES + 1 && shape->form != FORM_PRODUCT && heading_has(reader, column, "stride")
             ? &shape->stride_width
             : NULL;
}

// A sparsity of N:N.
static bool is_dense(const char *cell) {
  const char *colon = strchr(cell, ':');
  return colon != NULL && strlen(colon + 1) == (size_t)(colon - cell) && strncmp(cell, colon + 1, colon - cell) == 0;
}

static bool read_further_cells(const Reader *reader, const CsvRow *row, Layer *layer, GError **error) {
  g_autoptr(GString) left = g_string_new(NULL);
  for (int column = reader->size_count + 1; column < row->filled; column++) {
    const char *cell = row->cells[column], *heading = cell_at(reader->header, column);
    if (*cell == '\0' || is_dense(cell)) continue;
    int64_t *size = *cell == '#' || strchr(cell, ':') != NULL ? NULL : further_size(reader, column, &layer->shape);
    if (size != NULL && !read_size(reader, row, column, size, error)) return false;
    if (size == NULL)
      g_string_append_printf(left, "%s%s%s%s", left->len > 0 ? "; " : "", heading, *heading != '\0' ? " " : "", cell);
  }
  layer->not_modelled = left->len > 0 ? g_strdup(left->str) : NULL;
  return true;
}

// A row without sizes is a section's title.
static bool read_row(Reader *reader, const CsvRow *row, GError **error) {
  const bool is_comment = *row->cells[0] == '#' && !is_number(reader, row, 1);
  if (!has_sizes(row, reader->size_count) || repeats_header(reader, row) || is_comment) return true;
  Layer layer = {.row = row->line};
  if (!read_sizes(reader, row, &layer.shape, error) || !read_further_cells(reader, row, &layer, error)) return false;
  layer.name = g_strdup(row->cells[0]);
  g_array_append_val(reader->layers, layer);
  return true;
}

static bool heads_names(const Reader *reader, int column) {
  return heading_has(reader, column, "layer") || heading_has(reader, column, "name");
}

// Sizes go by position, so a file whose names stand elsewhere would be misread.
static bool check_names_come_first(const Reader *reader, GError **error) {
  for (int column = 1; column < reader->header->filled && !heads_names(reader, 0); column++)
    if (heads_names(reader, column))
      return error_set(error, ERROR_INPUT,
                       "%s:%" PRId64 ": column %d (%.80s) must come first, and the sizes follow in SCALE-Sim's order",
                       csv_reader_path(reader->csv), reader->header->line, column + 1, reader->header->cells[column]);
  return true;
}

static int64_t first_size(const Shape *shape) { return shape->form == FORM_PRODUCT ? shape->m : shape->height; }

// A spreadsheet's sums would be run as one more layer.
static bool check_not_sums(const Reader *reader, GError **error) {
  if (reader->layers->len < 2) return true;
  const Layer *first = &g_array_index(reader->layers, Layer, 0), *last = first + reader->layers->len - 1;
  int64_t sum = 0;
  for (const Layer *layer = first; layer < last; layer++) sum = count_add(sum, first_size(&layer->shape));
  if (strcasestr(last->name, "total") == NULL || sum != first_size(&last->shape)) return true;
  return error_set(error, ERROR_INPUT,
                   "%s:%" PRId64 ": row %" PRId64 " (%.80s) holds the sums of the rows above, not a layer; delete it",
                   csv_reader_path(reader->csv), last->row, last->row, last->name);
}

static bool read_rows(Reader *reader, GError **error) {
  const CsvRow *first = csv_reader_header(reader->csv);
  reader->size_count = count_sizes(first);
  reader->header = is_number(reader, first, 1) ? NULL : first;
  if (!(reader->header != NULL ? check_names_come_first(reader, error) : read_row(reader, first, error))) return false;
  GError *fault = NULL;
  for (CsvRow row; csv_reader_next(reader->csv, &row, &fault);)
    if (!read_row(reader, &row, error)) return false;
  if (fault != NULL) {
    g_propagate_error(error, fault);
    return false;
  }
  return reader->layers->len > 0 ||
         error_set(error, ERROR_INPUT,
                   "%s: has no layers: each needs a row with its name, and then M, N and K or a convolution's 7 sizes",
                   csv_reader_path(reader->csv));
}

static void clear_layer(void *element) {
  Layer *layer = element;
  g_free(layer->name);
  g_free(layer->not_modelled);
}

GArray *topology_read(const char *path, GError **error) {
  g_autoptr(CsvReader) csv = csv_reader_open(path, CSV_READER_RAGGED, error);
  if (csv == NULL) return NULL;
  g_autoptr(GArray) layers = g_array_new(FALSE, FALSE, sizeof(Layer));
  g_array_set_clear_func(layers, clear_layer);
  Reader reader = {.csv = csv, .layers = layers};
  return read_rows(&reader, error) && check_not_sums(&reader, error) ? g_steal_pointer(&layers) : NULL;
}

bool shape_check(const Shape *shape, GError **error) {
  const int64_t least =
      shape->form == FORM_PRODUCT
          ? MIN(shape->m, MIN(shape->n, shape->k))
          : MIN(MIN(MIN(shape->filter_height, shape->filter_width), MIN(shape->channels, shape->filters)),
                MIN(shape->stride_height, shape->stride_width));
  if (least == 0 || shape->batch == 0) return error_set(error, ERROR_INPUT, "one of the layer's sizes is 0");
  if (shape->filter_height > shape->height || shape->filter_width > shape->width)
    return error_set(error, ERROR_INPUT,
                     "the filter (%" PRId64 " × %" PRId64 ") is larger than the input (%" PRId64 " × %" PRId64 ")",
                     shape->filter_height, shape->filter_width, shape->height, shape->width);
  return true;
}

// SCALE-Sim rounds up, so the last window may reach past the input.
static int64_t output_size(int64_t input, int64_t filter, int64_t stride) {
  return count_divide_up(input - filter, stride) + 1;
}

int64_t shape_output_height(const Shape *shape) {
  return output_size(shape->height, shape->filter_height, shape->stride_height);
}

int64_t shape_output_width(const Shape *shape) {
  return output_size(shape->width, shape->filter_width, shape->stride_width);
}

int64_t shape_macs(const Shape *shape) {
  if (shape->form == FORM_PRODUCT)
    return count_multiply(count_multiply(shape->m, shape->n), count_multiply(shape->k, shape->batch));
  const int64_t outputs = count_multiply(shape_output_height(shape), shape_output_width(shape));
  const int64_t window = count_multiply(count_multiply(shape->filter_height, shape->filter_width), shape->channels);
  return count_multiply(count_multiply(outputs, window), count_multiply(shape->filters, shape->batch));
}
