// From a results file to a gnuplot script, and from that to a picture.
#pragma once

#include "base/error.h"
#include "output/plot/plot_request.h"

// The names of the values of PlotKind and Axes, each up to a NULL.
extern const char *const PLOT_KIND_NAMES[];
extern const char *const AXES_NAMES[];

// A whole script, with its data, that writes the picture to standard output. The caller frees it.
char *plot_script(const char *path, const PlotRequest *request, GError **error);

// Runs gnuplot on the script, and returns what it writes.
GBytes *plot_render(const char *script, GError **error);
