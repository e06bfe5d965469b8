// From a results file to a gnuplot script, and from that to a picture.
#pragma once

#include "base/error.h"

typedef enum { PLOT_CURVE, PLOT_HEATMAP, PLOT_MEASURED, PLOT_BREAKDOWN, PLOT_BARS, PLOT_ROOFLINE, PLOT_ANY } PlotKind;
typedef enum { LOG_NONE, LOG_X, LOG_Y, LOG_XY, LOG_ANY } LogAxes;
typedef enum { PICTURE_SVG, PICTURE_PNG, PICTURE_PDF } Picture;

// By those enums, up to a NULL.
extern const char *const PLOT_KIND_NAMES[];
extern const char *const LOG_AXES_NAMES[];

// A NULL is left to the data. Lists end with NULL.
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

// A whole script, with its data, that writes the picture to standard output. The caller frees it.
char *plot_script(const char *path, const PlotRequest *request, GError **error);

// Runs gnuplot on the script, and returns what it writes.
GBytes *plot_render(const char *script, GError **error);
