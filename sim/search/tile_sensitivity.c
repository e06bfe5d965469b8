
#include "search/tile_sensitivity.h"

#include <math.h>

// A size is simulated only if its prediction is within this factor of the winner's.
static const double WIDEST_LAG = 1.1;

// What the model alone may take for one end of one loop.
static const double SCANNING_WORK = 5e3;

typedef struct {
  Trials *trials;
  const Trial *winner;
  int loop;
  double simulating_limit; // of the trials' work; past it, predictions decide
} Scan;

static bool is_close(const Scan *scan, Trial *trial, double lag) {
  const double most = scan->winner->measured * (1 + TUNE_CLOSE);
  if (!isnan(trial->measured)) return trial->measured <= most;
  if (trial->predicted > scan->winner->predicted * lag || trial->bound > most) return false;
  if (!trials_may_work(scan->trials, scan->simulating_limit))
    return trial->predicted <= scan->winner->predicted * (1 + TUNE_CLOSE);
  trials_measure(scan->trials, trial);
  return trial->measured <= most;
}

// Goes from the size `from` towards `to`, and returns the first that is close to the winner, or else `to`.
static int64_t first_close_size(const Scan *scan, int64_t from, int64_t to, double lag, double limit) {
  const int64_t sign = from < to ? 1 : -1;
  Point point = scan->winner->point;
  const int64_t unit = scan->trials->space.unit[scan->loop];
  for (int64_t size = from; sign * (to - size) > 0 && trials_may_work(scan->trials, limit);
       size += sign * MAX(unit, 1 + size / 1024)) {
    point.tile[TIER_SCRATCHPAD][scan->loop] = size;
    space_round(&scan->trials->space, &point);
    if (space_fits(&scan->trials->space, &point, TIER_SCRATCHPAD) &&
        is_close(scan, trials_predict(scan->trials, &point), lag))
      return point.tile[TIER_SCRATCHPAD][scan->loop];
  }
  return to;
}

// First it trusts the model, and then it spends what is left on the sizes beyond.
int64_t search_furthest_close(Trials *trials, const Trial *winner, int loop, int64_t end, double limit) {
  const Scan scan = {trials, winner, loop, limit + SCANNING_WORK};
  const double scanning_limit = fmax(trials_work(trials), scan.simulating_limit) + SCANNING_WORK;
  const int64_t size =
      first_close_size(&scan, end, winner->point.tile[TIER_SCRATCHPAD][loop], 1 + TUNE_CLOSE, scanning_limit);
  return first_close_size(&scan, end, size, WIDEST_LAG, limit);
}
