// What the user asks of a figure.
#pragma once

typedef enum { PLOT_CURVE, PLOT_HEATMAP, PLOT_MEASURED, PLOT_BREAKDOWN, PLOT_BARS, PLOT_ROOFLINE, PLOT_ANY } PlotKind;
typedef enum { LOG_NONE, LOG_X, LOG_Y, LOG_XY, LOG_ANY } LogAxes;
typedef enum { PICTURE_SVG, PICTURE_PNG, PICTURE_PDF } Picture;

// What is NULL is chosen from the data. Lists end with NULL.
typedef struct {
  PlotKind kind;
  const char *x, *y;
  const char *z; // a heat map's colour
  const char *const *series;
  const char *const *filters; // each COLUMN=VALUE
  const char *title;
  LogAxes log;
  Picture picture;
} PlotRequest;
