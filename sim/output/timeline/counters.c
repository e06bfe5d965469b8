#include "output/timeline/counters.h"

#include "base/count.h"

static int compare_counters(const Reading *a, const Reading *b) {
  if (a->cluster != b->cluster) return count_compare(a->cluster, b->cluster);
  if (a->owner != b->owner) return count_compare(a->owner, b->owner);
  return (int)a->counter - (int)b->counter;
}

static int compare_changes(const void *first, const void *second) {
  const Reading *a = first, *b = second;
  const int order = compare_counters(a, b);
  return order != 0 ? order : (a->time > b->time) - (a->time < b->time);
}

static void raise_during(GArray *changes, Reading change, const Span *span) {
  if (span->moves == span->end) return;
  change.time = span->moves;
  g_array_append_val(changes, change);
  change.time = span->end;
  change.value = -change.value;
  g_array_append_val(changes, change);
}

// Readings whose values are differences.
static GArray *list_changes(const Timeline *timeline) {
  GArray *changes = g_array_new(FALSE, FALSE, sizeof(Reading));
  for (guint s = 0; s < timeline->slices->len; s++) {
    const Slice *slice = timeline_slice(timeline, s);
    const Span *span = &slice->span;
    if (span->kind == SPAN_STAGING || span->kind == SPAN_MULTICAST) continue;
    const Reading on_scratchpad = {.counter = span_is_command(span) ? COUNTER_IN_TRANSFER : COUNTER_HELD,
                                   .cluster = timeline_track(timeline, slice->track)->cluster,
                                   .owner = timeline->cluster_scratchpads ? 0 : span->worker,
                                   .value = span->bytes};
    raise_during(changes, on_scratchpad, span);
    const Counter gets = span->on_middle_link ? COUNTER_MIDDLE_GETS : COUNTER_GETS;
    if (span_is_command(span))
      raise_during(changes, (Reading){.counter = gets + (span->kind == SPAN_PUT), .value = 1}, span);
  }
  g_array_sort(changes, compare_changes);
  return changes;
}

void counters_read(const Timeline *timeline, ReadingVisitor *visit, void *context) {
  g_autoptr(GArray) changes = list_changes(timeline);
  // Each counter ends at 0, where the next begins.
  int64_t level = 0, shown = 0;
  for (guint c = 0; c < changes->len; c++) {
    Reading reading = g_array_index(changes, Reading, c);
    level += reading.value;
    const bool more_at_once =
        c + 1 < changes->len && compare_changes(&reading, &g_array_index(changes, Reading, c + 1)) == 0;
    if (more_at_once || level == shown) continue;
    reading.value = shown = level;
    visit(&reading, context);
  }
}
