// The trade-off between two columns: a point for each row, and a line through those that no other beats in both.
#include "output/palette.h"
#include "output/plot/series.h"

// Parts of the plot's height and width.
static const double LABEL_HEIGHT = 0.09, LABELS_TURN_AT = 0.55;

typedef struct {
  const Figure *figure;
  DataPoint *points; // for each row
  DataPoint signs;   // -1 where more is better
  Scale scales[2];
} Tradeoff;

static bool is_drawn(DataPoint point) { return isfinite(point.x) && isfinite(point.y); }

static DataPoint cost_of(const Tradeoff *tradeoff, guint row) {
  return (DataPoint){tradeoff->signs.x * tradeoff->points[row].x, tradeoff->signs.y * tradeoff->points[row].y};
}

static int compare_rows(const void *first, const void *second, void *tradeoff) {
  const DataPoint a = cost_of(tradeoff, *(const guint *)first), b = cost_of(tradeoff, *(const guint *)second);
  return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

// The front of one series or, without `series`, of all rows. Of rows that are equal in both columns it has the first.
static GArray *find_front(const Tradeoff *tradeoff, const Series *series, guint number) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint row = 0; row < tradeoff->figure->frame->rows; row++)
    if (is_drawn(tradeoff->points[row]) && (series == NULL || series->of_row[row] == number))
      g_array_append_val(rows, row);
  g_array_sort_with_data(rows, compare_rows, (Tradeoff *)tradeoff);
  guint kept = 0;
  double best = INFINITY;
  for (guint r = 0; r < rows->len; r++) {
    const guint row = g_array_index(rows, guint, r);
    if (cost_of(tradeoff, row).y >= best) continue;
    best = cost_of(tradeoff, row).y;
    g_array_index(rows, guint, kept++) = row;
  }
  return g_array_set_size(rows, kept);
}

// In steps, since nothing between two rows was shown to be possible.
static void draw_front(const Tradeoff *tradeoff, const GArray *rows, const char *line, const char *title) {
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(DataPoint));
  for (guint r = 0; r < rows->len; r++) g_array_append_val(points, tradeoff->points[g_array_index(rows, guint, r)]);
  Script *script = tradeoff->figure->script;
  script_points(script, points, tradeoff->scales, "", "with steps %s", line);
  script_points(script, points, tradeoff->scales, title, "with points linecolor 'black' pointtype 6 pointsize %g",
                2 * script_point_size(script));
}

// What tells a point's design, other than its place: a tuned schedule's tile, or the swept columns.
static GPtrArray *label_fields(const Figure *figure, const Field *x, const Series *series) {
  const bool tuned = figure_has_tuned_front(figure);
  const GPtrArray *offered = tuned ? figure->frame->fields : figure->frame->swept;
  GPtrArray *fields = g_ptr_array_new();
  for (guint f = 0; f < offered->len; f++) {
    Field *field = offered->pdata[f];
    if (field != x && field != figure->value && !g_ptr_array_find(series->fields, field, NULL) &&
        (!tuned || (field->texts != NULL && g_str_has_prefix(field->name, "schedule.tile."))))
      g_ptr_array_add(fields, field);
  }
  return fields;
}

// Labels as many of the front's points as have room.
static void label_front(const Tradeoff *tradeoff, const GArray *rows, const GPtrArray *fields) {
  double last = INFINITY;
  for (guint r = 0; r < rows->len && fields->len > 0; r++) {
    const guint row = g_array_index(rows, guint, r);
    const DataPoint point = tradeoff->points[row];
    const double height = scale_fraction(tradeoff->scales[1], point.y);
    const double end =
        scale_fraction(tradeoff->scales[1], tradeoff->points[g_array_index(rows, guint, rows->len - 1)].y);
    if (r + 1 < rows->len && fmin(fabs(height - last), fabs(height - end)) < LABEL_HEIGHT) continue;
    last = height;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint f = 0; f < fields->len; f++)
      g_string_append_printf(text, "%s%s", f > 0 ? ", " : "", field_text(fields->pdata[f], row));
    const bool to_the_left = scale_fraction(tradeoff->scales[0], point.x) > LABELS_TURN_AT;
    script_line(tradeoff->figure->script, "set label %q at %g,%g %s front", text->str, point.x, point.y,
                to_the_left ? "right offset -0.3,0.6" : "left offset 0.6,0.5");
  }
}

static void remark_on_labels(GString *remark, const GPtrArray *fields) {
  for (guint f = 0; f < fields->len; f++)
    g_string_append_printf(remark, "%s%s", f > 0 ? ", " : "labels: ", field_short_name(fields->pdata[f]));
}

// Returns the rows that have no place.
static guint place_rows(Tradeoff *tradeoff, const Field *x) {
  const Figure *figure = tradeoff->figure;
  Scale *scales = tradeoff->scales;
  guint missing = 0;
  for (guint row = 0; row < figure->frame->rows; row++) {
    const DataPoint point = {figure_number(figure, x, row), figure_number(figure, figure->value, row)};
    tradeoff->points[row] = point;
    missing += !is_drawn(point);
    if (!is_drawn(point)) continue;
    scale_add(&scales[0], point.x);
    scale_add(&scales[1], point.y);
  }
  scales[0] = scale_finish(scales[0], figure_wants_log(figure, AXES_X, scales[0].most > 8 * scales[0].least));
  scales[1] = scale_finish(scales[1], figure_wants_log(figure, AXES_Y, scales[1].most > 8 * scales[1].least));
  return missing;
}

bool figure_pareto(const Figure *figure, const Field *x, GError **error) {
  const Frame *frame = figure->frame;
  if (x == NULL) x = frame_figure(frame, "scratchpad_bytes");
  if (x == NULL || x == figure->value)
    return error_set(error, ERROR_INPUT, "%s: a Pareto front needs two columns; name them with --x and --y",
                     frame->path);
  if (!x->numeric)
    return error_set(error, ERROR_INPUT, "%s: a Pareto front needs numbers of one unit in %s", frame->path, x->name);
  g_auto(Series) series;
  if (!series_init(&series, figure, x, MOST_COLOURS, error)) return false;
  g_autofree DataPoint *points = g_new(DataPoint, frame->rows);
  const Axes maximised = figure->request->maximised;
  Tradeoff tradeoff = {
      figure, points, {maximised & AXES_X ? -1 : 1, maximised & AXES_Y ? -1 : 1}, {SCALE_EMPTY, SCALE_EMPTY}};
  const guint missing = place_rows(&tradeoff, x);
  if (missing == frame->rows)
    return error_set(error, ERROR_INPUT, "%s: no row has numbers in both %s and %s", frame->path, x->name,
                     figure->value->name);
  g_autofree char *x_label = field_label(x), *y_label = field_label(figure->value);
  script_axis(figure->script, "x", x_label, tradeoff.scales[0]);
  script_axis(figure->script, "y", y_label, tradeoff.scales[1]);
  g_autoptr(GString) remark = g_string_new(NULL);
  if (*figure->request->series == NULL) {
    g_autoptr(GArray) front = find_front(&tradeoff, NULL, 0);
    g_autoptr(GPtrArray) fields = label_fields(figure, x, &series);
    draw_front(&tradeoff, front, "linecolor '" PALETTE_GREY "' linewidth 2", "Pareto front");
    label_front(&tradeoff, front, fields);
    remark_on_labels(remark, fields);
  } else {
    for (guint number = 0; number < series.count; number++) {
      g_autoptr(GArray) front = find_front(&tradeoff, &series, number);
      g_autofree char *line = series_line(number);
      draw_front(&tradeoff, front, line, number == 0 ? "Pareto front" : "");
    }
    g_string_append(remark, "each series has its own front");
  }
  series_draw_points(figure, &series, points, tradeoff.scales);
  if (missing > 0)
    g_string_append_printf(remark, "%s%u of %u rows have no result", remark->len > 0 ? "; " : "", missing, frame->rows);
  figure_caption(figure, "", remark->str);
  return true;
}
