// A run as slices on tracks, in an order that does not depend on how it was simulated.
#pragma once

#include "machine/simulation.h"

// The cluster of the middle memory's controller, which is in none.
enum { CONTROLLER_CLUSTER = -1 };

typedef struct {
  char *name;
  int64_t cluster;
  guint first, end; // its slices
} Track;

typedef struct {
  Span span; // its `array` and `stage` number the timeline's names
  guint track;
  int64_t launch; // counted over the stages and the repeats
} Slice;

typedef struct {
  Window window;           // it ends no later than the run
  GArray *tracks;          // of Track; one that is idle throughout is left out
  GArray *slices;          // of Slice, by track and then by time
  GPtrArray *computations; // the slices in which a worker computes or launches, by worker and then by step
  const char *worker_word; // what computes: "core" or "team"
  bool cluster_scratchpads;
  const char *note;                     // on how the run was modelled, or NULL
  GPtrArray *array_names, *stage_names; // a lone kernel's stage has the empty name
} Timeline;

// One without slices.
Timeline *timeline_new(Window window);

// Once it has its slices: finds its computations, and ends its window with the last slice.
void timeline_complete(Timeline *timeline);

void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

static inline const Track *timeline_track(const Timeline *timeline, guint number) {
  return &g_array_index(timeline->tracks, Track, number);
}

static inline const Slice *timeline_slice(const Timeline *timeline, guint number) {
  return &g_array_index(timeline->slices, Slice, number);
}

static inline const char *timeline_array_name(const Timeline *timeline, const Span *span) {
  return span->array == NO_ARRAY ? "" : timeline->array_names->pdata[span->array];
}

static inline bool span_is_command(const Span *span) { return span->kind == SPAN_GET || span->kind == SPAN_PUT; }

static inline const char *timeline_worker_word(const Timeline *timeline, const Span *span) {
  return span->cluster == CONTROLLER_CLUSTER ? "controller" : timeline->worker_word;
}

// Such as "compute", "get" or "wait for get".
const char *span_kind_name(SpanKind kind);

// The same with the name of its array, or of the stage that computes. The caller frees it.
char *timeline_span_name(const Timeline *timeline, const Span *span);

// The computation that uses a get's data, or NULL if the slice is no get or that step lies outside the window.
const Slice *timeline_user(const Timeline *timeline, const Slice *get);
