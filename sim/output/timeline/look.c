#include "output/timeline/look.h"

#include "output/palette.h"
#include "output/timeline/formats.h"

#include <string.h>

const Look *look_at(int look) {
  static const Look TABLE[LOOKS] = {
      [SPAN_STARTUP] = {{"_", "_"}, STYLE_DIM, PALETTE_PALE, PALETTE_BLACK, true},
      [SPAN_COMPUTE] = {{"C", "c"}, STYLE_GOOD, PALETTE_NAVY, PALETTE_WHITE, false},
      [SPAN_ISSUE] = {{"i", "i"}, STYLE_PLAIN, PALETTE_BLACK, PALETTE_WHITE, false},
      [SPAN_GET_WAIT] = {{".", "."}, STYLE_BAD, PALETTE_RED, PALETTE_BLACK, true},
      [SPAN_PUT_WAIT] = {{",", ","}, STYLE_BAD, PALETTE_BLACK, PALETTE_BLACK, true},
      [SPAN_HALO] = {{"h", "h"}, STYLE_WARNING, PALETTE_GREEN, PALETTE_BLACK, false},
      [SPAN_SUMS] = {{"+", "+"}, STYLE_WARNING, PALETTE_GREEN, PALETTE_BLACK, false},
      [SPAN_NEIGHBOUR_WAIT] = {{"~", "~"}, STYLE_BAD, PALETTE_SKY, PALETTE_BLACK, true},
      [SPAN_TILE_WAIT] = {{"^", "^"}, STYLE_BAD, PALETTE_YELLOW, PALETTE_BLACK, true},
      [SPAN_INNER_WAIT] = {{"W", "w"}, STYLE_DIM, PALETTE_NAVY, PALETTE_BLACK, true},
      [SPAN_GET] = {{"G", "g"}, STYLE_BOLD, PALETTE_SKY, PALETTE_BLACK, false},
      [SPAN_PUT] = {{"P", "p"}, STYLE_WARNING, PALETTE_RED, PALETTE_WHITE, false},
      [SPAN_MULTICAST] = {{"M", "m"}, STYLE_PLAIN, PALETTE_GREEN, PALETTE_BLACK, false},
      [SPAN_STAGING] = {{"S", "S"}, STYLE_PLAIN, PALETTE_YELLOW, PALETTE_BLACK, false},
      [LOOK_SETUP] = {{"-", "-"}, STYLE_DIM, PALETTE_PALE, PALETTE_BLACK, false},
  };
  return &TABLE[look];
}

const char *look_name(int look) { return look == LOOK_SETUP ? "setup" : span_kind_name((SpanKind)look); }

guint look_tracks(const Timeline *timeline) { return MIN(timeline->tracks->len, GANTT_TRACKS); }

int look_label_length(const Timeline *timeline) {
  size_t longest = 0;
  for (guint t = 0; t < look_tracks(timeline); t++) longest = MAX(longest, strlen(timeline_track(timeline, t)->name));
  return (int)longest;
}

bool look_is_used(const Timeline *timeline, int look) {
  for (guint s = 0; s < timeline->slices->len && timeline_slice(timeline, s)->track < GANTT_TRACKS; s++) {
    const Span *span = &timeline_slice(timeline, s)->span;
    if (look == LOOK_SETUP ? span->moves > span->begin : (int)span->kind == look && span->end > span->moves)
      return true;
  }
  return false;
}
