#include "base/csv_reader.h"
#include "base/text.h"
#include "output/plot/frame.h"
#include "result/columns.h"
#include "scenario/design.h"
#include "scenario/keys.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// A field while it is being read.
typedef struct {
  Field *field;
  int column;
  GHashTable *first_rows; // by text
} Source;

typedef struct {
  int column;
  const char *value;
} Filter;

static void free_field(void *data) {
  Field *field = data;
  g_free(field->name);
  g_free(field->heading);
  g_array_unref(field->numbers);
  g_clear_pointer(&field->texts, g_ptr_array_unref);
  g_clear_pointer(&field->levels, g_array_unref);
  g_free(field);
}

void frame_free(Frame *frame) {
  if (frame == NULL) return;
  g_free(frame->path);
  g_ptr_array_unref(frame->fields);
  g_ptr_array_unref(frame->swept);
  g_byte_array_unref(frame->statuses);
  g_free(frame);
}

static void clear_source(void *source) { g_clear_pointer(&((Source *)source)->first_rows, g_hash_table_unref); }

static bool is_key(const char *name) { return strchr(name, '.') != NULL; }

// The letter case of a header must not change what it means. A loop's capital is kept only in a key that is otherwise
// as dmatile writes it.
static char *usual_spelling(const char *name) {
  int users_part = 0;
  g_autofree char *key = is_key(name) ? key_respell(&SCENARIO_KEYS, name, &users_part) : NULL;
  return g_strcmp0(key, name) == 0 ? g_strdup(name) : g_ascii_strdown(name, -1);
}

// The columns in which commands name their rows. Even a number there is a name, such as the access pattern 407.
static bool names_rows(const Field *field) {
  static const char *const NAMES[] = {"scenario", "layer", "candidate", "phase", "map", NULL};
  return g_strv_contains(NAMES, field->name);
}

// In any other column's header the letter case may matter, as in `MB` and `Mb`.
static bool is_defined_by_dmatile(const Field *field) {
  return key_in_section(&SCENARIO_KEYS, field->name) || key_in_section(&DESIGN_KEYS, field->name) ||
         columns_find(field->name) != NULL || g_str_has_prefix(field->name, "measured_") || names_rows(field);
}

static void add_source(Frame *frame, GArray *sources, const CsvReader *reader, int column, bool keeps_text) {
  if (column < 0) return;
  for (guint s = 0; s < sources->len; s++)
    if (g_array_index(sources, Source, s).column == column) return;
  const char *header = csv_reader_header(reader)->cells[column];
  Field *field = g_new0(Field, 1);
  field->name = usual_spelling(header);
  field->heading = g_strdup(is_defined_by_dmatile(field) ? field->name : header);
  field->numbers = g_array_new(FALSE, FALSE, sizeof(double));
  field->numeric = !names_rows(field);
  Source source = {field, column, NULL};
  if (keeps_text) {
    field->texts = g_ptr_array_new_with_free_func(g_free);
    field->levels = g_array_new(FALSE, FALSE, sizeof(guint));
    source.first_rows = g_hash_table_new(g_str_hash, g_str_equal);
  }
  g_ptr_array_add(frame->fields, field);
  g_array_append_val(sources, source);
}

// The points' own columns are the frame's first `*own` fields.
static bool list_sources(Frame *frame, const CsvReader *reader, const FrameRequest *request, GArray *sources,
                         guint *own, GError **error) {
  int column = csv_reader_find(reader, "status");
  const int end = column >= 0 ? column : csv_reader_header(reader)->count;
  for (column = 0; column < csv_reader_header(reader)->count; column++) {
    // A spreadsheet's user may have moved a key behind `status`, or a result in front of it.
    const char *name = csv_reader_header(reader)->cells[column];
    if (is_key(name) || (column < end && columns_find(name) == NULL)) add_source(frame, sources, reader, column, true);
  }
  *own = sources->len;
  for (const char *const *name = request->labels; *name != NULL; name++) {
    if (!csv_reader_require(reader, *name, &column, error)) return false;
    add_source(frame, sources, reader, column, true);
  }
  if (request->required != NULL) {
    if (!csv_reader_require(reader, request->required, &column, error)) return false;
    add_source(frame, sources, reader, column, false);
  }
  for (const char *const *name = request->figures; *name != NULL; name++)
    add_source(frame, sources, reader, csv_reader_find(reader, *name), false);
  return true;
}

static bool list_filters(const CsvReader *reader, const char *const *texts, GArray *filters, GError **error) {
  for (; *texts != NULL; texts++) {
    const char *equals = strchr(*texts, '=');
    if (equals == NULL) return error_set(error, ERROR_INPUT, "--where: '%s' is not COLUMN=VALUE", *texts);
    g_autofree char *name = g_strstrip(g_strndup(*texts, (gsize)(equals - *texts)));
    Filter filter = {.value = equals + 1};
    if (!csv_reader_require(reader, name, &filter.column, error)) return false;
    g_array_append_val(filters, filter);
  }
  return true;
}

static bool passes(const CsvRow *row, const GArray *filters) {
  for (guint f = 0; f < filters->len; f++) {
    const Filter *filter = &g_array_index(filters, Filter, f);
    const char *cell = row->cells[filter->column];
    Quantity found, wanted;
    if (g_ascii_strcasecmp(cell, filter->value) != 0 &&
        !(quantity_parse(cell, &found, NULL) && quantity_parse(filter->value, &wanted, NULL) &&
          found.real == wanted.real && unit_as_plain(found.unit) == unit_as_plain(wanted.unit)))
      return false;
  }
  return true;
}

static double read_quantity(Field *field, const char *text) {
  Quantity quantity;
  if (*text == '\0') return NAN;
  if (!quantity_parse(text, &quantity, NULL)) {
    field->numeric = false;
    return NAN;
  }
  if (field->has_number && unit_as_plain(quantity.unit) != unit_as_plain(field->unit)) field->numeric = false;
  field->unit = quantity.unit == UNIT_BYTES || quantity.unit == UNIT_CYCLES ? UNIT_NONE : quantity.unit;
  return quantity.real;
}

static double read_label(const Source *source, const char *text, guint row) {
  Field *field = source->field;
  void *first = NULL;
  const bool known = g_hash_table_lookup_extended(source->first_rows, text, NULL, &first);
  const guint level = known ? field_level(field, GPOINTER_TO_UINT(first)) : field->texts->len;
  g_array_append_val(field->levels, level);
  if (known) return field_number(field, GPOINTER_TO_UINT(first));
  g_ptr_array_add(field->texts, g_strdup(text));
  g_hash_table_insert(source->first_rows, field->texts->pdata[level], GUINT_TO_POINTER(row));
  return read_quantity(field, text);
}

static bool read_status(Frame *frame, const CsvRow *row, int column, GError **error) {
  static const char *const WORDS[] = {[ROW_OK] = "ok", [ROW_INFEASIBLE] = "infeasible", [ROW_ERROR] = "error"};
  const char *text = column < 0 || *row->cells[column] == '\0' ? WORDS[ROW_OK] : row->cells[column];
  for (size_t status = 0; status < G_N_ELEMENTS(WORDS); status++) {
    if (g_ascii_strcasecmp(text, WORDS[status]) != 0) continue;
    g_byte_array_append(frame->statuses, &(guint8){(guint8)status}, 1);
    return true;
  }
  return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": status: '%.80s' is not one of ok, infeasible, error",
                   frame->path, row->line, text);
}

static bool read_row(Frame *frame, const CsvReader *reader, const CsvRow *row, const GArray *sources, GError **error) {
  for (guint s = 0; s < sources->len; s++) {
    const Source *source = &g_array_index(sources, Source, s);
    const char *text = row->cells[source->column];
    double number = NAN;
    if (g_ascii_isalpha(*text) && is_key(source->field->name) && text_labels_total(text))
      return error_set(error, ERROR_INPUT, "%s:%" PRId64 ": this is a row of totals, and no result; delete it",
                       frame->path, row->line);
    if (source->first_rows != NULL) number = read_label(source, text, frame->rows);
    // R and pandas write a missing value in their own ways.
    else if (*text != '\0' && strcmp(text, "NA") != 0 && g_ascii_strcasecmp(text, "nan") != 0 &&
             !csv_reader_number(reader, row, source->column, &number, error))
      return false;
    source->field->has_number |= !isnan(number);
    g_array_append_val(source->field->numbers, number);
  }
  frame->rows++;
  return true;
}

static bool read_rows(Frame *frame, CsvReader *reader, const GArray *sources, const GArray *filters, GError **error) {
  const int status_column = csv_reader_find(reader, "status");
  GError *fault = NULL;
  CsvRow row;
  while (csv_reader_next(reader, &row, &fault)) {
    if (!passes(&row, filters)) continue;
    if (!read_status(frame, &row, status_column, error) || !read_row(frame, reader, &row, sources, error)) return false;
  }
  if (!error_pass_on(error, fault)) return false;
  return frame->rows > 0 || error_set(error, ERROR_INPUT, "%s: %s", frame->path,
                                      filters->len > 0 ? "no row matches --where" : "there is no row to plot");
}

// Ranks the columns as labels: a command's own name for its rows is best, then a key, and last a column that was only
// copied.
static int rank_of(const Field *field) {
  if (names_rows(field)) return 0;
  return is_key(field->name) ? 1 : 2;
}

static bool names_a_cost(const char *name) {
  return g_str_has_suffix(name, "_cycles") || g_str_has_suffix(name, "_seconds") || g_str_has_suffix(name, "_joules");
}

static void find_swept(Frame *frame, guint own, const char *figure) {
  guint groups = 1;
  for (int rank = 0; rank <= 2; rank++)
    for (guint f = 0; f < own && groups < frame->rows; f++) {
      Field *field = frame->fields->pdata[f];
      const bool is_result = field == frame_find(frame, figure) || (!is_key(field->name) && names_a_cost(field->name));
      if (rank_of(field) != rank || field->texts->len == 1 || is_result) continue;
      const guint before = groups;
      g_ptr_array_add(frame->swept, field);
      g_free(frame_group(frame, frame->swept, &groups));
      if (groups == before) g_ptr_array_remove(frame->swept, field);
    }
}

Frame *frame_load(const char *path, const FrameRequest *request, GError **error) {
  g_autoptr(CsvReader) reader = csv_reader_open(path, 0, error);
  if (reader == NULL) return NULL;
  g_autoptr(Frame) frame = g_new(Frame, 1);
  *frame = (Frame){g_strdup(csv_reader_path(reader)), 0, g_ptr_array_new_with_free_func(free_field), g_byte_array_new(),
                   g_ptr_array_new()};
  g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(Source));
  g_array_set_clear_func(sources, clear_source);
  g_autoptr(GArray) filters = g_array_new(FALSE, FALSE, sizeof(Filter));
  guint own = 0;
  if (!list_sources(frame, reader, request, sources, &own, error) ||
      !list_filters(reader, request->filters, filters, error) || !read_rows(frame, reader, sources, filters, error))
    return NULL;
  for (guint f = 0; f < frame->fields->len; f++) {
    Field *field = frame->fields->pdata[f];
    field->numeric = field->numeric && field->has_number;
  }
  find_swept(frame, own, request->required);
  return g_steal_pointer(&frame);
}
