// A figure over two swept columns, such as the sides of a tile.
#include "output/palette.h"
#include "output/plot/figure.h"

enum { MOST_CELLS = 128, MOST_TICKS = 12, MOST_LABELLED_CELLS = 8, MOST_FRAMED_CELLS = 32 };

// Where there are more values than cells, neighbours share one, which shows the best of them.
typedef struct {
  guint cells;
  guint *cell_of_level;
} Side;

typedef struct {
  const Figure *figure;
  Side x, y;
  guint *rows; // to draw, for each cell
  guint best;  // the cell
  Scale colours;
} Map;

static Side draw_side(const Figure *figure, const char *axis, const Field *field) {
  g_autoptr(GArray) stops = figure_level_rows(figure, field);
  const Side side = {MIN(stops->len, MOST_CELLS), g_new0(guint, stops->len)};
  g_autofree char *label = field_label(field);
  script_axis(figure->script, axis, label, (Scale){-0.5, side.cells - 0.5, false});
  script_tick(figure->script, axis, NULL, 0);
  guint next_tick = 0;
  for (guint stop = 0; stop < stops->len; stop++) {
    const guint row = g_array_index(stops, guint, stop), cell = (guint)((guint64)stop * side.cells / stops->len);
    side.cell_of_level[field_level(field, row)] = cell;
    if (cell < next_tick) continue;
    script_tick(figure->script, axis, field_text(field, row), cell);
    next_tick = cell + 1 + (side.cells - 1) / MOST_TICKS;
  }
  return side;
}

static guint cell_count_of(const Map *map) { return map->x.cells * map->y.cells; }

static int column_of(const Map *map, guint cell) { return (int)(cell % map->x.cells); }

static int line_of(const Map *map, guint cell) { return (int)(cell / map->x.cells); }

static double value_at(const Map *map, guint cell) {
  return map->rows[cell] == NO_ROW ? NAN : figure_number(map->figure, map->figure->value, map->rows[cell]);
}

static void fill_cells(Map *map, const Field *x, const Field *y) {
  for (guint cell = 0; cell < cell_count_of(map); cell++) map->rows[cell] = NO_ROW;
  for (guint row = 0; row < map->figure->frame->rows; row++) {
    const guint cell =
        map->y.cell_of_level[field_level(y, row)] * map->x.cells + map->x.cell_of_level[field_level(x, row)];
    map->rows[cell] = figure_better_row(map->figure, map->rows[cell], row);
  }
  Scale values = SCALE_EMPTY;
  for (guint cell = 0; cell < cell_count_of(map); cell++) {
    if (value_at(map, cell) < values.least) map->best = cell;
    scale_add(&values, value_at(map, cell));
  }
  map->colours = scale_finish(values, map->figure->request->log != AXES_NONE && values.most > 4 * values.least);
}

static void draw_cells(const Map *map) {
  Script *script = map->figure->script;
  script_begin_layer(script, "", "using 1:2:(0.5):(0.5):3 with boxxyerror fillstyle solid linecolor palette");
  for (guint cell = 0; cell < cell_count_of(map); cell++)
    if (!isnan(value_at(map, cell)))
      script_line(script, "%d %d %g", column_of(map, cell), line_of(map, cell), value_at(map, cell));
  script_end_layer(script);
}

static bool is_infeasible(const Map *map, guint cell) {
  return map->rows[cell] != NO_ROW && frame_status(map->figure->frame, map->rows[cell]) == ROW_INFEASIBLE;
}

// Hatched, since in greyscale any plain fill would pass for a value. Neighbours in a line are one box.
static void draw_infeasible(const Map *map) {
  Script *script = map->figure->script;
  bool begun = false;
  for (guint cell = 0; cell < cell_count_of(map); cell++) {
    if (!is_infeasible(map, cell)) continue;
    if (!begun)
      script_begin_layer(script, "infeasible",
                         "using (($1+$2)/2):3:(($2-$1+1)/2):(0.5) with boxxyerror fillstyle pattern 4 noborder "
                         "linecolor '" PALETTE_GREY "'");
    begun = true;
    const int first = column_of(map, cell);
    while ((cell + 1) % map->x.cells != 0 && is_infeasible(map, cell + 1)) cell++;
    script_line(script, "%d %d %d", first, column_of(map, cell), line_of(map, cell));
  }
  if (begun) script_end_layer(script);
}

// Colours cannot show the few percent that set the best tiles apart.
static void label_cells(const Map *map) {
  for (guint cell = 0; cell < cell_count_of(map); cell++) {
    const double ratio = value_at(map, cell) / value_at(map, map->best);
    if (!isfinite(ratio)) continue;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, ratio < 10 ? "%.2f" : "%.0f", ratio);
    const bool dark = scale_fraction(map->colours, value_at(map, cell)) > 0.45;
    script_line(map->figure->script, "set label %q at %d,%d center front textcolor '%s'", text, column_of(map, cell),
                line_of(map, cell), dark ? PALETTE_WHITE : PALETTE_BLACK);
  }
}

static void draw_optimum(const Map *map) {
  Script *script = map->figure->script;
  const bool too_small_to_frame = MAX(map->x.cells, map->y.cells) > MOST_FRAMED_CELLS;
  script_begin_layer(script, "optimum", "%s linecolor 'black'",
                     too_small_to_frame ? "with points pointtype 6 pointsize 2 linewidth 2"
                                        : "using 1:2:(0.5):(0.5) with boxxyerror fillstyle empty linewidth 3");
  script_line(script, "%d %d", column_of(map, map->best), line_of(map, map->best));
  script_end_layer(script);
}

bool figure_heatmap(const Figure *figure, const Field *x, const Field *y, GError **error) {
  if (x == y) return error_set(error, ERROR_INPUT, "a heat map needs two columns, and %s is both", x->name);
  Map map = {.figure = figure, .x = draw_side(figure, "x", x), .y = draw_side(figure, "y", y)};
  map.rows = g_new(guint, cell_count_of(&map));
  fill_cells(&map, x, y);
  g_autofree char *label = field_label(figure->value);
  script_axis(figure->script, "cb", label, map.colours);
  script_line(figure->script, "set palette defined (" PALETTE_RAMP ")\nset cblabel offset 0.5\nunset grid");
  script_line(figure->script, "set xtics rotate by 45 right");
  figure->script->lines += 3;

  const bool has_optimum = figure_is_of_time(figure) && !isnan(value_at(&map, map.best));
  const bool labelled = has_optimum && map.x.cells <= MOST_LABELLED_CELLS && map.y.cells <= MOST_TICKS;
  g_autoptr(GPtrArray) shown = g_ptr_array_new();
  g_ptr_array_add(shown, (Field *)x);
  g_ptr_array_add(shown, (Field *)y);
  g_autofree char *title = figure_name_optimum(figure, has_optimum ? map.rows[map.best] : NO_ROW);
  g_autofree char *heading = g_strconcat(title, labelled ? "; cells show multiples of it" : "", NULL);
  figure_title(figure, heading, shown);
  draw_cells(&map);
  draw_infeasible(&map);
  if (has_optimum) draw_optimum(&map);
  if (labelled) label_cells(&map);
  g_free(map.rows);
  g_free(map.x.cell_of_level);
  g_free(map.y.cell_of_level);
  return true;
}
