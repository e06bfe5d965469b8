// Rows in groups, each with a colour and a mark of its own.
#pragma once

#include "output/plot/figure.h"

enum { MOST_SERIES = 12, MOST_COLOURS = 6 };

typedef struct {
  const Figure *figure;
  GPtrArray *fields;
  guint count;
  guint *of_row;
} Series;

// The series that were asked for or, failing that, as many of the swept fields but `x` as make at most `most` series.
bool series_init(Series *series, const Figure *figure, const Field *x, guint most, GError **error);
void series_clear(Series *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)

// Each returns new text: the series' name, and gnuplot's words for its marks and for its line.
char *series_name(const Series *series, guint number);
char *series_mark(guint number);
char *series_line(guint number);

const char *series_colour(guint number);
int series_point_type(guint number);

// Draws a point for each row, series by series.
void series_draw_points(const Figure *figure, const Series *series, const DataPoint *points, const Scale scales[2]);
