// The figures with a point for each row: measured against simulated, and the roofline.
#include "output/palette.h"
#include "output/plot/series.h"

static void draw_diagonal(const Figure *figure, Scale scale, double factor, const char *style, const char *title) {
  script_begin_layer(figure->script, title, "with lines linecolor '" PALETTE_GREY "' %s", style);
  script_line(figure->script, "%g %g\n%g %g", scale.least, scale.least * factor, scale.most, scale.most * factor);
  script_end_layer(figure->script);
}

bool figure_measured(const Figure *figure, GError **error) {
  const Frame *frame = figure->frame;
  const char *column = figure->request->x != NULL ? figure->request->x : figure_measured_column(figure);
  const Field *measured = frame_figure(frame, column);
  if (measured == NULL)
    return error_set(error, ERROR_INPUT, "%s: there are no numbers in %s to set against %s", frame->path, column,
                     figure->value->name);
  g_auto(Series) series;
  if (!series_init(&series, figure, measured, MOST_COLOURS, error)) return false;
  g_autofree DataPoint *points = g_new(DataPoint, frame->rows);
  Scale both = SCALE_EMPTY;
  double errors = 0, count = 0;
  for (guint row = 0; row < frame->rows; row++) {
    const DataPoint point = points[row] =
        (DataPoint){field_number(measured, row), figure_number(figure, figure->value, row)};
    if (!isfinite(point.y / point.x)) continue;
    scale_add(&both, point.x);
    scale_add(&both, point.y);
    errors += fabs(point.y / point.x - 1);
    count++;
  }
  both = scale_finish(both, figure_wants_log(figure, AXES_XY, both.most > 8 * both.least));
  g_autofree char *x_label = field_label(measured), *y_label = field_label(figure->value);
  script_axis(figure->script, "x", x_label, both);
  script_axis(figure->script, "y", y_label, both);
  g_autofree char *title = g_strdup_printf("mean error %s%% over %.0f rows",
                                           number_brief(round(1e4 * errors / fmax(count, 1)) / 100).text, count);
  figure_caption(figure, title, "");
  draw_diagonal(figure, both, 1, "", "equal");
  draw_diagonal(figure, both, 1.1, "dashtype 3", "10% off");
  draw_diagonal(figure, both, 0.9, "dashtype 3", "");
  series_draw_points(figure, &series, points, (Scale[]){both, both});
  return true;
}

// An infinite height or slope is no limit.
typedef struct {
  double height, slope;
} Roof;

static double peak(const Figure *figure, const char *column, guint row) {
  const double value = figure_number(figure, frame_find(figure->frame, column), row);
  return isnan(value) ? INFINITY : value;
}

static void draw_roof(const Figure *figure, Roof roof, const char *style, const Scale scales[2]) {
  g_autoptr(GArray) corners = g_array_new(FALSE, FALSE, sizeof(DataPoint));
  const double places[] = {scales[0].least, fmin(fmax(roof.height / roof.slope, scales[0].least), scales[0].most),
                           scales[0].most};
  for (size_t p = 0; p < G_N_ELEMENTS(places); p++)
    g_array_append_vals(corners, &(DataPoint){places[p], fmin(roof.height, roof.slope * places[p])}, 1);
  script_points(figure->script, corners, scales, "", "with lines %s", style);
}

// Fills in a point for each row, and for each series the highest roof of its rows.
static void place_rows(const Figure *figure, const Series *series, DataPoint *points, Roof *roofs, Scale scales[2]) {
  const Frame *frame = figure->frame;
  const Field *iterations = frame_find(frame, "iterations");
  const Field *read = frame_find(frame, "read_bytes"), *written = frame_find(frame, "written_bytes");
  for (guint row = 0; row < frame->rows; row++) {
    const double work = figure_number(figure, iterations, row);
    const double bytes = fmax(figure_number(figure, read, row), figure_number(figure, written, row));
    points[row] = (DataPoint){work / bytes, work / figure_number(figure, figure->value, row)};
    if (!isfinite(points[row].x * points[row].y)) continue;
    Roof *roof = &roofs[series->of_row[row]];
    roof->height = fmax(roof->height, peak(figure, "peak_iterations_per_cycle", row));
    roof->slope = fmax(roof->slope, peak(figure, "peak_bytes_per_cycle", row));
    scale_add(&scales[0], points[row].x / 2);
    scale_add(&scales[0], points[row].x * 2);
    scale_add(&scales[1], points[row].y);
    scale_add(&scales[1], fmin(roof->height, roof->slope * points[row].x * 2) * 1.2);
  }
  for (const Roof *roof = roofs; roof < roofs + series->count; roof++) {
    if (!(isfinite(roof->height) && isfinite(roof->slope) && roof->slope > 0)) continue;
    scale_add(&scales[0], roof->height / roof->slope / 2);
    scale_add(&scales[0], roof->height / roof->slope * 2);
    scale_add(&scales[1], roof->height * 1.2);
  }
}

bool figure_roofline(const Figure *figure, GError **error) {
  const Frame *frame = figure->frame;
  if (frame_figure(frame, "iterations") == NULL || frame_figure(frame, "read_bytes") == NULL ||
      !g_str_has_suffix(figure->value->name, "_cycles"))
    return error_set(
        error, ERROR_INPUT,
        "%s: a roofline needs a time in cycles, and the columns iterations and read_bytes of `run` or `sweep`",
        frame->path);
  g_auto(Series) series;
  if (!series_init(&series, figure, NULL, MOST_COLOURS, error)) return false;
  g_autofree DataPoint *points = g_new(DataPoint, frame->rows);
  Roof roofs[MOST_SERIES] = {0};
  Scale scales[2] = {SCALE_EMPTY, SCALE_EMPTY};
  place_rows(figure, &series, points, roofs, scales);
  scales[0] = scale_finish(scales[0], true);
  scales[1] = scale_finish(scales[1], true);
  script_axis(figure->script, "x", "iterations/byte, in the busier direction", scales[0]);
  script_axis(figure->script, "y", "speed (iterations/cycle)", scales[1]);
  figure_caption(figure, "", "");
  for (guint number = 0; number < series.count; number++) {
    g_autofree char *line = series_line(number);
    draw_roof(figure, roofs[number], line, scales);
  }
  series_draw_points(figure, &series, points, scales);
  script_key_entry(figure->script, "lines linecolor '" PALETTE_GREY "' linewidth 1.5", "roof: bus, then cores");
  return true;
}
