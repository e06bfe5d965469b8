// A bar for each row: of one figure, or of the parts of the makespan.
#include "output/palette.h"
#include "output/plot/figure.h"

#include <string.h>

enum { MOST_BARS = 400, MOST_LABELS = 34, LONGEST_LABEL = PICTURE_CHARACTERS - 5, LONGEST_TICK = 22 };

const char *const BREAKDOWN_COLUMNS[] = {
    "compute_cycles", "get_wait_cycles", "put_wait_cycles", "issue_cycles", "sharing_cycles", "startup_cycles", NULL};

static const char *const PARTS[][2] = {
    {"computing", PALETTE_NAVY},         {"waiting for gets", PALETTE_SKY},      {"waiting for puts", PALETTE_RED},
    {"issuing commands", PALETTE_BLACK}, {"sharing or waiting", PALETTE_YELLOW}, {"not yet started", PALETTE_PALE}};

// Stacks the field's values on the ends of the bars so far.
static void draw_part(const Figure *figure, const Field *field, const char *title, const char *colour, double *ends) {
  bool begun = false;
  for (guint row = 0; row < figure->frame->rows; row++) {
    const double length = figure_number(figure, field, row);
    if (isnan(length) || length == 0) continue;
    if (!begun)
      script_begin_layer(figure->script, title,
                         "using (($2+$3)/2):1:2:3:($1-half):($1+half) with boxxyerror fillstyle solid noborder "
                         "linecolor '%s'",
                         colour);
    begun = true;
    script_line(figure->script, "%d %g %g", (int)row, ends[row], ends[row] + length);
    ends[row] += length;
  }
  if (begun) script_end_layer(figure->script);
}

static void draw_predictions(const Figure *figure, Scale *scale) {
  script_begin_layer(figure->script, "predicted", "with points linecolor 'black' pointtype 12");
  for (guint row = 0; row < figure->frame->rows; row++) {
    const double predicted = figure_number(figure, figure->predicted, row);
    scale_add(scale, predicted);
    if (!isnan(predicted)) script_line(figure->script, "%g %d", predicted, (int)row);
  }
  script_end_layer(figure->script);
}

// The label of every so many rows, up to MOST_LABELS of them.
static GPtrArray *name_rows(const Figure *figure, guint stride) {
  const Frame *frame = figure->frame;
  g_autoptr(GPtrArray) fields = g_ptr_array_new();
  const Field *named = frame_find(frame, figure->request->x);
  if (named != NULL)
    g_ptr_array_add(fields, (Field *)named);
  else
    g_ptr_array_extend(fields, frame->swept, NULL, NULL);
  const Field *first = frame->fields->pdata[0];
  if (fields->len == 0 && first->texts != NULL && first != figure->value) g_ptr_array_add(fields, (Field *)first);
  GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
  for (guint row = 0; row < frame->rows; row += stride) {
    g_autofree char *label = frame_describe(fields, row);
    // A long label is cut at its start, since the end of a path is its most useful part.
    const glong excess = g_utf8_strlen(label, -1) - LONGEST_LABEL;
    g_ptr_array_add(labels,
                    excess > 0 ? g_strconcat("...", g_utf8_offset_to_pointer(label, excess), NULL) : g_strdup(label));
  }
  return labels;
}

static bool all_are_short(const GPtrArray *labels) {
  for (guint l = 0; l < labels->len; l++)
    if (g_utf8_strlen(labels->pdata[l], -1) > LONGEST_TICK) return false;
  return true;
}

// Beside the bars, long labels would leave them no room, and so they stand above them. Returns half a bar's thickness.
static double label_rows(const Figure *figure) {
  const Frame *frame = figure->frame;
  Script *script = figure->script;
  const guint stride = 1 + (frame->rows - 1) / MOST_LABELS;
  g_autoptr(GPtrArray) labels = name_rows(figure, stride);
  const bool above = stride == 1 && !all_are_short(labels);
  script->lines = fmax(script->lines / 2, 5 + labels->len * (above ? 2 : 1.1));
  script_line(script, "set yrange [%g:%g]\nset grid noytics\nset ytics scale 0", frame->rows - 0.3,
              above ? -0.9 : -0.7);
  script_tick(script, "y", NULL, 0);
  if (above) script_line(script, "unset ytics");

  for (guint l = 0; l < labels->len; l++) {
    const guint row = l * stride;
    if (frame_status(frame, row) != ROW_OK)
      script_line(script, "set label '%s' at graph 0.01, first %d textcolor '" PALETTE_GREY "'",
                  frame_status(frame, row) == ROW_INFEASIBLE ? "infeasible" : "error", (int)row);
    if (above)
      script_line(script, "set label %q at graph 0.01, first %g front", labels->pdata[l], row - 0.47);
    else
      script_tick(script, "y", labels->pdata[l], row);
  }
  return above ? 0.2 : 0.38;
}

bool figure_bars(const Figure *figure, bool broken_down, GError **error) {
  const Frame *frame = figure->frame;
  if (frame->rows > MOST_BARS)
    return error_set(error, ERROR_INPUT, "%s: %u rows are too many for bars, which take %d; keep some with --where",
                     frame->path, frame->rows, MOST_BARS);
  if (broken_down && frame_figure(frame, BREAKDOWN_COLUMNS[0]) == NULL)
    return error_set(error, ERROR_INPUT, "%s: a breakdown needs numbers in %s, which --analytic leaves empty",
                     frame->path, BREAKDOWN_COLUMNS[0]);
  script_line(figure->script, "half = %g", label_rows(figure));
  g_autofree double *ends = g_new0(double, frame->rows);
  for (size_t part = 0; broken_down && part < G_N_ELEMENTS(PARTS); part++)
    draw_part(figure, frame_find(frame, BREAKDOWN_COLUMNS[part]), PARTS[part][0], PARTS[part][1], ends);
  if (!broken_down) draw_part(figure, figure->value, figure->predicted != NULL ? "simulated" : "", PALETTE_SKY, ends);
  Scale lengths = {0, 0, false};
  for (guint row = 0; row < frame->rows; row++) scale_add(&lengths, ends[row]);
  if (!broken_down && figure->predicted != NULL) draw_predictions(figure, &lengths);
  if (figure->script->layer_count == 0) script_key_entry(figure->script, "points pointsize 0", "all are 0");
  Scale scale = scale_finish(lengths, false);
  if (lengths.least == 0) scale.least = 0;
  g_autofree char *label =
      broken_down ? g_strdup("time of the last core to finish (cycles)") : field_label(figure->value);
  script_axis(figure->script, "x", label, scale);

  figure_caption(figure, "", "");
  return true;
}
