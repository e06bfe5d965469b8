#include "output/plot/series.h"

#include "output/palette.h"

static void choose_series(Series *series, const Field *x, guint most) {
  const Figure *figure = series->figure;
  const Frame *frame = figure->frame;

  for (guint f = 0; f < frame->swept->len; f++) {
    Field *field = frame->swept->pdata[f];
    if (field == x || field == figure->value || field->texts->len > most) continue;
    guint count = 0;
    g_ptr_array_add(series->fields, field);
    g_free(frame_group(frame, series->fields, &count));
    if (count > most) g_ptr_array_remove(series->fields, field);
  }
}

// The series of one numeric field go in order of number, and any others as they first appear.
static void sort_series(Series *series, const Figure *figure) {
  if (series->fields->len != 1) return;
  const Field *field = series->fields->pdata[0];
  g_autoptr(GArray) rows = figure_level_rows(figure, field);
  g_autofree guint *of_level = g_new(guint, rows->len);
  for (guint number = 0; number < rows->len; number++)
    of_level[field_level(field, g_array_index(rows, guint, number))] = number;
  for (guint row = 0; row < figure->frame->rows; row++) series->of_row[row] = of_level[field_level(field, row)];
}

bool series_init(Series *series, const Figure *figure, const Field *x, guint most, GError **error) {
  *series = (Series){.figure = figure, .fields = g_ptr_array_new()};
  for (const char *const *name = figure->request->series; *name != NULL; name++)
    g_ptr_array_add(series->fields, (Field *)frame_find(figure->frame, *name));
  if (series->fields->len == 0 && figure_has_tuned_front(figure))
    g_ptr_array_add(series->fields, (Field *)frame_find(figure->frame, "candidate"));
  if (series->fields->len == 0) choose_series(series, x, most);
  series->of_row = frame_group(figure->frame, series->fields, &series->count);
  sort_series(series, figure);
  return series->count <= MOST_SERIES ||
         error_set(error, ERROR_INPUT,
                   "--series gives %u series, and a figure has room for %d; keep some rows with --where", series->count,
                   MOST_SERIES);
}

void series_clear(Series *series) {
  g_ptr_array_unref(series->fields);
  g_free(series->of_row);
}

char *series_name(const Series *series, guint number) {
  const Figure *figure = series->figure;
  guint row = NO_ROW;
  for (guint other = 0; other < figure->frame->rows; other++) {
    if (series->of_row[other] != number) continue;
    row = other;
    if (!isnan(figure_number(figure, figure->value, row))) return frame_describe(series->fields, row);
  }
  g_autofree char *name = frame_describe(series->fields, row);
  return g_strconcat(name, " (no result)", NULL);
}

const char *series_colour(guint number) {
  static const char *const COLOURS[] = {PALETTE_NAVY,  PALETTE_RED,   PALETTE_SKY,
                                        PALETTE_BLACK, PALETTE_GREEN, PALETTE_GREY};
  return COLOURS[number % G_N_ELEMENTS(COLOURS)];
}

int series_point_type(guint number) {
  static const int TYPES[MOST_SERIES] = {7, 5, 9, 13, 11, 15, 6, 4, 8, 12, 10, 14};
  return TYPES[number];
}

char *series_mark(guint number) {
  return g_strdup_printf("linecolor '%s' pointtype %d", series_colour(number), series_point_type(number));
}

char *series_line(guint number) {
  return g_strdup_printf("linecolor '%s' linewidth 1.5 dashtype %u", series_colour(number), 1 + number % 5);
}

void series_draw_points(const Figure *figure, const Series *series, const DataPoint *points, const Scale scales[2]) {
  for (guint number = 0; number < series->count; number++) {
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(DataPoint));
    for (guint row = 0; row < figure->frame->rows; row++)
      if (series->of_row[row] == number) g_array_append_val(own, points[row]);
    g_autofree char *name = series_name(series, number), *mark = series_mark(number);
    script_points(figure->script, own, scales, name, "with points %s", mark);
  }
}
