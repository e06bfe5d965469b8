#include "cli/localmem_shared.h"

#include "analysis/localmem/gain.h"
#include "cli/command.h"
#include "sweep/values.h"

enum { MAX_SIZES = 1024 };

GArray *localmem_parse_sizes(const char *text, GError **error) {
  g_autoptr(Values) values = values_parse(text, true, error);
  if (values != NULL && values_count(values) > MAX_SIZES)
    error_format(error, ERROR_INPUT, "there may be at most %d sizes", MAX_SIZES);
  if (values == NULL || values_count(values) > MAX_SIZES) {
    g_prefix_error(error, "--sizes: ");
    return NULL;
  }
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
  for (int64_t index = 0; index < values_count(values); index++) {
    int64_t size = 0;
    if (!option_integer("--sizes", values_at(values, index), 1, MAX_PATTERN_SIZE, &size, error)) return NULL;
    guint place = 0;
    while (place < sizes->len && g_array_index(sizes, int64_t, place) < size) place++;
    if (place == sizes->len || g_array_index(sizes, int64_t, place) != size) g_array_insert_val(sizes, place, size);
  }
  return g_steal_pointer(&sizes);
}

void localmem_write_summary(const Database *database, FILE *stream, Format format) {
  static const char *const NAMES[] = {"verdict", "patterns", "maps"};
  g_autoptr(Table) table = table_new(stream, format, NAMES, G_N_ELEMENTS(NAMES));
  for (GainTrend trend = 0; trend <= TREND_VARIES; trend++) {
    g_autoptr(GArray) numbers = gain_patterns(database, trend);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint place = 0; place < numbers->len; place++)
      g_string_append_printf(list, "%s%d", place > 0 ? " " : "", g_array_index(numbers, int, place));
    const Cell cells[] = {cell_text(gain_trend_name(trend)), cell_count(numbers->len), cell_text(list->str)};
    table_add(table, cells, NULL);
  }
  table_end(table);
}
