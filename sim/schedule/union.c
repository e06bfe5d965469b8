#include "schedule/union.h"

#include "base/count.h"

static int compare_starts(const void *a, const void *b, void *dimension) {
  const int64_t left = (*(const Box *const *)a)->low[GPOINTER_TO_INT(dimension)];
  const int64_t right = (*(const Box *const *)b)->low[GPOINTER_TO_INT(dimension)];
  return count_compare(left, right);
}

static int64_t end_of(const Box *box, int dimension) { return box->low[dimension] + box->extent[dimension]; }

// Cuts this dimension into slabs in which no box starts or ends, and counts each slab's cross-section.
static int64_t sweep(GPtrArray *boxes, int dimension, int dimensions) {
  g_ptr_array_sort_with_data(boxes, compare_starts, GINT_TO_POINTER(dimension));
  int64_t count = 0, at = INT64_MIN;
  if (dimension == dimensions - 1) {
    for (unsigned b = 0; b < boxes->len; b++) {
      const Box *box = boxes->pdata[b];
      if (end_of(box, dimension) <= at) continue;
      count += end_of(box, dimension) - MAX(at, box->low[dimension]);
      at = end_of(box, dimension);
    }
    return count;
  }
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  for (unsigned next = 0; next < boxes->len || open->len > 0;) {
    int64_t until = next < boxes->len ? ((const Box *)boxes->pdata[next])->low[dimension] : INT64_MAX;
    for (unsigned b = 0; b < open->len; b++) until = MIN(until, end_of(open->pdata[b], dimension));
    if (open->len > 0) count += (until - at) * sweep(open, dimension + 1, dimensions);
    at = until;
    for (unsigned b = open->len; b-- > 0;)
      if (end_of(open->pdata[b], dimension) == at) g_ptr_array_remove_index_fast(open, b);
    while (next < boxes->len && ((const Box *)boxes->pdata[next])->low[dimension] == at)
      g_ptr_array_add(open, boxes->pdata[next++]);
  }
  return count;
}

// Two boxes make one if they differ in at most one dimension, and touch there.
static bool absorb(Box *into, const Box *box, int dimensions) {
  int differing = -1;
  for (int d = 0; d < dimensions; d++) {
    if (into->low[d] == box->low[d] && into->extent[d] == box->extent[d]) continue;
    if (differing >= 0 || into->low[d] > end_of(box, d) || box->low[d] > end_of(into, d)) return false;
    differing = d;
  }
  if (differing < 0) return true;
  const int64_t end = MAX(end_of(into, differing), end_of(box, differing));
  into->low[differing] = MIN(into->low[differing], box->low[differing]);
  into->extent[differing] = end - into->low[differing];
  return true;
}

void union_add(GArray *boxes, const Box *box, int dimensions) {
  Box last = *box;
  while (boxes->len > 0 && absorb(&last, &g_array_index(boxes, Box, boxes->len - 1), dimensions))
    g_array_set_size(boxes, boxes->len - 1);
  g_array_append_val(boxes, last);
}

int64_t union_count(const GArray *boxes, int dimensions) {
  g_autoptr(GPtrArray) all = g_ptr_array_sized_new(boxes->len);
  for (unsigned b = 0; b < boxes->len; b++) g_ptr_array_add(all, &g_array_index(boxes, Box, b));
  return sweep(all, 0, dimensions);
}
