#include "models/least/extent_search.h"

#include "base/count.h"
#include "models/least/touched.h"

#include <math.h>
#include <string.h>

enum { MOST_RANGES = 1500 };

// The search ends once some extents that fit cost at most this many times the bound.
static const double CLOSE_ENOUGH = 1.001;

typedef struct {
  double cost;
  Extents extents;
} Candidate;

typedef struct {
  int count;
  double room, element[MAX_ARRAYS + MAX_SCRATCH_ARRAYS];
  Sweeps sweeps[MAX_ARRAYS + MAX_SCRATCH_ARRAYS];
} Boxes;

static void add_box(Boxes *boxes, const Kernel *kernel, const Array *array, int64_t element) {
  boxes->element[boxes->count] = (double)element;
  touched_sweeps(kernel, array_reference(kernel, array, 0), array->dimensions, &boxes->sweeps[boxes->count++]);
}

// Affine bounds and routes can leave a box smaller than its extents suggest, so there all extents are taken to fit.
static void list_boxes(const Kernel *kernel, Room room, Boxes *boxes) {
  boxes->count = 0;
  boxes->room = room.bytes;
  if (!kernel_is_rectangular(kernel)) return;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->home == HOME_MEMORY || (array->home == HOME_MIDDLE && !room.may_be_middle))
      add_box(boxes, kernel, array, MIN(array_local_element(array), room.may_be_middle ? array->element : INT64_MAX));
  for (int a = 0; a < kernel->scratch_count && !room.may_be_middle; a++)
    add_box(boxes, kernel, &kernel->scratch[a], array_local_element(&kernel->scratch[a]));
}

static double bytes_of(const Boxes *boxes, const int64_t *extents) {
  double sum = 0;
  for (int b = 0; b < boxes->count; b++) {
    double bytes = boxes->element[b];
    for (int d = 0; d < boxes->sweeps[b].dimensions; d++) bytes *= touched_values(&boxes->sweeps[b].of[d], extents);
    sum += bytes;
  }
  return sum;
}

// Lowers each high end to what can fit beside the others' low ends. False if not even those fit. A tile's elements
// grow ever more slowly with an extent, so they lie above the chord between its ends.
static bool fit_range(const Boxes *boxes, int loops, Extents *range) {
  const double least = bytes_of(boxes, range->low);
  if (least > boxes->room) return false;
  for (int loop = 0; loop < loops; loop++) {
    const int64_t low = range->low[loop], high = range->high[loop];
    if (low == high) continue;
    range->low[loop] = high;
    const double most = bytes_of(boxes, range->low);
    range->low[loop] = low;
    if (most > boxes->room)
      range->high[loop] = low + (int64_t)((double)(high - low) * (boxes->room - least) / (most - least));
  }
  return true;
}

// Halves the loop that has kept the most of its range, all on a logarithmic scale, so that a short loop gets its turn
// early. False if no loop has a choice left.
static bool split(const Kernel *kernel, bool by_multiples, const Extents *whole, Extents halves[2]) {
  double widest = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int64_t unit = by_multiples ? MAX(kernel->loops[loop].multiple, 1) : 1;
    const int64_t low = count_divide_up(whole->low[loop], unit), high = count_divide_up(whole->high[loop], unit);
    const double width = log((double)high / (double)low) / log1p((double)kernel->loops[loop].trips);
    if (width <= widest) continue;
    widest = width;
    const int64_t mean = (int64_t)sqrt((double)low * (double)high);
    halves[0] = halves[1] = *whole;
    halves[0].high[loop] = CLAMP(mean, low, high - 1) * unit;
    halves[1].low[loop] = halves[0].high[loop] + 1;
  }
  return widest > 0;
}

static int compare_costs(const void *a, const void *b, void *unused G_GNUC_UNUSED) {
  const double first = ((const Candidate *)a)->cost, second = ((const Candidate *)b)->cost;
  return (first > second) - (first < second);
}

double extent_search(const Kernel *kernel, Room room, bool by_multiples, ExtentsCost *cost, const void *context) {
  g_autofree Boxes *boxes = g_new(Boxes, 1);
  list_boxes(kernel, room, boxes);
  g_autofree Candidate *candidates = g_new(Candidate, MOST_RANGES);
  g_autoptr(GSequence) open = g_sequence_new(NULL);
  Candidate *cheapest = candidates;
  *cheapest = (Candidate){0};
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    cheapest->extents.low[loop] = 1;
    cheapest->extents.high[loop] = kernel->loops[loop].trips;
  }
  if (!fit_range(boxes, kernel->loop_count, &cheapest->extents)) return 0;
  cheapest->cost = cost(&cheapest->extents, context);
  Extents halves[2] = {0};
  for (int count = 1; count + 2 <= MOST_RANGES && split(kernel, by_multiples, &cheapest->extents, halves);) {
    Extents corner = cheapest->extents;
    memcpy(corner.high, corner.low, sizeof corner.high);
    if (cost(&corner, context) <= CLOSE_ENOUGH * cheapest->cost) break;
    for (Extents *half = halves; half < halves + 2 && fit_range(boxes, kernel->loop_count, half); half++) {
      candidates[count] = (Candidate){fmax(cheapest->cost, cost(half, context)), *half};
      g_sequence_insert_sorted(open, &candidates[count++], compare_costs, NULL);
    }
    cheapest = g_sequence_get(g_sequence_get_begin_iter(open));
    g_sequence_remove(g_sequence_get_begin_iter(open));
  }
  return cheapest->cost;
}
