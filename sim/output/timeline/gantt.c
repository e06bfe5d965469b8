// The Gantt chart in the terminal. A character shows what its track does in the middle of its time.
#include "base/number.h"
#include "output/timeline/formats.h"
#include "output/timeline/look.h"

#include <math.h>
#include <string.h>

enum { COLUMNS = 80 };

static double column_cycles(const Timeline *timeline) {
  return (timeline->window.to - timeline->window.from) / COLUMNS;
}

static void print_track(const Timeline *timeline, const Track *track, FILE *stream) {
  terminal_print(stream, STYLE_PLAIN, "%-*s |", look_label_length(timeline), track->name);
  guint s = track->first;
  for (int column = 0; column < COLUMNS; column++) {
    const double time = timeline->window.from + (column + 0.5) * column_cycles(timeline);
    while (s < track->end && timeline_slice(timeline, s)->span.end <= time) s++;
    const Span *span = s < track->end ? &timeline_slice(timeline, s)->span : NULL;
    if (span == NULL || span->begin > time) {
      fputc(' ', stream);
      continue;
    }
    const Look *look = look_at(time < span->moves ? LOOK_SETUP : (int)span->kind);
    terminal_print(stream, look->style, "%s", look->marks[span->step & 1]);
  }
  fputs("|\n", stream);
}

static void print_legend(const Timeline *timeline, FILE *stream) {
  for (int number = 0; number < LOOKS; number++) {
    const Look *look = look_at(number);
    if (!look_is_used(timeline, number)) continue;
    terminal_print(stream, look->style, "%s%s", look->marks[0],
                   strcmp(look->marks[0], look->marks[1]) != 0 ? look->marks[1] : "");
    fprintf(stream, " %s   ", look_name(number));
  }
  fputs("(capitals: even steps)\n", stream);
}

static bool is_crowded(const Timeline *timeline) {
  for (guint t = 0; t < look_tracks(timeline); t++)
    if (timeline_track(timeline, t)->end - timeline_track(timeline, t)->first > COLUMNS) return true;
  return false;
}

void timeline_write_gantt(const Timeline *timeline, FILE *stream) {
  const NumberText from = number_brief(timeline->window.from), to = number_brief(timeline->window.to);
  fprintf(stream, "\n%-*s %s%*s\n", look_label_length(timeline), "cycles", from.text,
          COLUMNS + 2 - (int)strlen(from.text), to.text);
  for (guint t = 0; t < look_tracks(timeline); t++) print_track(timeline, timeline_track(timeline, t), stream);
  if (look_tracks(timeline) < timeline->tracks->len)
    fprintf(stream, "and %u more tracks\n", timeline->tracks->len - look_tracks(timeline));
  print_legend(timeline, stream);
  if (timeline->note != NULL) fprintf(stream, "%s.\n", timeline->note);
  if (is_crowded(timeline))
    terminal_print(stream, STYLE_WARNING,
                   "A character is %s cycles, and hides shorter slices; --trace-window zooms in.\n",
                   number_brief(column_cycles(timeline)).text);
}
