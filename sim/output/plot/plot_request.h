// What the user asks of a figure.
#pragma once

typedef enum {
  PLOT_CURVE,
  PLOT_HEATMAP,
  PLOT_MEASURED,
  PLOT_BREAKDOWN,
  PLOT_BARS,
  PLOT_ROOFLINE,
  PLOT_PARETO,
  PLOT_ANY
} PlotKind;
typedef enum { AXES_NONE, AXES_X, AXES_Y, AXES_XY, AXES_ANY } Axes;
typedef enum { PICTURE_SVG, PICTURE_PNG, PICTURE_PDF } Picture;

// What is NULL is chosen from the data. Lists end with NULL.
typedef struct {
  PlotKind kind;
  const char *x, *y;
  const char *z; // a heat map's colour
  const char *const *series;
  const char *const *filters; // each COLUMN=VALUE
  const char *title;
  Axes log;
  Axes maximised; // of a Pareto front: those along which more is better

  Picture picture;
} PlotRequest;
