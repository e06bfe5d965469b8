#include "output/progress.h"

#include "base/number.h"
#include "output/terminal.h"

#include <math.h>

enum { FIRST_DRAW_US = 500000, REDRAW_US = 100000, BAR_WIDTH = 20 };

Progress progress_start(const char *unit, double first, double total) {
  return (Progress){.unit = unit,
                    .first = first,
                    .total = total,
                    .started = g_get_monotonic_time(),
                    .enabled = total > 0 && terminal_is_interactive(stderr)};
}

bool progress_is_due(const Progress *progress) {
  if (!progress->enabled) return false;
  const int64_t now = g_get_monotonic_time();
  return now - progress->started >= FIRST_DRAW_US && now - progress->drawn >= REDRAW_US;
}

void progress_show(Progress *progress, const char *line) {
  fprintf(stderr, "\r%s\033[K", line);
  progress->drawn = g_get_monotonic_time();
  progress->visible = true;
}

void progress_update(Progress *progress, double done) {
  if (!progress_is_due(progress)) return;
  const int64_t now = g_get_monotonic_time();
  const double fraction = CLAMP(done / progress->total, 0, 1);
  const double rate = (done - progress->first) * G_USEC_PER_SEC / (double)(now - progress->started);
  char bar[BAR_WIDTH + 1] = {0};
  for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i + 1 <= fraction * BAR_WIDTH ? '#' : '.';
  const NumberText left = rate > 0 ? number_seconds(fmax(1, ceil((progress->total - done) / rate))) : (NumberText){"?"};
  g_autofree char *line =
      g_strdup_printf("[%s] %3d%%  %s %s/s  %s left", bar, (int)(100 * fraction),
                      number_brief(rate < 10 ? round(rate * 100) / 100 : round(rate)).text, progress->unit, left.text);
  progress_show(progress, line);
}

void progress_clear(Progress *progress) {
  if (progress->visible) fputs("\r\033[K", stderr);
  progress->visible = false;
}
