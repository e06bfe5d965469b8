#include "output/timeline/timeline.h"

#include "base/number.h"
#include "result/plans.h"
#include "result/result.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// A worker's tracks, in order. Those of a sender and of a host thread are numbered by their stream.
enum {
  ROW_CORE,
  ROW_GETS,
  ROW_PUTS,
  ROW_MIDDLE_GETS,
  ROW_MIDDLE_PUTS,
  ROW_SENDER,
  ROW_THREAD = ROW_SENDER + MAX_ARRAYS,
  ROWS = ROW_THREAD + MAX_ARRAYS
};
enum { FIRST_SHARED_ROW = MAX_CORES * ROWS };

#define COMPARE_FIELD(a, b)                                                                                            \
  if ((a) != (b)) return (a) < (b) ? -1 : 1

// A span, and a key by which tracks are sorted.
typedef struct {
  Span span;
  int64_t row; // the channels that a cluster shares come after all its workers' rows
} Placed;

static int compare_placed(const void *first, const void *second) {
  const Placed *a = first, *b = second;
  COMPARE_FIELD(a->span.cluster, b->span.cluster);
  COMPARE_FIELD(a->row, b->row);
  COMPARE_FIELD(a->span.begin, b->span.begin);
  COMPARE_FIELD(a->span.end, b->span.end);
  COMPARE_FIELD(a->span.outer_step, b->span.outer_step);
  COMPARE_FIELD(a->span.worker, b->span.worker);
  COMPARE_FIELD(a->span.step, b->span.step);
  COMPARE_FIELD(a->span.array, b->span.array);
  COMPARE_FIELD(a->span.command, b->span.command);
  COMPARE_FIELD(a->span.kind, b->span.kind);
  return 0;
}

// Inner stages differ in their streams: a ragged middle tile may leave a sender with no other core to send to.
static const Stage *stage_of(const Stage *outer, const Span *span) {
  return span->outer_step == NO_STEP ? outer : stage_inner(outer, span->shape);
}

static const Stream *stream_of(const Stage *outer, const Span *span) {
  return &stage_of(outer, span)->streams[span->stream];
}

static int64_t row_of(const Stage *outer, const Span *span) {
  const int64_t first = span->worker * ROWS;
  if (span->kind == SPAN_STAGING) return first + ROW_THREAD + span->array;
  if (!span_is_command(span) && span->kind != SPAN_MULTICAST) return first + ROW_CORE;
  const Engine *engine = stream_of(outer, span)->hops->engine;
  if (engine->multiplicity == PER_STREAM) return first + ROW_SENDER + span->stream;
  if (engine->multiplicity == PER_CLUSTER) return FIRST_SHARED_ROW;
  const bool beside_bus = span->on_middle_link && span->outer_step == NO_STEP;
  return first + (beside_bus ? ROW_MIDDLE_GETS : ROW_GETS) + (span->kind == SPAN_PUT && engine->dma.channels > 1);
}

// Shared channels are alike, and which of them takes a command is an accident. Here it is the first that is free.
static void deal_shared_channels(Placed *placed, guint count) {
  g_autoptr(GArray) free_from = g_array_new(FALSE, TRUE, sizeof(double));
  for (guint p = 0; p < count; p++) {
    if (p > 0 && placed[p].span.cluster != placed[p - 1].span.cluster) g_array_set_size(free_from, 0);
    if (placed[p].row < FIRST_SHARED_ROW) continue;
    guint channel = 0;
    while (channel < free_from->len && g_array_index(free_from, double, channel) > placed[p].span.begin) channel++;
    if (channel == free_from->len) g_array_set_size(free_from, channel + 1);
    g_array_index(free_from, double, channel) = placed[p].span.end;
    placed[p].row += channel;
  }
}

static Placed *place_spans(const Stage *outer, const GArray *spans) {
  Placed *placed = g_new(Placed, spans->len + 1);
  bool shares_channels = false;
  for (guint s = 0; s < spans->len; s++) {
    const Span *span = &g_array_index(spans, Span, s);
    placed[s] = (Placed){*span, row_of(outer, span)};
    if (outer->inner_count > 0 && span->outer_step == NO_STEP) placed[s].span.cluster = CONTROLLER_CLUSTER;
    shares_channels = shares_channels || placed[s].row == FIRST_SHARED_ROW;
  }
  qsort(placed, spans->len, sizeof *placed, compare_placed);
  if (shares_channels) {
    deal_shared_channels(placed, spans->len);
    qsort(placed, spans->len, sizeof *placed, compare_placed);
  }
  return placed;
}

static char *name_track(const Timeline *timeline, const Stage *outer, const Placed *placed) {
  const int64_t shared = placed->row - FIRST_SHARED_ROW, row = placed->row % ROWS;
  if (shared >= 0) return g_strdup_printf("cluster %" PRId64 " channel %" PRId64, placed->span.cluster, shared);
  g_autofree char *worker =
      g_strdup_printf("%s %" PRId64, timeline_worker_word(timeline, &placed->span), placed->span.worker);
  if (row == ROW_CORE) return g_steal_pointer(&worker);
  if (row >= ROW_THREAD) {
    const Array *array = &outer->plan->scenario->kernel.arrays[placed->span.array];
    return g_strconcat(worker, array->direction == DIRECTION_GET ? " producer " : " consumer ", array->name, NULL);
  }
  if (row >= ROW_SENDER) return g_strconcat(worker, " sender of ", timeline->array_names[placed->span.array], NULL);
  const char *direction = row == ROW_GETS || row == ROW_MIDDLE_GETS ? " get" : " put";
  return g_strconcat(worker, row >= ROW_MIDDLE_GETS ? " middle" : "",
                     stream_of(outer, &placed->span)->hops->engine->dma.channels > 1 ? direction : "", " channel",
                     NULL);
}

static int compare_steps(const void *first, const void *second) {
  const Slice *a = *(const Slice *const *)first, *b = *(const Slice *const *)second;
  COMPARE_FIELD(a->span.outer_step, b->span.outer_step);
  COMPARE_FIELD(a->span.worker, b->span.worker);
  COMPARE_FIELD(a->span.step, b->span.step);
  return 0;
}

static void lay_out(Timeline *timeline, const Stage *outer, const GArray *spans) {
  g_autofree Placed *placed = place_spans(outer, spans);
  g_array_set_size(timeline->slices, spans->len);
  timeline->window.to = timeline->window.from;
  for (guint p = 0; p < spans->len; p++) {
    if (p == 0 || placed[p].row != placed[p - 1].row || placed[p].span.cluster != placed[p - 1].span.cluster) {
      const Track track = {name_track(timeline, outer, &placed[p]), placed[p].span.cluster, p, p};
      g_array_append_val(timeline->tracks, track);
    }
    const guint track = timeline->tracks->len - 1;
    g_array_index(timeline->tracks, Track, track).end++;
    Slice *slice = &g_array_index(timeline->slices, Slice, p);
    *slice = (Slice){placed[p].span, track};
    if (slice->span.kind == SPAN_COMPUTE || slice->span.kind == SPAN_INNER_WAIT)
      g_ptr_array_add(timeline->computations, slice);
    timeline->window.to = fmax(timeline->window.to, slice->span.end);
  }
  g_ptr_array_sort(timeline->computations, compare_steps);
}

static void clear_track(void *track) { g_free(((Track *)track)->name); }

static Timeline *timeline_new(const Stage *outer, Window window) {
  const Scenario *scenario = outer->plan->scenario;
  const Stage *computing = outer->inner_count > 0 ? outer->inner : outer;
  Timeline *timeline = g_new0(Timeline, 1);
  timeline->window = window;
  timeline->tracks = g_array_new(FALSE, FALSE, sizeof(Track));
  g_array_set_clear_func(timeline->tracks, clear_track);
  timeline->slices = g_array_new(FALSE, FALSE, sizeof(Slice));
  timeline->computations = g_ptr_array_new();
  timeline->worker_word = computing->worker_name;
  timeline->cluster_scratchpads = computing->memory->multiplicity == PER_CLUSTER;
  for (int a = 0; a < scenario->kernel.array_count; a++)
    g_strlcpy(timeline->array_names[a], scenario->kernel.arrays[a].name, MAX_NAME);
  return timeline;
}

Timeline *timeline_make(const Scenario *scenario, const MachineOptions *options, Window window, GError **error) {
  g_auto(Plans) plans;
  if (!plans_init(&plans, scenario, error)) return NULL;
  g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
  MachineOptions exact = *options;
  exact.tolerance = 0;
  exact.recording = &(Recording){window, spans};
  Simulation simulation;
  if (!plans_simulate(&plans, &exact, &simulation, error)) return NULL;
  if (spans->len == 0 && window.from > 0) {
    error_format(error, ERROR_INPUT, "the run ends at cycle %s, before the window begins",
                 number_brief(simulation.makespan_cycles).text);
    return NULL;
  }
  g_autofree Topology *topology = plans_topology(&plans);
  Timeline *timeline = timeline_new(topology->stages, window);
  if (plans.lowering != NULL) timeline->note = "Modelled as " TRANSLATION_NOTE;
  lay_out(timeline, topology->stages, spans);
  return timeline;
}

void timeline_free(Timeline *timeline) {
  if (timeline == NULL) return;
  g_array_unref(timeline->tracks);
  g_array_unref(timeline->slices);
  g_ptr_array_unref(timeline->computations);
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
  if (span->array == NO_ARRAY) return g_strdup(span_kind_name(span->kind));
  return g_strconcat(span_kind_name(span->kind), " ", timeline->array_names[span->array], NULL);
}

const Slice *timeline_user(const Timeline *timeline, const Slice *get) {
  const GPtrArray *steps = timeline->computations;
  if (get->span.kind != SPAN_GET || steps->len == 0) return NULL;
  const Slice *const *found = bsearch(&get, steps->pdata, steps->len, sizeof *steps->pdata, compare_steps);
  return found != NULL ? *found : NULL;
}
