// Tiles whose sides are powers of two, with all cores and two buffers: what a person would try first. Their cores stay
// in step, so the model is at its best on them, and they guard against a search that has found only the model's errors.
#include "search/stages.h"

#include "base/count.h"

#include <math.h>

static int64_t doubled(int64_t size, int64_t trips) { return MIN(count_multiply(size, 2), trips); }

// A whole loop need not be a power of two, but the next size below it is.
static int64_t halved(int64_t size) { return (int64_t)1 << (g_bit_storage((gulong)size - 1) - 1); }

static Trial *predict_tile(Trials *trials, Point point, GPtrArray *found) {
  space_normalise(&trials->space, &point);
  if (!space_fits(&trials->space, &point)) return NULL;
  Trial *trial = trials_predict(trials, &point);
  if (!isinf(trial->predicted) && !g_ptr_array_find(found, trial, NULL)) g_ptr_array_add(found, trial);
  return trial;
}

// Doubles the side `up`, and halves the side `down` at least once and until the tile fits. Each is counted among the
// free loops, or is -1 for none.
static Point move_sides(Space *space, Point point, int up, int down) {
  if (up >= 0)
    point.tile[space->loops[up]] = doubled(point.tile[space->loops[up]], space_trips(space, space->loops[up]));
  for (int64_t *side = down >= 0 ? &point.tile[space->loops[down]] : NULL; side != NULL && *side > 1;) {
    *side = halved(*side);
    if (space_fits(space, &point)) break;
  }
  return point;
}

static void descend(Trials *trials, Point at, double limit, GPtrArray *found) {
  Space *space = &trials->space;
  const Trial *start = predict_tile(trials, at, found);
  double best = start != NULL ? start->predicted : INFINITY;
  for (bool moved = true; moved;) {
    moved = false;
    for (int up = -1; up < space->loop_count; up++)
      for (int down = -1; down < space->loop_count; down++)
        while (up != down && trials_may_work(trials, limit)) {
          const Point next = move_sides(space, at, up, down);
          const Trial *trial = predict_tile(trials, next, found);
          if (trial == NULL || trial->predicted >= best) break;
          best = trial->predicted;
          at = next;
          moved = true;
        }
  }
}

GPtrArray *search_power_of_two_tiles(Trials *trials, double work) {
  const double limit = trials->work + work;
  GPtrArray *found = g_ptr_array_new();
  Point start = space_square(&trials->space);
  for (int fetch = 0; fetch < trials->space.fetch_count; fetch++) {
    start.fetch = (uint16_t)trials->space.fetches[fetch];
    descend(trials, start, limit, found);
  }
  trials_sort_by_prediction(found);
  return found;
}
