#include "output/plot/script.h"

#include "base/number.h"
#include "base/text.h"
#include "output/palette.h"
#include "output/ticks.h"

#include <string.h>

enum { LONGEST_TEXT = 100, MOST_FORMATTED_BYTES = 49, THINNING_CELLS = 400, MOST_TICKS = 7 };

// Sizes in points. The width is that of a column of a paper, so that the text is legible there.
static const double WIDTH = 252;
enum { PLOT_LINES = 16, KEY_SAMPLE_CHARACTERS = 7 };

typedef struct {
  const char *format;  // with text of 8 points
  double per_point;    // its unit of size
  double line_height;  // in points
  double point_size;   // of a mark
  double excess_width; // the part of gnuplot's estimate of a text's width that the text does not need
} Terminal;

static const Terminal TERMINALS[] = {
    [PICTURE_SVG] = {"set terminal svg size %g,%g font 'Helvetica,16' \\", 2, 12.5, 0.55, 0.35},
    [PICTURE_PNG] = {"set terminal pngcairo size %g,%g font 'Helvetica,8' fontscale 3 linewidth 2 \\", 4, 11, 2.2,
                     0.15},
    [PICTURE_PDF] = {"set terminal pdfcairo size %gin,%gin font 'Helvetica,8' fontscale 0.75 linewidth 0.7 \\",
                     1.0 / 72, 11, 0.5, 0.15},
};

// gnuplot escapes an SVG's text, except that it lets `&#x` through as a reference, and `]]>`, which XML forbids.
static void escape_for_svg(GString *text) {
  g_string_replace(text, "&#x", "&#x26;#x", 0);
  g_string_replace(text, "]]>", "]]&#x3E;", 0);
}

// Within double quotes gnuplot runs `commands` and reads escapes, so all but plain characters go as octal codes. So
// does a digit after a code, which gnuplot could take for part of it.
static void append_string(GString *line, const char *text) {
  bool is_code = false;
  g_string_append_c(line, '"');
  for (const char *byte = text; *byte != '\0'; byte++) {
    if (!g_ascii_isdigit(*byte)) is_code = !g_ascii_isalpha(*byte) && strchr(" .,:=()/_+-%", *byte) == NULL;
    if (is_code)
      g_string_append_printf(line, "\\%03o", (unsigned char)*byte);
    else
      g_string_append_c(line, *byte);
  }
  g_string_append_c(line, '"');
}

static void shorten_and_escape(GString *shown, Picture picture, const char *text, glong characters) {
  text_append_printable(g_string_truncate(shown, 0), text);
  if (g_utf8_strlen(shown->str, -1) > characters)
    g_string_append(g_string_truncate(shown, g_utf8_offset_to_pointer(shown->str, characters) - shown->str), "...");
  if (picture == PICTURE_SVG) escape_for_svg(shown);
}

// gnuplot takes a tick's text for a format if it has a %, and cuts the result at a fixed size, even within a character.
static void append_quoted(GString *line, Picture picture, const char *text, bool is_tick) {
  g_autoptr(GString) shown = g_string_new(NULL);
  glong characters = LONGEST_TEXT;
  do shorten_and_escape(shown, picture, text, characters--);
  while (is_tick && strchr(shown->str, '%') != NULL && shown->len > MOST_FORMATTED_BYTES);
  if (is_tick) g_string_replace(shown, "%", "%%", 0);
  append_string(line, shown->str);
}

// Lines end at a space where they can.
static GStrv wrap(const char *text, int width) {
  g_autoptr(GString) printable = g_string_new(NULL);
  text_append_printable(printable, text);
  g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
  const char *start = printable->str;
  while (g_utf8_strlen(start, -1) > width) {
    const char *end = g_utf8_offset_to_pointer(start, width), *space = g_utf8_strrchr(start, end - start + 1, ' ');
    if (space != NULL && space > start) end = space;
    g_autofree char *line = g_strndup(start, (gsize)(end - start));
    g_strv_builder_add(lines, line);
    start = end + (*end == ' ');
  }
  g_strv_builder_add(lines, start);
  return g_strv_builder_end(lines);
}

int script_wrapped_lines(const char *text, int width) {
  g_auto(GStrv) lines = wrap(text, width);
  return (int)g_strv_length(lines);
}

static void append_wrapped(GString *line, Picture picture, int width, const char *text) {
  g_auto(GStrv) parts = wrap(text, width);
  for (char **part = parts; *part != NULL; part++) {
    if (part != parts) g_string_append(line, " . \"\\n\" . ");
    append_quoted(line, picture, *part, false);
  }
}

static void append_formatted(GString *line, Picture picture, const char *format, va_list arguments) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  for (; *format != '\0'; format++) {
    if (*format != '%')
      g_string_append_c(line, *format);
    else if (*++format == 'q' || *format == 't')
      append_quoted(line, picture, va_arg(arguments, const char *), *format == 't');
    else if (*format == 'w') {
      const int width = va_arg(arguments, int);
      append_wrapped(line, picture, width, va_arg(arguments, const char *));
    } else if (*format == 's')
      g_string_append(line, va_arg(arguments, const char *));
    else if (*format == 'd')
      g_string_append_printf(line, "%d", va_arg(arguments, int));
    else
      g_string_append(line, g_ascii_formatd(number, sizeof number, "%.12g", va_arg(arguments, double)));
  }
}

void script_line(Script *script, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_formatted(script->text, script->picture, format, arguments);
  va_end(arguments);
  g_string_append_c(script->text, '\n');
}

double script_point_size(const Script *script) { return TERMINALS[script->picture].point_size; }

void script_start(Script *script, Picture picture) {
  *script = (Script){.text = g_string_new(NULL), .layers = g_string_new(NULL), .picture = picture, .lines = PLOT_LINES};
  script_line(script, "set pointsize %g", script_point_size(script));
  script_line(script, "set border 3 linecolor '" PALETTE_GREY "'\nset tics nomirror out scale 0.5 textcolor 'black'");
  script_line(script, "set grid back linetype 1 linecolor '#e8e8e8'\nset xlabel offset 0,0.4\nset xtics offset 0,0.2");
}

static void set_terminal(Script *script, double lines) {
  const Terminal *terminal = &TERMINALS[script->picture];
  script_line(script, "set encoding utf8");
  script_line(script, terminal->format, terminal->per_point * WIDTH,
              terminal->per_point * round(lines * terminal->line_height));
  script_line(script, "  noenhanced background '" PALETTE_WHITE "'");
}

char *script_finish(Script *script) {
  const int columns = MAX(PICTURE_CHARACTERS / (script->widest_entry + KEY_SAMPLE_CHARACTERS), 1);
  const int key_lines = (script->key_entries + columns - 1) / columns;
  g_autofree char *body = g_string_free(script->text, FALSE);
  script->text = g_string_new(NULL);
  set_terminal(script, script->lines + key_lines + 1);
  script_line(script, "set key bmargin center horizontal maxcols %d Left reverse samplen 2 height 1 width %g", columns,
              -TERMINALS[script->picture].excess_width * MIN(script->widest_entry, PICTURE_CHARACTERS));
  script_line(script, "%splot %s", body, script->layers->str);
  return g_string_free(g_steal_pointer(&script->text), FALSE);
}

void script_clear(Script *script) {
  if (script->text != NULL) g_string_free(script->text, TRUE);
  g_string_free(script->layers, TRUE);
}

static void separate_layers(Script *script) {
  if (script->layers->len > 0) g_string_append(script->layers, ", \\\n  ");
}

static void append_title(Script *script, const char *title) {
  if (*title == '\0') {
    g_string_append(script->layers, " notitle");
    return;
  }
  g_string_append(script->layers, " title ");
  append_wrapped(script->layers, script->picture, PICTURE_CHARACTERS - KEY_SAMPLE_CHARACTERS, title);
  const int lines = script_wrapped_lines(title, PICTURE_CHARACTERS - KEY_SAMPLE_CHARACTERS);
  script->key_entries += lines;
  script->widest_entry = MAX(script->widest_entry, (int)g_utf8_strlen(title, -1));
  // gnuplot leaves one line for each entry.
  for (int line = 1; line < lines; line++)
    g_string_append(script->layers, ", keyentry with points pointsize 0 title ' '");
}

static void begin_layer(Script *script, const char *title, const char *format, va_list arguments) {
  separate_layers(script);
  g_string_append_printf(script->layers, "$layer%d ", ++script->layer_count);
  append_formatted(script->layers, script->picture, format, arguments);
  append_title(script, title);
  script_line(script, "$layer%d << END", script->layer_count);
}

void script_begin_layer(Script *script, const char *title, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  begin_layer(script, title, format, arguments);
  va_end(arguments);
}

void script_end_layer(Script *script) { script_line(script, "END"); }

static int cell_of(Scale scale, double value) {
  return (int)CLAMP(scale_fraction(scale, value) * THINNING_CELLS, 0, THINNING_CELLS - 1);
}

void script_points(Script *script, const GArray *points, const Scale scales[2], const char *title, const char *format,
                   ...) {
  va_list arguments;
  va_start(arguments, format);
  begin_layer(script, title, format, arguments);
  va_end(arguments);
  g_autofree bool *taken = g_new0(bool, (size_t)THINNING_CELLS *THINNING_CELLS);
  bool broken = true;
  for (guint s = 0; s < points->len; s++) {
    const DataPoint point = g_array_index(points, DataPoint, s);
    const bool drawable = isfinite(scale_fraction(scales[0], point.x)) && isfinite(scale_fraction(scales[1], point.y));
    if (!drawable && !broken) script_line(script, "");
    broken = !drawable;
    if (!drawable) continue;
    bool *cell = &taken[cell_of(scales[0], point.x) * THINNING_CELLS + cell_of(scales[1], point.y)];
    if (!*cell || points->len <= THINNING_CELLS) script_line(script, "%g %g", point.x, point.y);
    *cell = true;
  }
  script_end_layer(script);
}

void script_key_entry(Script *script, const char *style, const char *title) {
  separate_layers(script);
  g_string_append_printf(script->layers, "keyentry with %s", style);
  append_title(script, title);
}

// With a prefix, as in `5k`, on an axis that reaches 10,000.
static NumberText tick_text(Scale scale, double value) {
  static const char PREFIXES[] = "kMGTPE";
  NumberText number;
  const bool plain = fmax(-scale.least, scale.most) < 1e4 || fabs(value) < 1e3 || fabs(value) >= 1e21;
  const int group = plain ? 0 : (int)(log10(fabs(value)) / 3);
  g_ascii_formatd(number.text, sizeof number.text - 1, "%.6g", value / pow(1000, group));
  if (group > 0) g_strlcat(number.text, (char[]){PREFIXES[group - 1], '\0'}, sizeof number.text);
  return number;
}

void script_tick(Script *script, const char *axis, const char *text, double position) {
  if (text == NULL)
    script_line(script, "set %stics ()", axis);
  else
    script_line(script, "set %stics add (%t %g)", axis, text, position);
}

static void add_linear_ticks(Script *script, const char *axis, Scale scale) {
  const double distance = ticks_distance((scale.most - scale.least) / MOST_TICKS);
  for (int tick = 0; tick <= MOST_TICKS; tick++) {
    const double value = (ceil(scale.least / distance) + tick) * distance + 0.0;
    if (value <= scale.most) script_tick(script, axis, tick_text(scale, value).text, value);
  }
}

static void add_logarithmic_ticks(Script *script, const char *axis, Scale scale) {
  static const double MULTIPLES[] = {1, 2, 5};
  const int first = (int)floor(log10(scale.least)), last = (int)floor(log10(scale.most));
  const size_t multiples = log10(scale.most) - log10(scale.least) > 2.7 ? 1 : G_N_ELEMENTS(MULTIPLES);
  for (int decade = first; decade <= last; decade += 1 + (last - first) / (MOST_TICKS + 1))
    for (size_t m = 0; m < multiples; m++) {
      const double value = MULTIPLES[m] * pow(10, decade);
      if (value >= scale.least && value <= scale.most) script_tick(script, axis, tick_text(scale, value).text, value);
    }
}

void script_axis(Script *script, const char *axis, const char *label, Scale scale) {
  script_line(script, "set %slabel %q\nset %srange [%g:%g]", axis, label, axis, scale.least, scale.most);
  if (scale.logarithmic) script_line(script, "set logscale %s\nunset m%stics", axis, axis);
  script_tick(script, axis, NULL, 0);
  (scale.logarithmic && scale.most > 5 * scale.least ? add_logarithmic_ticks : add_linear_ticks)(script, axis, scale);
}

void scale_add(Scale *scale, double value) {
  if (!isfinite(value)) return;
  scale->least = fmin(scale->least, value);
  scale->most = fmax(scale->most, value);
}

Scale scale_finish(Scale scale, bool logarithmic) {
  static const double MARGIN = 0.04;
  if (scale.least > scale.most) return (Scale){0, 1, false};
  scale.logarithmic = logarithmic && scale.least > 0;
  const double size = fmax(fabs(scale.least), fabs(scale.most));
  if (scale.most - scale.least <= 1e-5 * size) {
    scale.least -= size > 0 ? size / 10 : 0;
    scale.most += size > 0 ? size / 10 : 1;
  }
  return (Scale){scale_value(scale, -MARGIN), scale_value(scale, 1 + MARGIN), scale.logarithmic};
}

double scale_fraction(Scale scale, double value) {
  if (scale.logarithmic) return log(value / scale.least) / log(scale.most / scale.least);
  return (value - scale.least) / (scale.most - scale.least);
}

double scale_value(Scale scale, double fraction) {
  if (scale.logarithmic) return scale.least * pow(scale.most / scale.least, fraction);
  return scale.least + fraction * (scale.most - scale.least);
}
