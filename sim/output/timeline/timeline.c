#include "output/timeline/timeline.h"

#include "base/count.h"

#include <math.h>
#include <stdlib.h>

static int compare_steps(const void *first, const void *second) {
  const Slice *a = *(const Slice *const *)first, *b = *(const Slice *const *)second;
  const int64_t keys[][2] = {{a->launch, b->launch},
                             {a->span.outer_step, b->span.outer_step},
                             {a->span.stage, b->span.stage},
                             {a->span.worker, b->span.worker},
                             {a->span.step, b->span.step}};
  for (size_t key = 0; key < G_N_ELEMENTS(keys); key++)
    if (keys[key][0] != keys[key][1]) return count_compare(keys[key][0], keys[key][1]);
  return 0;
}

void timeline_complete(Timeline *timeline) {
  timeline->window.to = timeline->window.from;
  for (guint s = 0; s < timeline->slices->len; s++) {
    Slice *slice = &g_array_index(timeline->slices, Slice, s);
    if (slice->span.kind == SPAN_COMPUTE || slice->span.kind == SPAN_INNER_WAIT)
      g_ptr_array_add(timeline->computations, slice);
    timeline->window.to = fmax(timeline->window.to, slice->span.end);
  }
  g_ptr_array_sort(timeline->computations, compare_steps);
}

static void clear_track(void *track) { g_free(((Track *)track)->name); }

Timeline *timeline_new(Window window) {
  Timeline *timeline = g_new0(Timeline, 1);
  timeline->window = window;
  timeline->tracks = g_array_new(FALSE, FALSE, sizeof(Track));
  g_array_set_clear_func(timeline->tracks, clear_track);
  timeline->slices = g_array_new(FALSE, FALSE, sizeof(Slice));
  timeline->computations = g_ptr_array_new();
  timeline->array_names = g_ptr_array_new_with_free_func(g_free);
  timeline->stage_names = g_ptr_array_new_with_free_func(g_free);
  timeline->worker_word = "core";
  return timeline;
}

void timeline_free(Timeline *timeline) {
  if (timeline == NULL) return;
  g_array_unref(timeline->tracks);
  g_array_unref(timeline->slices);
  g_ptr_array_unref(timeline->computations);
  g_ptr_array_unref(timeline->array_names);
  g_ptr_array_unref(timeline->stage_names);
  g_free(timeline);
}

const char *span_kind_name(SpanKind kind) {
  static const char *const NAMES[SPAN_KINDS] = {[SPAN_STARTUP] = "not started",
                                                [SPAN_COMPUTE] = "compute",
                                                [SPAN_ISSUE] = "issue",
                                                [SPAN_GET_WAIT] = "wait for get",
                                                [SPAN_PUT_WAIT] = "wait for put",
                                                [SPAN_HALO] = "copy halo",
                                                [SPAN_SUMS] = "add sums",
                                                [SPAN_NEIGHBOUR_WAIT] = "wait for neighbour",
                                                [SPAN_TILE_WAIT] = "wait for tile",
                                                [SPAN_INNER_WAIT] = "wait for cores",
                                                [SPAN_GET] = "get",
                                                [SPAN_PUT] = "put",
                                                [SPAN_MULTICAST] = "multicast",
                                                [SPAN_STAGING] = "stage"};
  return NAMES[kind];
}

char *timeline_span_name(const Timeline *timeline, const Span *span) {
  const char *subject =
      span->kind == SPAN_COMPUTE ? timeline->stage_names->pdata[span->stage] : timeline_array_name(timeline, span);
  return g_strconcat(span_kind_name(span->kind), *subject != '\0' ? " " : "", subject, NULL);
}

const Slice *timeline_user(const Timeline *timeline, const Slice *get) {
  const GPtrArray *steps = timeline->computations;
  if (get->span.kind != SPAN_GET || steps->len == 0) return NULL;
  const Slice *const *found = bsearch(&get, steps->pdata, steps->len, sizeof *steps->pdata, compare_steps);
  return found != NULL ? *found : NULL;
}
