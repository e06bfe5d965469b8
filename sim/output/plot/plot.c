// Chooses the figure.
#include "output/plot/plot.h"

#include "output/plot/series.h"
#include "output/terminal.h"

#include <string.h>

const char *const PLOT_KIND_NAMES[] = {"curve", "heatmap", "measured", "breakdown", "bars", "roofline", "pareto", NULL};
const char *const AXES_NAMES[] = {"none", "x", "y", "xy", NULL};

enum { MOST_BARS_BY_DEFAULT = 28 };

// Simulated times, each with its prediction, in order of preference.
static const char *const TIMES[][2] = {{"makespan_cycles", "predicted_cycles"},
                                       {"makespan_seconds", "predicted_seconds"},
                                       {"simulated_seconds", "predicted_seconds"}};

static const char *value_name(const PlotRequest *request) {
  return request->kind == PLOT_HEATMAP || request->z != NULL ? request->z : request->y;
}

static Frame *load(const char *path, const PlotRequest *request, GError **error) {
  static const char *const OTHERS[] = {"measured_cycles", "measured_seconds",     "iterations",
                                       "read_bytes",      "peak_bytes_per_cycle", "peak_iterations_per_cycle",
                                       "written_bytes",   "scratchpad_bytes",     NULL};
  g_autoptr(GStrvBuilder) labels = g_strv_builder_new(), figures = g_strv_builder_new();
  if (request->x != NULL) g_strv_builder_add(labels, request->x);
  if (request->y != NULL && request->y != value_name(request)) g_strv_builder_add(labels, request->y);
  for (const char *const *name = request->series; *name != NULL; name++) g_strv_builder_add(labels, *name);
  for (size_t t = 0; t < 2 * G_N_ELEMENTS(TIMES); t++) g_strv_builder_add(figures, TIMES[t / 2][t % 2]);
  for (const char *const *name = BREAKDOWN_COLUMNS; *name != NULL; name++) g_strv_builder_add(figures, *name);
  for (const char *const *name = OTHERS; *name != NULL; name++) g_strv_builder_add(figures, *name);
  g_auto(GStrv) label_names = g_strv_builder_end(labels), figure_names = g_strv_builder_end(figures);
  const FrameRequest columns = {(const char *const *)label_names, (const char *const *)figure_names,
                                value_name(request), request->filters};
  return frame_load(path, &columns, error);
}

static const Field *find_time(const Frame *frame) {
  // Measurements in seconds want a time in seconds.
  const size_t first =
      frame_figure(frame, "measured_seconds") != NULL && frame_figure(frame, "measured_cycles") == NULL;
  for (size_t predicted = 0; predicted < 2; predicted++)
    for (size_t t = 0; t < G_N_ELEMENTS(TIMES); t++) {
      const Field *time = frame_figure(frame, TIMES[(first + t) % G_N_ELEMENTS(TIMES)][predicted]);
      if (time != NULL) return time;
    }
  return NULL;
}

static bool choose_value(Figure *figure, GError **error) {
  const Frame *frame = figure->frame;
  const char *name = value_name(figure->request);
  if (memchr(frame->statuses->data, ROW_OK, frame->rows) == NULL)
    return error_set(error, ERROR_INPUT, "%s: no row has a result to plot", frame->path);
  figure->time = find_time(frame);
  figure->value = name != NULL ? frame_figure(frame, name) : figure->time;
  if (figure->value == NULL)
    return error_set(error, ERROR_INPUT, "%s: there are no numbers in %s", frame->path,
                     name != NULL ? name : "makespan_cycles or predicted_cycles; name another column with --y");
  for (size_t t = 0; t < G_N_ELEMENTS(TIMES); t++) {
    if (figure->value == frame_find(frame, TIMES[t][0])) figure->predicted = frame_figure(frame, TIMES[t][1]);
    if (figure->value == frame_find(frame, TIMES[t][0]) || figure->value == frame_find(frame, TIMES[t][1]))
      figure->time = figure->value;
  }
  return true;
}

static bool is_tile(const Field *field) { return field != NULL && strstr(field->name, ".tile.") != NULL; }

static bool is_series(const Figure *figure, const Field *field) {
  const char *const *name = figure->request->series;
  while (*name != NULL && frame_find(figure->frame, *name) != field) name++;
  return *name != NULL;
}

// The swept field that makes the best axis: a numeric one, with the most values, and the last of equals.
static const Field *find_axis(const Figure *figure, const Field *taken, bool tiles_only) {
  const Field *best = NULL;
  for (guint f = 0; f < figure->frame->swept->len; f++) {
    const Field *field = figure->frame->swept->pdata[f];
    if (field == taken || (tiles_only && !is_tile(field)) || is_series(figure, field)) continue;
    if (best == NULL || field->numeric > best->numeric ||
        (field->numeric == best->numeric && field->texts->len >= best->texts->len))
      best = field;
  }
  return best;
}

static bool has_tile_shapes(const Figure *figure) {
  return find_axis(figure, find_axis(figure, NULL, true), true) != NULL;
}

static PlotKind choose_kind(const Figure *figure) {
  const PlotRequest *request = figure->request;
  const Frame *frame = figure->frame;
  if (request->z != NULL) return PLOT_HEATMAP;
  if (figure_has_tuned_front(figure) && request->x == NULL) return PLOT_PARETO;
  if (request->x != NULL)
    return frame_find(frame, request->x)->numeric || frame->swept->len > 1 ? PLOT_CURVE : PLOT_BARS;
  if (frame_figure(frame, figure_measured_column(figure)) != NULL && request->y == NULL) return PLOT_MEASURED;
  const Field *x = find_axis(figure, NULL, false), *y = find_axis(figure, x, false);
  const bool crowded = y != NULL && y->numeric && y->texts->len > MOST_SERIES;
  if (*request->series == NULL && (has_tile_shapes(figure) || crowded)) return PLOT_HEATMAP;
  if (x != NULL && x->numeric && (x->texts->len > 2 || frame->rows > MOST_BARS_BY_DEFAULT)) return PLOT_CURVE;
  return request->y == NULL && frame_figure(frame, BREAKDOWN_COLUMNS[0]) != NULL ? PLOT_BREAKDOWN : PLOT_BARS;
}

static bool draw_heatmap(const Figure *figure, const Field *x, GError **error) {
  const Field *y =
      figure->request->y != value_name(figure->request) ? frame_find(figure->frame, figure->request->y) : NULL;
  const bool tiles = has_tile_shapes(figure), free_to_turn = x == NULL && y == NULL;
  if (x == NULL) x = find_axis(figure, y, tiles);
  if (y == NULL) y = find_axis(figure, x, tiles);
  if (x == NULL || y == NULL)
    return error_set(error, ERROR_INPUT, "%s: a heat map needs two columns that vary; name them with --x and --y",
                     figure->frame->path);
  guint x_place = 0, y_place = 0;
  g_ptr_array_find(figure->frame->swept, x, &x_place);
  g_ptr_array_find(figure->frame->swept, y, &y_place);
  // The later column runs across, as a tile's width does.
  return free_to_turn && x_place < y_place ? figure_heatmap(figure, y, x, error) : figure_heatmap(figure, x, y, error);
}

static void note_unused_options(const PlotRequest *request, PlotKind kind) {
  const bool has_bars = kind == PLOT_BARS || kind == PLOT_BREAKDOWN;
  const struct {
    const char *name;
    bool unused;
  } options[] = {{"--log", request->log != AXES_ANY && (has_bars || kind == PLOT_ROOFLINE)},
                 {"--series", *request->series != NULL && (has_bars || kind == PLOT_HEATMAP)},
                 {"--y", request->y != NULL && kind == PLOT_BREAKDOWN}};
  for (size_t o = 0; o < G_N_ELEMENTS(options); o++)
    if (options[o].unused)
      terminal_note("%s has no effect on the kind '%s'; --kind chooses another", options[o].name,
                    PLOT_KIND_NAMES[kind]);
}

static bool draw(const Figure *figure, GError **error) {
  const PlotKind kind = figure->request->kind != PLOT_ANY ? figure->request->kind : choose_kind(figure);
  const Field *x = frame_find(figure->frame, figure->request->x);
  note_unused_options(figure->request, kind);
  if (kind == PLOT_HEATMAP) return draw_heatmap(figure, x, error);
  if (kind == PLOT_MEASURED) return figure_measured(figure, error);
  if (kind == PLOT_PARETO) return figure_pareto(figure, x, error);
  if (kind == PLOT_ROOFLINE) return figure_roofline(figure, error);
  if (kind != PLOT_CURVE) return figure_bars(figure, kind == PLOT_BREAKDOWN, error);
  if (x == NULL) x = find_axis(figure, NULL, false);
  if (x == NULL)
    return error_set(error, ERROR_INPUT, "%s: a curve needs a column that varies; name one with --x",
                     figure->frame->path);
  return figure_curve(figure, x, error);
}

char *plot_script(const char *path, const PlotRequest *request, GError **error) {
  g_autoptr(Frame) frame = load(path, request, error);
  if (frame == NULL) return NULL;
  g_auto(Script) script;
  script_start(&script, request->picture);
  Figure figure = {.frame = frame, .request = request, .script = &script};
  return choose_value(&figure, error) && draw(&figure, error) ? script_finish(&script) : NULL;
}
