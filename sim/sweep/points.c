#include "sweep/points.h"

#include "base/count.h"
#include "base/file_use.h"
#include "base/number.h"
#include "sweep/canonical_cell.h"
#include "sweep/point_file.h"
#include "sweep/values.h"

enum { MAX_FULLY_CHECKED = 100000 };

static const Origin VARY = {.file = "--vary"};

typedef struct {
  Axis axis;
  Values *values;
  Origin origin;
  int slot;
  int64_t span;     // points from one of its values to the next
  int64_t selected; // index of the value in `cells`, or -1
} GridAxis;

struct Points {
  Config *config;
  PointFile file;
  int file_columns;
  GArray *axes;
  int64_t count, grid; // `grid` points for each row
  const char **names, **cells;
  int64_t row, line; // of the selected point; `row` is -1 before the first
};

static GridAxis *grid_axis(const Points *points, int axis) { return &g_array_index(points->axes, GridAxis, axis); }

static void grid_axis_clear(void *data) {
  GridAxis *axis = data;
  g_free(axis->axis.key);
  g_free(axis->axis.values);
  g_clear_pointer(&axis->values, values_free);
}

void points_free(Points *points) {
  point_file_clear(&points->file);
  g_array_unref(points->axes);
  g_free(points->names);
  g_free(points->cells);
  g_free(points);
}

static bool file_has_column(const Points *points, const char *key) {
  return points->file.names && g_ptr_array_find_with_equal_func(points->file.names, key, g_str_equal, NULL);
}

static GridAxis *find_axis(const Points *points, const char *key) {
  for (int a = 0; a < points_axis_count(points); a++)
    if (strcmp(grid_axis(points, a)->axis.key, key) == 0) return grid_axis(points, a);
  return NULL;
}

static void add_axis(Points *points, const char *key, const char *values, Origin origin) {
  const GridAxis axis = {.axis = {g_strdup(key), g_strdup(values), 0}, .origin = origin, .selected = -1};
  g_array_append_val(points->axes, axis);
}

static void add_file_axes(Points *points) {
  const GArray *axes = config_axes(points->config);
  for (guint a = 0; a < axes->len; a++) {
    const ConfigAxis *axis = &g_array_index(axes, ConfigAxis, a);
    if (!config_is_set(points->config, axis->key) && !file_has_column(points, axis->key))
      add_axis(points, axis->key, axis->values, axis->origin);
  }
}

// An axis that replaces the file's keeps its place in the grid.
static bool add_varied_axis(Points *points, const char *assignment, GError **error) {
  const char *equals = strchr(assignment, '=');
  if (!equals)
    return error_set(error, ERROR_INPUT, "--vary %s: write KEY=VALUES, such as schedule.cores=1..8", assignment);
  g_autofree char *key = config_assigned_key(assignment);
  GridAxis *known = find_axis(points, key);
  if (file_has_column(points, key))
    return error_set(error, ERROR_INPUT, "--vary: %s: it is also a column of %s", key, points->file.path);
  if (known && known->origin.file == VARY.file)
    return error_set(error, ERROR_INPUT, "--vary: %s: it is varied twice; join the values with a comma", key);
  if (known) {
    g_free(known->axis.values);
    known->axis.values = g_strdup(equals + 1);
    known->origin = VARY;
  } else {
    add_axis(points, key, equals + 1, VARY);
  }
  return true;
}

static bool parse_axis(Points *points, GridAxis *axis, GError **error) {
  axis->slot = config_add_slot(points->config, axis->axis.key, axis->origin, error);
  if (axis->slot < 0) return false;
  KeyMatch match;
  const bool whole =
      key_find(config_keys(points->config), axis->axis.key, &match, NULL) && match.key->type == KEY_INTEGER;
  axis->values = values_parse(axis->axis.values, whole, error);
  if (!axis->values) return error_prefix(error, "%s: ", axis->axis.key) || origin_prefix(axis->origin, error);
  axis->axis.count = values_count(axis->values);
  return true;
}

static bool refuse_count(const Points *points, GError **error) {
  g_autoptr(GString) sizes = g_string_new(NULL);
  if (points->file.rows)
    g_string_printf(sizes, " × %s rows", number_brief((double)row_store_count(points->file.rows)).text);
  for (int a = 0; a < points_axis_count(points); a++)
    g_string_append_printf(sizes, " × %s values of %s", number_brief((double)points_axis(points, a)->count).text,
                           points_axis(points, a)->key);
  return error_set(error, ERROR_INPUT, "too many points: the limit is %s, and this sweep has %s",
                   number_brief(MAX_POINTS).text, sizes->str + strlen(" × "));
}

static bool count_points(Points *points, GError **error) {
  points->grid = 1;
  for (int a = points_axis_count(points) - 1; a >= 0; a--) {
    grid_axis(points, a)->span = points->grid;
    points->grid = count_multiply(points->grid, points_axis(points, a)->count);
  }
  points->count = count_multiply(points->grid, points->file.rows ? row_store_count(points->file.rows) : 1);
  return points->count <= MAX_POINTS || refuse_count(points, error);
}

static bool read_axes(Points *points, const char *const *varies, GError **error) {
  for (; varies && *varies; varies++)
    if (!add_varied_axis(points, *varies, error)) return false;
  for (int a = 0; a < points_axis_count(points); a++)
    if (!parse_axis(points, grid_axis(points, a), error)) return false;
  return count_points(points, error);
}

static void name_columns(Points *points) {
  points->file_columns = points->file.names ? (int)points->file.names->len : 0;
  points->names = g_new0(const char *, points_column_count(points) + 1);
  points->cells = g_new0(const char *, points_column_count(points) + 1);
  for (int c = 0; c < points_column_count(points); c++) {
    points->names[c] =
        c < points->file_columns ? points->file.names->pdata[c] : points_axis(points, c - points->file_columns)->key;
    points->cells[c] = "";
  }
}

Points *points_open(Config *config, const PointsRequest *request, GError **error) {
  g_autoptr(Points) points = g_new(Points, 1);
  *points = (Points){.config = config, .axes = g_array_new(FALSE, FALSE, sizeof(GridAxis)), .row = -1};
  g_array_set_clear_func(points->axes, grid_axis_clear);
  if (request->path && (!file_use_input(request->path, request->rows_only ? "the measurements" : "the points", error) ||
                        !point_file_read(&points->file, config, request->path, request->result_names, error)))
    return NULL;
  if (!request->rows_only) add_file_axes(points);
  if (!read_axes(points, request->varies, error)) return NULL;
  name_columns(points);
  return g_steal_pointer(&points);
}

int64_t points_count(const Points *points) { return points->count; }

const char *const *points_names(const Points *points) { return points->names; }

int points_column_count(const Points *points) { return points->file_columns + points_axis_count(points); }

int points_slot(const Points *points, int column) {
  return column < points->file_columns ? g_array_index(points->file.slots, int, column)
                                       : grid_axis(points, column - points->file_columns)->slot;
}

int points_find(const Points *points, const char *name) {
  for (int c = 0; points->names[c]; c++)
    if (g_ascii_strcasecmp(points->names[c], name) == 0) return c;
  return -1;
}

int points_axis_count(const Points *points) { return (int)points->axes->len; }

const Axis *points_axis(const Points *points, int axis) { return &grid_axis(points, axis)->axis; }

const char *const *points_cells(const Points *points) { return points->cells; }

Origin points_origin(const Points *points) { return (Origin){points->file.path, (int)MIN(points->line, G_MAXINT)}; }

bool points_select(Points *points, int64_t point, GError **error) {
  for (int a = 0; a < points_axis_count(points); a++) {
    GridAxis *axis = grid_axis(points, a);
    const int64_t index = point / axis->span % axis->axis.count;
    if (index != axis->selected) points->cells[points->file_columns + a] = values_at(axis->values, index);
    axis->selected = index;
  }
  const int64_t row = point / points->grid;
  if (!points->file.rows || row == points->row) return true;
  const bool read = row_store_read(points->file.rows, row, points->cells, &points->line, error);
  points->row = read ? row : -1;
  return read;
}

static bool fill_slots(const Points *points, GError **error) {
  for (int c = 0; c < points->file_columns; c++) {
    const int slot = points_slot(points, c);
    const char *value = *points->cells[c] ? points->cells[c] : NULL;
    if (slot >= 0 && !config_fill_slot(points->config, slot, value, points_origin(points), error)) return false;
  }
  for (int a = 0; a < points_axis_count(points); a++) {
    const GridAxis *axis = grid_axis(points, a);
    if (!config_fill_slot(points->config, axis->slot, points->cells[points->file_columns + a], axis->origin, error))
      return false;
  }
  return true;
}

const void *points_resolve(Points *points, int64_t point, GError **error) {
  if (!points_select(points, point, error) || !fill_slots(points, error)) return NULL;
  return config_resolve_point(points->config, error);
}

void points_name_error(const Points *points, GError *error) {
  g_autoptr(GString) point = g_string_new(NULL);
  const Origin origin = points_origin(points);
  g_autofree char *row = origin.file ? g_strdup_printf("%s:%d:", origin.file, origin.line) : NULL;
  if (row && !g_str_has_prefix(error->message, row)) g_string_append_printf(point, ", %s:%d", origin.file, origin.line);
  for (int c = points->file_columns; points->names[c]; c++)
    g_string_append_printf(point, ", %s=%.80s", points->names[c], points->cells[c]);
  if (point->len == 0) return;
  g_autofree char *cause = error->message;
  error->message = g_strdup_printf("%s (at the point %s)", cause, point->str + strlen(", "));
}

static bool check_point(Points *points, int64_t point, DocumentVisitor *visit, void *context, GError **error) {
  g_autoptr(GError) failure = NULL;
  const void *document = points_resolve(points, point, &failure);
  if (document && visit) visit(document, context);
  if (document || failure->code == ERROR_INFEASIBLE) return true;
  points_name_error(points, failure);
  g_propagate_error(error, g_steal_pointer(&failure));
  return false;
}

bool points_check(Points *points, DocumentVisitor *visit, void *context, GError **error) {
  for (int a = 0; a < points_axis_count(points); a++) {
    const GridAxis *axis = grid_axis(points, a);
    for (int64_t index = 0; index < axis->axis.count; index = values_next_distinctive(axis->values, index))
      if (!check_point(points, index * axis->span, visit, context, error)) return false;
  }
  const int64_t stride = points->count <= MAX_FULLY_CHECKED ? 1 : points->grid;
  for (int64_t point = 0; point < points->count; point += stride)
    if (!check_point(points, point, visit, context, error)) return false;
  return true;
}

static bool is_canonical(const char *cell, GString *buffer) { return strcmp(canonical_cell(cell, buffer), cell) == 0; }

// A range writes its numbers in canonical form, so the middle of one need not be looked at.
static bool axis_is_text(const GridAxis *axis, GString *buffer) {
  for (int64_t index = 0; index < axis->axis.count; index = values_next_distinctive(axis->values, index))
    if (!is_canonical(values_at(axis->values, index), buffer)) return true;
  return false;
}

GStrv points_text_columns(Points *points, GError **error) {
  g_autofree bool *is_text = g_new0(bool, points_column_count(points) + 1);
  g_autoptr(GString) buffer = g_string_new(NULL);
  for (int64_t point = 0; point < points->count; point += points->grid) {
    if (!points_select(points, point, error)) return NULL;
    for (int c = 0; c < points->file_columns; c++) is_text[c] = is_text[c] || !is_canonical(points->cells[c], buffer);
  }
  for (int a = 0; a < points_axis_count(points); a++) {
    is_text[points->file_columns + a] = axis_is_text(grid_axis(points, a), buffer);
    grid_axis(points, a)->selected = -1; // values_at has replaced the text of the selected value
  }
  GStrv names = g_new0(char *, points_column_count(points) + 1);
  for (int c = 0, count = 0; points->names[c]; c++)
    if (is_text[c]) names[count++] = g_strdup(points->names[c]);
  return names;
}

static void digest_text(GChecksum *checksum, const char *text) {
  g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

void points_digest(const Points *points, GChecksum *checksum) {
  for (int c = 0; points->names[c]; c++) digest_text(checksum, points->names[c]);
  for (int a = 0; a < points_axis_count(points); a++) digest_text(checksum, points_axis(points, a)->values);
  if (points->file.digest) digest_text(checksum, points->file.digest);
}
