#include "sweep/point_file.h"

#include "base/csv_reader.h"
#include "sweep/total_row.h"

#include <inttypes.h>

static bool is_listed(const char *const *names, const char *name) {
  for (; names && *names; names++)
    if (g_ascii_strcasecmp(*names, name) == 0) return true;
  return false;
}

static char *unused_name(const CsvReader *reader, const char *name) {
  GString *unused = g_string_new(name);
  while (csv_reader_find(reader, unused->str) >= 0) g_string_prepend(unused, "input_");
  return g_string_free(unused, FALSE);
}

static void add_column(PointFile *file, char *name, int slot) {
  g_ptr_array_add(file->names, name);
  g_array_append_val(file->slots, slot);
}

static bool add_key_or_copy(PointFile *file, Config *config, const char *name, Origin origin, GError **error) {
  char *key = NULL;
  if (!config_match_column(config, name, &key, error)) return origin_prefix(origin, error);
  const int slot = key ? config_add_slot(config, key, origin, error) : -1;
  add_column(file, key ? key : g_strdup(name), slot);
  return !key || slot >= 0;
}

static bool is_tuning_result(const char *name) {
  return strcmp(name, "any_schedule_bound_cycles") == 0 || strcmp(name, "gap_percent") == 0 ||
         g_str_has_prefix(name, "least_within_1_percent.") || g_str_has_prefix(name, "most_within_1_percent.");
}

// Fills `kept` with the file's number for each column that is kept.
static bool read_header(PointFile *file, const CsvReader *reader, Config *config, const char *const *result_names,
                        int *kept, GError **error) {
  const CsvRow *header = csv_reader_header(reader);
  const bool is_result = csv_reader_find(reader, "status") >= 0 && csv_reader_find(reader, "message") >= 0;
  for (int c = 0; c < header->count; c++) {
    const bool clashes = is_listed(result_names, header->cells[c]);
    if (is_result && (clashes || is_tuning_result(header->cells[c]))) continue;
    kept[file->names->len] = c;
    if (clashes)
      add_column(file, unused_name(reader, header->cells[c]), -1);
    else if (!add_key_or_copy(file, config, header->cells[c], (Origin){file->path, (int)header->line}, error))
      return false;
  }
  return true;
}

static bool check_not_totals(const PointFile *file, ColumnSums *sums, const CsvRow *row, GError **error) {
  const char *label = column_sums_add(sums, row);
  return label == NULL ||
         error_set(error, ERROR_INPUT,
                   "%s:%" PRId64
                   ": the row '%.80s' holds the sums of the rows above; delete it, or rename it if it is a point",
                   file->path, row->line, label);
}

static bool read_rows(PointFile *file, CsvReader *reader, const int *kept, GError **error) {
  g_autofree const char **cells = g_new(const char *, file->names->len + 1);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  g_autoptr(ColumnSums) sums = column_sums_new(csv_reader_header(reader)->count);
  for (guint c = 0; c < file->slots->len; c++)
    if (g_array_index(file->slots, int, c) >= 0) column_sums_require(sums, kept[c]);
  GError *failure = NULL;
  file->rows = row_store_new((int)file->names->len);
  for (CsvRow row; csv_reader_next(reader, &row, &failure);) {
    if (!check_not_totals(file, sums, &row, error)) return false;
    for (guint c = 0; c < file->names->len; c++) {
      cells[c] = row.cells[kept[c]];
      g_checksum_update(checksum, (const guchar *)cells[c], (gssize)strlen(cells[c]) + 1);
    }
    if (!row_store_add(file->rows, cells, row.line, error)) return false;
  }
  if (!error_pass_on(error, failure)) return false;
  file->digest = g_strdup(g_checksum_get_string(checksum));
  return row_store_count(file->rows) > 0 ||
         error_set(error, ERROR_INPUT, "%s: there is no point: the header has no row below it", file->path);
}

bool point_file_read(PointFile *file, Config *config, const char *path, const char *const *result_names,
                     GError **error) {
  *file = (PointFile){.path = g_strdup(path),
                      .names = g_ptr_array_new_with_free_func(g_free),
                      .slots = g_array_new(FALSE, FALSE, sizeof(int))};
  g_autoptr(CsvReader) reader = csv_reader_open(path, 0, error);
  if (!reader) return false;
  g_autofree int *kept = g_new0(int, csv_reader_header(reader)->count);
  return read_header(file, reader, config, result_names, kept, error) && read_rows(file, reader, kept, error);
}

void point_file_clear(PointFile *file) {
  g_clear_pointer(&file->path, g_free);
  g_clear_pointer(&file->names, g_ptr_array_unref);
  g_clear_pointer(&file->slots, g_array_unref);
  g_clear_pointer(&file->rows, row_store_free);
  g_clear_pointer(&file->digest, g_free);
}
