#include "analysis/validate/validation_tables.h"

#include "result/columns.h"

#include <string.h>

const char *const VALIDATION_COLUMNS[] = {"status",
                                          "message",
                                          "makespan_cycles",
                                          "predicted_cycles",
                                          "paper_cycles",
                                          "simulator_error_percent",
                                          "analytic_error_percent",
                                          "paper_error_percent",
                                          "makespan_seconds",
                                          "predicted_seconds",
                                          NULL};
enum { RESULT_COLUMNS = G_N_ELEMENTS(VALIDATION_COLUMNS) - 1 };

static const char *const MODEL_NAMES[MODELS] = {"simulator", "analytic", "paper"};

enum { SUMMARY_COLUMNS = 10, GROUP_COLUMNS = 2, FIGURE_SIZE = 32 };
static const char *const SUMMARY_NAMES[SUMMARY_COLUMNS] = {"by",
                                                           "value",
                                                           "model",
                                                           "rows",
                                                           "mean_error_percent",
                                                           "median_error_percent",
                                                           "p90_error_percent",
                                                           "worst_error_percent",
                                                           "bias_percent",
                                                           "rank_correlation"};
static const char *const SUMMARY_HEADINGS[SUMMARY_COLUMNS] = {"by",       "value", "model",   "rows",   "mean %",
                                                              "median %", "p90 %", "worst %", "bias %", "rank"};

// For text, a figure has a fixed number of decimals, which `buffer` holds.
static Cell figure(double number, int decimals, Format format, char *buffer) {
  if (format != FORMAT_TEXT || !(fabs(number) < 1e15)) return cell_number(number);
  const double unit = pow(10, -decimals);
  g_snprintf(buffer, FIGURE_SIZE, "%.*f", decimals, fabs(number) < unit / 2 ? 0 : number);
  return cell_verbatim(buffer);
}

static void add_groups(const Validation *validation, const char *const *by, int index, Table *table, Format format) {
  g_autoptr(GArray) groups = validation_groups(validation, index);
  const Model last = format != FORMAT_TEXT || validation->paper_applies ? MODEL_PAPER : MODEL_ANALYTIC;
  for (guint g = 0; g < groups->len; g++)
    for (Model model = validation->first_model; model <= last; model++) {
      const Group *group = &g_array_index(groups, Group, g);
      const Accuracy accuracy = validation_accuracy(validation, group, model);
      char texts[SUMMARY_COLUMNS][FIGURE_SIZE];
      const Cell cells[SUMMARY_COLUMNS] = {cell_text(index < 0 ? NULL : by[index]),
                                           cell_verbatim(group->value),
                                           cell_text(MODEL_NAMES[model]),
                                           cell_count((int64_t)accuracy.rows),
                                           figure(accuracy.mean, 2, format, texts[0]),
                                           figure(accuracy.median, 2, format, texts[1]),
                                           figure(accuracy.p90, 2, format, texts[2]),
                                           figure(accuracy.worst, 2, format, texts[3]),
                                           figure(accuracy.bias, 2, format, texts[4]),
                                           figure(accuracy.rank_correlation, 3, format, texts[5])};
      table_add(table, cells + (index < 0 ? GROUP_COLUMNS : 0), NULL);
    }
}

void validation_write_summary(const Validation *validation, const char *const *by, FILE *stream, Format format) {
  const int skipped = by[0] == NULL ? GROUP_COLUMNS : 0;
  const char *const *names = format == FORMAT_TEXT ? SUMMARY_HEADINGS : SUMMARY_NAMES;
  g_autoptr(Table) table = table_new(stream, format, names + skipped, SUMMARY_COLUMNS - skipped);
  if (by[0] == NULL) add_groups(validation, by, -1, table, format);
  for (int index = 0; by[index] != NULL; index++) add_groups(validation, by, index, table, format);
  table_end(table);
}

static double error_of(const Validation *validation, const Comparison *row, Model model) {
  return model < validation->first_model ? NAN : accuracy_error_percent(row->cycles[model], row->reference);
}

static void fill_results(const Validation *validation, const Comparison *row, Cell *cells) {
  columns_status_cells(row->error, cells);
  cells += 2;
  for (Model model = MODEL_SIMULATOR; model <= MODEL_PAPER; model++) {
    cells[model] = cell_number(row->cycles[model]);
    cells[MODELS + model] = cell_number(error_of(validation, row, model));
  }
  for (Model model = MODEL_SIMULATOR; model <= MODEL_ANALYTIC; model++)
    cells[2 * MODELS + model] = cell_number(row->cycles[model] / row->clock);
}

bool validation_write_rows(const Validation *validation, const GArray *rows, FILE *stream, Format format,
                           GError **error) {
  Points *points = validation->measurements->points;
  const int own = points_column_count(points);
  g_autofree const char **names = g_new(const char *, own + RESULT_COLUMNS);
  memcpy(names, points_names(points), (size_t)own * sizeof *names);
  memcpy(names + own, VALIDATION_COLUMNS, RESULT_COLUMNS * sizeof *names);
  g_autoptr(Table) table = table_new(stream, format, names, own + RESULT_COLUMNS);
  g_autofree Cell *cells = g_new(Cell, own + RESULT_COLUMNS);
  for (int r = 0; r < (rows != NULL ? (int)rows->len : validation->count) && !ferror(stream); r++) {
    const int row = rows != NULL ? g_array_index(rows, int, r) : r;
    if (!points_select(points, row, error)) return false;
    for (int c = 0; c < own; c++) cells[c] = cell_verbatim(points_cells(points)[c]);
    fill_results(validation, &validation->rows[row], cells + own);
    table_add(table, cells, NULL);
  }
  table_end(table);
  return true;
}

static GArray *varying_columns(const Validation *validation) {
  Points *points = validation->measurements->points;
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(int));
  for (int c = 0; c < points_column_count(points) && points_select(points, 0, NULL); c++) {
    g_autofree char *first = g_strdup(points_cells(points)[c]);
    for (int row = 1; row < validation->count && points_select(points, row, NULL); row++)
      if (strcmp(points_cells(points)[c], first) != 0) {
        g_array_append_val(columns, c);
        break;
      }
  }
  return columns;
}

bool validation_write_brief_rows(const Validation *validation, const GArray *rows, FILE *stream, GError **error) {
  Points *points = validation->measurements->points;
  g_autoptr(GArray) columns = varying_columns(validation);
  const char *const fixed[] = {points_origin(points).file ? "line" : "point", "error %", "simulated", "predicted"};
  const guint count = G_N_ELEMENTS(fixed) + columns->len;
  g_autofree const char **names = memcpy(g_new(const char *, count), fixed, sizeof fixed);
  for (guint c = 0; c < columns->len; c++)
    names[G_N_ELEMENTS(fixed) + c] = points_names(points)[g_array_index(columns, int, c)];
  g_autoptr(Table) table = table_new(stream, FORMAT_TEXT, names, (int)count);
  g_autofree Cell *cells = g_new(Cell, count);
  for (guint r = 0; r < rows->len; r++) {
    const int index = g_array_index(rows, int, r);
    const Comparison *row = &validation->rows[index];
    char texts[G_N_ELEMENTS(fixed)][FIGURE_SIZE];
    if (!points_select(points, index, error)) return false;
    cells[0] = cell_count(points_origin(points).file ? points_origin(points).line : index + 1);
    cells[1] = figure(error_of(validation, row, validation->first_model), 2, FORMAT_TEXT, texts[1]);
    cells[2] = figure(row->cycles[MODEL_SIMULATOR], 0, FORMAT_TEXT, texts[2]);
    cells[3] = figure(row->cycles[MODEL_ANALYTIC], 0, FORMAT_TEXT, texts[3]);
    for (guint c = 0; c < columns->len; c++)
      cells[G_N_ELEMENTS(fixed) + c] = cell_verbatim(points_cells(points)[g_array_index(columns, int, c)]);
    table_add(table, cells, NULL);
  }
  table_end(table);
  return true;
}
