// Simulated points over the predicted curve, against one swept column.
#include "output/palette.h"
#include "output/plot/figure.h"

enum { MOST_NAMED_TICKS = 14, MOST_FULL_MARKS = 30 };

typedef struct {
  const Figure *figure;
  const Field *x;
  const Series *series;
  GArray *stops; // a row for each value of x, in order
  guint *rows;   // to draw, by series and then by level of x
  Scale scales[2];
} Curves;

static guint stop_row(const Curves *curves, guint stop) { return g_array_index(curves->stops, guint, stop); }

static double x_at(const Curves *curves, guint stop) {
  return curves->x->numeric ? field_number(curves->x, stop_row(curves, stop)) : stop;
}

static guint row_at(const Curves *curves, guint series, guint stop) {
  return curves->rows[series * curves->stops->len + field_level(curves->x, stop_row(curves, stop))];
}

static double y_at(const Curves *curves, const Field *field, guint series, guint stop) {
  const guint row = row_at(curves, series, stop);
  return row == NO_ROW ? NAN : figure_number(curves->figure, field, row);
}

static guint *choose_rows(const Curves *curves) {
  const size_t count = (size_t)curves->series->count * curves->stops->len;
  guint *rows = g_new(guint, count);
  for (size_t place = 0; place < count; place++) rows[place] = NO_ROW;
  for (guint row = 0; row < curves->figure->frame->rows; row++) {
    guint *kept = &rows[curves->series->of_row[row] * curves->stops->len + field_level(curves->x, row)];
    *kept = figure_better_row(curves->figure, *kept, row);
  }
  return rows;
}

static void measure(Curves *curves) {
  const Figure *figure = curves->figure;
  Scale x = SCALE_EMPTY, y = SCALE_EMPTY;
  for (guint stop = 0; stop < curves->stops->len; stop++) {
    scale_add(&x, x_at(curves, stop));
    for (guint series = 0; series < curves->series->count; series++) {
      scale_add(&y, y_at(curves, figure->value, series, stop));
      scale_add(&y, y_at(curves, figure->predicted, series, stop));
    }
  }
  // Values that grow by a factor have their median far below their middle.
  const bool by_factor = scale_fraction(x, x_at(curves, curves->stops->len / 2)) < 0.35;
  curves->scales[0] =
      scale_settle(x, curves->x->numeric && figure_wants_log(figure, LOG_X, by_factor || x.most > 200 * x.least));
  curves->scales[1] = scale_settle(y, figure_wants_log(figure, LOG_Y, y.most > 8 * y.least));
}

static bool stops_are_apart(const Curves *curves) {
  for (guint stop = 1; stop < curves->stops->len; stop++) {
    const double gap = scale_fraction(curves->scales[0], x_at(curves, stop)) -
                       scale_fraction(curves->scales[0], x_at(curves, stop - 1));
    if (!(gap > 0.9 / MOST_NAMED_TICKS)) return false;
  }
  return true;
}

static void draw_axes(const Curves *curves) {
  const Figure *figure = curves->figure;
  g_autofree char *x_label = field_label(curves->x), *y_label = field_label(figure->value);
  script_axis(figure->script, "x", x_label, curves->scales[0]);
  script_axis(figure->script, "y", y_label, curves->scales[1]);
  if (curves->x->numeric && !stops_are_apart(curves)) return;
  script_tick(figure->script, "x", NULL, 0);
  for (guint stop = 0; stop < curves->stops->len; stop += 1 + curves->stops->len / (3 * MOST_NAMED_TICKS))
    script_tick(figure->script, "x", field_text(curves->x, stop_row(curves, stop)), x_at(curves, stop));
  if (!curves->x->numeric) script_line(figure->script, "set xtics rotate by 45 right");
}

static bool is_infeasible(const Curves *curves, guint series, guint stop) {
  const guint row = row_at(curves, series, stop);
  return row != NO_ROW && frame_status(curves->figure->frame, row) == ROW_INFEASIBLE;
}

static bool is_closed(const Curves *curves, guint stop) {
  bool any = false;
  for (guint series = 0; series < curves->series->count; series++) {
    if (row_at(curves, series, stop) != NO_ROW && !is_infeasible(curves, series, stop)) return false;
    any |= is_infeasible(curves, series, stop);
  }
  return any && isfinite(x_at(curves, stop));
}

// Halfway between a stop and the one before.
static double edge_before(const Curves *curves, guint stop) {
  const Scale scale = curves->scales[0];
  if (stop == 0) return scale.least;
  if (stop == curves->stops->len || isnan(x_at(curves, stop))) return scale.most;
  return scale_value(scale,
                     (scale_fraction(scale, x_at(curves, stop - 1)) + scale_fraction(scale, x_at(curves, stop))) / 2);
}

// Shades where nothing fits, and puts a cross at the top where only some series do not.
static void draw_infeasible(const Curves *curves) {
  Script *script = curves->figure->script;
  bool shaded = false, crossed = false;
  for (guint stop = 0; stop < curves->stops->len; stop++) {
    if (!is_closed(curves, stop)) continue;
    const double from = edge_before(curves, stop);
    while (stop + 1 < curves->stops->len && is_closed(curves, stop + 1)) stop++;
    script_line(script,
                "set object rectangle from %g, graph 0 to %g, graph 1 behind fillcolor '" PALETTE_PALE
                "' fillstyle solid noborder",
                from, edge_before(curves, stop + 1));
    shaded = true;
  }
  for (guint series = 0; series < curves->series->count; series++) {
    g_autoptr(GArray) crosses = g_array_new(FALSE, FALSE, sizeof(Spot));
    const double height = scale_value(curves->scales[1], 0.985 - 0.02 * series);
    for (guint stop = 0; stop < curves->stops->len; stop++)
      if (is_infeasible(curves, series, stop) && !is_closed(curves, stop))
        g_array_append_vals(crosses, &(Spot){x_at(curves, stop), height}, 1);
    if (crosses->len == 0) continue;
    script_spots(script, crosses, curves->scales, "with points linecolor '%s' pointtype 2 notitle",
                 series_colour(series));
    crossed = true;
  }
  if (shaded) script_key_entry(script, "boxes fillcolor '" PALETTE_PALE "' fillstyle solid noborder", "infeasible");
  if (crossed) script_key_entry(script, "points linecolor '" PALETTE_GREY "' pointtype 2", "infeasible series");
}

static GArray *list_spots(const Curves *curves, const Field *field, guint series) {
  GArray *spots = g_array_new(FALSE, FALSE, sizeof(Spot));
  for (guint stop = 0; stop < curves->stops->len; stop++)
    if (row_at(curves, series, stop) != NO_ROW)
      g_array_append_vals(spots, &(Spot){x_at(curves, stop), y_at(curves, field, series, stop)}, 1);
  return spots;
}

static void draw_series(const Curves *curves, guint series) {
  const Figure *figure = curves->figure;
  g_autoptr(GArray) spots = list_spots(curves, figure->value, series);
  g_autofree char *name = series_name(curves->series, series), *mark = series_mark(series), *line = series_line(series);
  g_autoptr(GArray) curve = list_spots(curves, figure->predicted != NULL ? figure->predicted : figure->value, series);
  script_spots(figure->script, curve, curves->scales, "with lines %s notitle", line);
  script_spots(figure->script, spots, curves->scales, "with points %s %s notitle", mark,
               spots->len > MOST_FULL_MARKS ? "pointsize 0.5" : "");
  g_autofree char *both = g_strdup_printf("linespoints %s pointtype %d", line, series_point_type(series));
  if (curves->series->count > 1) script_key_entry(figure->script, both, name);
}

// Rings each series' optimum, and returns the best row of all.
static guint draw_optima(const Curves *curves) {
  const Figure *figure = curves->figure;
  g_autoptr(GArray) optima = g_array_new(FALSE, FALSE, sizeof(Spot));
  guint best_row = NO_ROW;
  for (guint series = 0; series < curves->series->count; series++) {
    Spot optimum = {NAN, INFINITY};
    for (guint stop = 0; stop < curves->stops->len; stop++) {
      if (!(y_at(curves, figure->value, series, stop) < optimum.y)) continue;
      optimum = (Spot){x_at(curves, stop), y_at(curves, figure->value, series, stop)};
      best_row = figure_better_row(figure, best_row, row_at(curves, series, stop));
    }
    g_array_append_val(optima, optimum);
  }
  script_spots(figure->script, optima, curves->scales,
               "with points linecolor 'black' pointtype 6 pointsize 2 title 'optimum'");
  return best_row;
}

bool figure_curve(const Figure *figure, const Field *x, GError **error) {
  g_auto(Series) series;
  if (!series_init(&series, figure, x, MOST_SERIES, error)) return false;
  g_autoptr(GArray) stops = figure_level_rows(figure, x);
  Curves curves = {.figure = figure, .x = x, .series = &series, .stops = stops};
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
