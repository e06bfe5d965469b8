// Simulated points over the predicted curve, against one swept column.
#include "output/palette.h"
#include "output/plot/series.h"

enum { MOST_NAMED_TICKS = 9, MOST_FULL_MARKS = 30 };

typedef struct {
  const Figure *figure;
  const Field *x;
  const Series *series;
  GArray *x_rows; // a row for each value of x, in order
  guint *rows;    // to draw, by series and then by level of x
  Scale scales[2];
} Curves;

static guint x_row(const Curves *curves, guint x_index) { return g_array_index(curves->x_rows, guint, x_index); }

static double x_at(const Curves *curves, guint x_index) {
  return curves->x->numeric ? field_number(curves->x, x_row(curves, x_index)) : x_index;
}

static guint row_at(const Curves *curves, guint series, guint x_index) {
  return curves->rows[series * curves->x_rows->len + field_level(curves->x, x_row(curves, x_index))];
}

static double y_at(const Curves *curves, const Field *field, guint series, guint x_index) {
  const guint row = row_at(curves, series, x_index);
  return row == NO_ROW ? NAN : figure_number(curves->figure, field, row);
}

static guint *choose_rows(const Curves *curves) {
  const size_t count = (size_t)curves->series->count * curves->x_rows->len;
  guint *rows = g_new(guint, count);
  for (size_t place = 0; place < count; place++) rows[place] = NO_ROW;
  for (guint row = 0; row < curves->figure->frame->rows; row++) {
    guint *kept = &rows[curves->series->of_row[row] * curves->x_rows->len + field_level(curves->x, row)];
    *kept = figure_better_row(curves->figure, *kept, row);
  }
  return rows;
}

static void measure(Curves *curves) {
  const Figure *figure = curves->figure;
  Scale x = SCALE_EMPTY, y = SCALE_EMPTY;
  for (guint x_index = 0; x_index < curves->x_rows->len; x_index++) {
    scale_add(&x, x_at(curves, x_index));
    for (guint series = 0; series < curves->series->count; series++) {
      scale_add(&y, y_at(curves, figure->value, series, x_index));
      scale_add(&y, y_at(curves, figure->predicted, series, x_index));
    }
  }
  // Values that grow by a factor have their median far below their middle.
  const bool by_factor = scale_fraction(x, x_at(curves, curves->x_rows->len / 2)) < 0.35;
  curves->scales[0] =
      scale_finish(x, curves->x->numeric && figure_wants_log(figure, AXES_X, by_factor || x.most > 200 * x.least));
  curves->scales[1] = scale_finish(y, figure_wants_log(figure, AXES_Y, y.most > 8 * y.least));
}

static bool x_values_are_apart(const Curves *curves) {
  for (guint x_index = 1; x_index < curves->x_rows->len; x_index++) {
    const double gap = scale_fraction(curves->scales[0], x_at(curves, x_index)) -
                       scale_fraction(curves->scales[0], x_at(curves, x_index - 1));
    if (!(gap > 0.9 / MOST_NAMED_TICKS)) return false;
  }
  return true;
}

static void draw_axes(const Curves *curves) {
  const Figure *figure = curves->figure;
  g_autofree char *x_label = field_label(curves->x), *y_label = field_label(figure->value);
  script_axis(figure->script, "x", x_label, curves->scales[0]);
  script_axis(figure->script, "y", y_label, curves->scales[1]);
  if (curves->x->numeric && !x_values_are_apart(curves)) return;
  script_tick(figure->script, "x", NULL, 0);
  for (guint x_index = 0; x_index < curves->x_rows->len; x_index += 1 + curves->x_rows->len / (2 * MOST_NAMED_TICKS))
    script_tick(figure->script, "x", field_text(curves->x, x_row(curves, x_index)), x_at(curves, x_index));
  if (!curves->x->numeric) script_line(figure->script, "set xtics rotate by 45 right");
}

static bool is_infeasible(const Curves *curves, guint series, guint x_index) {
  const guint row = row_at(curves, series, x_index);
  return row != NO_ROW && frame_status(curves->figure->frame, row) == ROW_INFEASIBLE;
}

static bool all_are_infeasible(const Curves *curves, guint x_index) {
  bool any = false;
  for (guint series = 0; series < curves->series->count; series++) {
    if (row_at(curves, series, x_index) != NO_ROW && !is_infeasible(curves, series, x_index)) return false;
    any |= is_infeasible(curves, series, x_index);
  }
  return any && isfinite(x_at(curves, x_index));
}

// The position halfway between this value of x and the one before.
static double edge_before(const Curves *curves, guint x_index) {
  const Scale scale = curves->scales[0];
  if (x_index == 0) return scale.least;
  if (x_index == curves->x_rows->len || isnan(x_at(curves, x_index))) return scale.most;
  return scale_value(
      scale, (scale_fraction(scale, x_at(curves, x_index - 1)) + scale_fraction(scale, x_at(curves, x_index))) / 2);
}

// Shades where nothing fits, and puts a cross at the top where only some series do not.
static void draw_infeasible(const Curves *curves) {
  Script *script = curves->figure->script;
  bool shaded = false, crossed = false;
  for (guint x_index = 0; x_index < curves->x_rows->len; x_index++) {
    if (!all_are_infeasible(curves, x_index)) continue;
    const double from = edge_before(curves, x_index);
    while (x_index + 1 < curves->x_rows->len && all_are_infeasible(curves, x_index + 1)) x_index++;
    script_line(script,
                "set object rectangle from %g, graph 0 to %g, graph 1 behind fillcolor '" PALETTE_PALE
                "' fillstyle solid noborder",
                from, edge_before(curves, x_index + 1));
    shaded = true;
  }
  for (guint series = 0; series < curves->series->count; series++) {
    g_autoptr(GArray) crosses = g_array_new(FALSE, FALSE, sizeof(DataPoint));
    const double height = scale_value(curves->scales[1], 0.985 - 0.02 * series);
    for (guint x_index = 0; x_index < curves->x_rows->len; x_index++)
      if (is_infeasible(curves, series, x_index) && !all_are_infeasible(curves, x_index))
        g_array_append_vals(crosses, &(DataPoint){x_at(curves, x_index), height}, 1);
    if (crosses->len == 0) continue;
    script_points(script, crosses, curves->scales, "", "with points linecolor '%s' pointtype 2", series_colour(series));
    crossed = true;
  }
  if (shaded) script_key_entry(script, "boxes fillcolor '" PALETTE_PALE "' fillstyle solid noborder", "infeasible");
  if (crossed) script_key_entry(script, "points linecolor '" PALETTE_GREY "' pointtype 2", "infeasible series");
}

static GArray *list_points(const Curves *curves, const Field *field, guint series) {
  GArray *points = g_array_new(FALSE, FALSE, sizeof(DataPoint));
  for (guint x_index = 0; x_index < curves->x_rows->len; x_index++)
    if (row_at(curves, series, x_index) != NO_ROW)
      g_array_append_vals(points, &(DataPoint){x_at(curves, x_index), y_at(curves, field, series, x_index)}, 1);
  return points;
}

static void draw_series(const Curves *curves, guint series) {
  const Figure *figure = curves->figure;
  g_autoptr(GArray) points = list_points(curves, figure->value, series);
  g_autofree char *name = series_name(curves->series, series), *mark = series_mark(series), *line = series_line(series);
  g_autoptr(GArray) curve = list_points(curves, figure->predicted != NULL ? figure->predicted : figure->value, series);
  script_points(figure->script, curve, curves->scales, "", "with lines %s", line);
  script_points(figure->script, points, curves->scales, "", "with points %s pointsize %g", mark,
                (points->len > MOST_FULL_MARKS ? 0.6 : 1) * script_point_size(figure->script));
  g_autofree char *both = g_strdup_printf("linespoints %s pointtype %d", line, series_point_type(series));
  if (curves->series->count > 1) script_key_entry(figure->script, both, name);
}

// Rings each series' optimum, and returns the best row of all.
static guint draw_optima(const Curves *curves) {
  const Figure *figure = curves->figure;
  g_autoptr(GArray) optima = g_array_new(FALSE, FALSE, sizeof(DataPoint));
  guint best_row = NO_ROW;
  for (guint series = 0; series < curves->series->count; series++) {
    DataPoint optimum = {NAN, INFINITY};
    for (guint x_index = 0; x_index < curves->x_rows->len; x_index++) {
      if (!(y_at(curves, figure->value, series, x_index) < optimum.y)) continue;
      optimum = (DataPoint){x_at(curves, x_index), y_at(curves, figure->value, series, x_index)};
      best_row = figure_better_row(figure, best_row, row_at(curves, series, x_index));
    }
    g_array_append_val(optima, optimum);
  }
  script_points(figure->script, optima, curves->scales, "optimum",
                "with points linecolor 'black' pointtype 6 pointsize %g", 2 * script_point_size(figure->script));
  return best_row;
}

bool figure_curve(const Figure *figure, const Field *x, GError **error) {
  g_auto(Series) series;
  if (!series_init(&series, figure, x, MOST_SERIES, error)) return false;
  g_autoptr(GArray) x_rows = figure_level_rows(figure, x);
  Curves curves = {.figure = figure, .x = x, .series = &series, .x_rows = x_rows};
  g_autofree guint *rows = choose_rows(&curves);
  curves.rows = rows;
  measure(&curves);
  draw_axes(&curves);
  g_autoptr(GPtrArray) shown = g_ptr_array_copy(series.fields, NULL, NULL);
  g_ptr_array_add(shown, (Field *)x);
  for (guint number = 0; number < series.count; number++) draw_series(&curves, number);
  if (figure->predicted != NULL) {
    const char *colour = series.count > 1 ? PALETTE_GREY : series_colour(0);
    g_autofree char *mark = g_strdup_printf("points linecolor '%s' pointtype 7", colour);
    g_autofree char *line = g_strdup_printf("lines linecolor '%s' linewidth 1.5", colour);
    script_key_entry(figure->script, mark, "points: simulated");
    script_key_entry(figure->script, line, "lines: predicted");
  }
  g_autofree char *title = figure_name_optimum(figure, figure_is_of_time(figure) ? draw_optima(&curves) : NO_ROW);
  figure_title(figure, title, shown);
  draw_infeasible(&curves);
  return true;
}
