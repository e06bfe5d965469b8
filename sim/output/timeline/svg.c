// The Gantt chart as SVG. Coordinates are whole tenths of a pixel, so that no locale changes them.
#include "base/number.h"
#include "base/text.h"
#include "output/palette.h"
#include "output/ticks.h"
#include "output/timeline/formats.h"
#include "output/timeline/look.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_SLICES = 20000, MOST_SLICES_WITH_ARROWS = 400 };
enum { WIDTH = 9600, MARGIN = 160, TOP = 440, ROW = 260, BAR = 180, THIN_BAR = 50, LETTER = 70, BASELINE = 42 };

typedef struct {
  const Timeline *timeline;
  FILE *stream;
  int left, right, bottom; // of the bars
} Chart;

static int x_of(const Chart *chart, double cycles) {
  const Window window = chart->timeline->window;
  if (window.to == window.from) return chart->left;
  return chart->left + (int)lround((cycles - window.from) / (window.to - window.from) * (chart->right - chart->left));
}

static int middle_of(guint track) { return TOP + (int)track * ROW + ROW / 2; }

static void print_escaped(FILE *stream, const char *text) {
  g_autofree char *printable = text_printable(text);
  g_autofree char *escaped = g_markup_escape_text(printable, -1);
  fputs(escaped, stream);
}

static void print_label(const Chart *chart, int x, int middle, const char *attributes, const char *text) {
  fprintf(chart->stream, "<text x=\"%d\" y=\"%d\"%s>", x, middle + BASELINE, attributes);
  print_escaped(chart->stream, text);
  fputs("</text>\n", chart->stream);
}

static void print_bar(const Chart *chart, const Look *look, int x, int width, int middle, const char *tip) {
  const int height = look->thin ? THIN_BAR : BAR;
  fprintf(chart->stream, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"%s><title>", x,
          middle - height / 2, width, height, look->fill,
          width > LETTER / 2 ? " stroke=\"" PALETTE_WHITE "\" stroke-width=\"8\"" : "");
  print_escaped(chart->stream, tip);
  fputs("</title></rect>\n", chart->stream);
}

static void print_slice(const Chart *chart, const Slice *slice) {
  const Span *span = &slice->span;
  const Look *look = look_at((int)span->kind);
  const int begin = x_of(chart, span->begin), moves = x_of(chart, span->moves), end = x_of(chart, span->end);
  const int middle = middle_of(slice->track);
  g_autofree char *name = timeline_span_name(chart->timeline, span);
  g_autofree char *tip =
      g_strdup_printf("%s: cycles %s to %s", name, number_brief(span->begin).text, number_brief(span->end).text);
  if (moves > begin) print_bar(chart, look_at(LOOK_SETUP), begin, moves - begin, middle, tip);
  if (end > moves) print_bar(chart, look, moves, end - moves, middle, tip);
  if (look->thin || span->step == NO_STEP || span->kind == SPAN_ISSUE) return;
  g_autofree char *label = g_strdup_printf("%s%" PRId64, timeline_array_name(chart->timeline, span), span->step);
  g_autofree char *attributes = g_strdup_printf(" text-anchor=\"middle\" font-size=\"110\" fill=\"%s\"", look->ink);
  if ((int)strlen(label) * LETTER < end - moves) print_label(chart, (moves + end) / 2, middle, attributes, label);
}

static void print_arrow(const Chart *chart, const Slice *get) {
  const Slice *user = timeline_user(chart->timeline, get);
  if (user == NULL) return;
  fprintf(chart->stream,
          "<path d=\"M%d %dL%d %d\" stroke=\"" PALETTE_GREY "\" stroke-width=\"8\" marker-end=\"url(#head)\"/>\n",
          x_of(chart, get->span.end), middle_of(get->track) - BAR / 2, x_of(chart, user->span.begin),
          middle_of(user->track) + BAR / 2);
}

// Far enough apart for the labels.
static double tick_distance(const Chart *chart) {
  const Window window = chart->timeline->window;
  const int label = ((int)strlen(number_brief(ceil(window.to)).text) + 6) * LETTER;
  return ticks_distance((window.to - window.from) * label / (chart->right - chart->left));
}

static void print_axis(const Chart *chart) {
  const Window window = chart->timeline->window;
  print_label(chart, (chart->left + chart->right) / 2, chart->bottom + 3 * ROW / 2, " text-anchor=\"middle\"",
              "time (cycles)");
  if (window.to == window.from) return;
  const double distance = tick_distance(chart), first = ceil(window.from / distance);
  for (int tick = 0; tick < WIDTH / LETTER && (first + tick) * distance <= window.to; tick++) {
    const double cycles = (first + tick) * distance;
    fprintf(chart->stream, "<path d=\"M%d %dV%d\" stroke=\"" PALETTE_PALE "\" stroke-width=\"10\"/>\n",
            x_of(chart, cycles), TOP, chart->bottom);
    print_label(chart, x_of(chart, cycles), chart->bottom + ROW / 2, " text-anchor=\"middle\"",
                number_brief(cycles).text);
  }
}

static void print_legend(const Chart *chart, int middle) {
  int x = MARGIN;
  for (int look = 0; look < LOOKS; look++) {
    if (!look_is_used(chart->timeline, look)) continue;
    print_bar(chart, look_at(look), x, BAR, middle, look_name(look));
    print_label(chart, x + BAR + LETTER / 2, middle, "", look_name(look));
    x += BAR + ((int)strlen(look_name(look)) + 2) * LETTER;
  }
}

static void print_head(const Chart *chart, int height, const char *title) {
  fprintf(chart->stream,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
          "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"120\">\n"
          "<marker id=\"head\" viewBox=\"0 0 2 2\" refX=\"2\" refY=\"1\" markerWidth=\"6\" markerHeight=\"6\" "
          "orient=\"auto\"><path d=\"M0 0L2 1L0 2z\" fill=\"" PALETTE_GREY "\"/></marker>\n"
          "<rect width=\"100%%\" height=\"100%%\" fill=\"" PALETTE_WHITE "\"/>\n",
          WIDTH / 10, height / 10, WIDTH, height);
  const guint all = chart->timeline->tracks->len, shown = look_tracks(chart->timeline);
  g_autofree char *heading =
      shown == all ? g_strdup(title) : g_strdup_printf("%s (%u of %u tracks)", title, shown, all);
  print_label(chart, MARGIN, TOP / 2, " font-size=\"140\" font-weight=\"bold\"", heading);
}

bool timeline_write_svg(const Timeline *timeline, const char *title, FILE *stream, GError **error) {
  const guint tracks = look_tracks(timeline), slices = tracks == 0 ? 0 : timeline_track(timeline, tracks - 1)->end;
  if (slices > MOST_SLICES)
    return error_set(
        error, ERROR_INPUT,
        "%s slices are too many for a picture, which takes %s; choose a part of the run with --trace-window FROM..TO",
        number_brief(slices).text, number_brief(MOST_SLICES).text);
  const Chart chart = {timeline, stream, MARGIN + (look_label_length(timeline) + 1) * LETTER, WIDTH - 3 * MARGIN,
                       TOP + (int)tracks * ROW};
  print_head(&chart, chart.bottom + (timeline->note != NULL ? 4 : 3) * ROW + MARGIN, title);
  if (timeline->note != NULL) print_label(&chart, MARGIN, chart.bottom + 7 * ROW / 2, "", timeline->note);
  print_axis(&chart);
  for (guint t = 0; t < tracks; t++) print_label(&chart, MARGIN, middle_of(t), "", timeline_track(timeline, t)->name);
  for (guint s = 0; s < slices; s++) print_slice(&chart, timeline_slice(timeline, s));
  for (guint s = 0; s < slices && slices <= MOST_SLICES_WITH_ARROWS; s++)
    print_arrow(&chart, timeline_slice(timeline, s));
  print_legend(&chart, chart.bottom + 5 * ROW / 2);
  fputs("</svg>\n", stream);
  return true;
}
