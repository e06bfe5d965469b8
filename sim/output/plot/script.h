// Writes a gnuplot script: settings, then layers, each with its own data.
#pragma once

#include "base/error.h"
#include "output/plot/plot_request.h"

#include <math.h>

typedef struct {
  GString *text, *layers;
  int layer_count;
  Picture picture;
  int key_entries, widest_entry; // the key stands below the plot, and the picture grows to hold it
  double lines;                  // the picture's height without the key, in lines of text
} Script;

// The picture is as wide as a paper's column, which holds about so many characters.
enum { PICTURE_CHARACTERS = 58 };

// The values along an axis.
typedef struct {
  double least, most;
  bool logarithmic;
} Scale;

#define SCALE_EMPTY ((Scale){INFINITY, -INFINITY, false})

typedef struct {
  double x, y;
} DataPoint;

void script_start(Script *script, Picture picture);

// The usual size of a mark, which gnuplot measures differently in each format.
double script_point_size(const Script *script);

// Returns the whole text, and leaves the script empty.
char *script_finish(Script *script);
void script_clear(Script *script);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Script, script_clear)

// Appends one line. The format takes %d, %g for a double in any locale, %s for gnuplot's own words, and %q for any
// other text, which it quotes so that it stays text. A tick's text is a format to gnuplot, and takes %t.
// %w takes a width and a text, which it quotes and breaks into lines.
void script_line(Script *script, const char *format, ...);

// How many lines %w makes of the text.
int script_wrapped_lines(const char *text, int width);

// Begins a layer, whose data are the lines up to script_end_layer. The format is what follows the data's name in
// `plot`. An empty title leaves the layer out of the key.
void script_begin_layer(Script *script, const char *title, const char *format, ...);
void script_end_layer(Script *script);

// A whole layer of data points, without those that another would hide. A DataPoint that is not finite breaks a line.
void script_points(Script *script, const GArray *points, const Scale scales[2], const char *title, const char *format,
                   ...);

// An entry in the key, with no data.
void script_key_entry(Script *script, const char *style, const char *title);

// `axis` is "x", "y" or "cb". Sets its label, its range, and round ticks.
void script_axis(Script *script, const char *axis, const char *label, Scale scale);

// Replaces those ticks, one at a time after the first call with a NULL text.
void script_tick(Script *script, const char *axis, const char *text, double position);

// Ignores a value that is not finite.
void scale_add(Scale *scale, double value);

// Makes the scale logarithmic if that is wanted and possible, and leaves a margin at each end.
Scale scale_finish(Scale scale, bool logarithmic);

// Where a value lies, from 0 at the least to 1 at the most; and the reverse.
double scale_fraction(Scale scale, double value);
double scale_value(Scale scale, double fraction);
