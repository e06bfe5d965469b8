#include "output/timeline/tracks.h"

#include <inttypes.h>
#include <stdlib.h>

// A worker's tracks, in order. A sender's is numbered by its stream, and a host thread's by its array.
// The stages of a program share a worker's other tracks, but have their own of these two kinds.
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
  int64_t launch;
  const char *track; // its name, unless it is a shared channel's
  int64_t row;       // the channels that a cluster shares come after all its workers' rows
  int stage;         // for a sender's or a host thread's track; otherwise 0
} Placed;

static int compare_placed(const void *first, const void *second) {
  const Placed *a = first, *b = second;
  COMPARE_FIELD(a->span.cluster, b->span.cluster);
  COMPARE_FIELD(a->row, b->row);
  COMPARE_FIELD(a->stage, b->stage);
  COMPARE_FIELD(a->span.begin, b->span.begin);
  COMPARE_FIELD(a->span.end, b->span.end);
  COMPARE_FIELD(a->launch, b->launch);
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
  return span->outer_step == NO_STEP ? outer + span->stage : stage_inner(outer, span->shape);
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

struct Tracks {
  GArray *placed;
  GStringChunk *names;
  GHashTable *name_of_row;
};

Tracks *tracks_new(void) {
  Tracks *tracks = g_new(Tracks, 1);
  *tracks = (Tracks){g_array_new(FALSE, FALSE, sizeof(Placed)), g_string_chunk_new(1024), g_hash_table_new(NULL, NULL)};
  return tracks;
}

void tracks_free(Tracks *tracks) {
  g_array_unref(tracks->placed);
  g_string_chunk_free(tracks->names);
  g_hash_table_unref(tracks->name_of_row);
  g_free(tracks);
}

static char *name_track(const Stage *outer, const Span *span, int64_t row) {
  g_autofree char *worker = g_strdup_printf("%s %" PRId64, stage_of(outer, span)->worker_name, span->worker);
  if (row == ROW_CORE) return g_steal_pointer(&worker);
  const Array *array = &outer[span->stage].plan->scenario->kernel.arrays[span->array];
  if (row >= ROW_THREAD)
    return g_strconcat(worker, array->direction == DIRECTION_GET ? " producer " : " consumer ", array->name, NULL);
  if (row >= ROW_SENDER) return g_strconcat(worker, " sender of ", array->name, NULL);
  const char *link = row < ROW_MIDDLE_GETS                                           ? ""
                     : outer[span->stage].plan->scenario->platform.middle.is_network ? " network"
                                                                                     : " middle";
  const char *direction = row == ROW_GETS || row == ROW_MIDDLE_GETS ? " get" : " put";
  return g_strconcat(worker, link, stream_of(outer, span)->hops->engine->dma.channels > 1 ? direction : "", " channel",
                     NULL);
}

void tracks_add(Tracks *tracks, const Stage *stages, const Span *recorded, const Slice *slice) {
  Placed placed = {.span = slice->span, .launch = slice->launch, .row = row_of(stages, recorded)};
  const bool controls = stages->inner_count > 0 && recorded->outer_step == NO_STEP;
  if (controls) placed.span.cluster = CONTROLLER_CLUSTER;
  if (placed.row < FIRST_SHARED_ROW && placed.row % ROWS >= ROW_SENDER) placed.stage = slice->span.stage;
  const int64_t owner = (int64_t)placed.stage * (MAX_CORES + 1) + placed.span.cluster + 1;
  void *key = GSIZE_TO_POINTER(owner * FIRST_SHARED_ROW + placed.row);
  if (placed.row < FIRST_SHARED_ROW && (placed.track = g_hash_table_lookup(tracks->name_of_row, key)) == NULL) {
    g_autofree char *name = name_track(stages, recorded, placed.row % ROWS);
    placed.track = g_string_chunk_insert(tracks->names, name);
    g_hash_table_insert(tracks->name_of_row, key, (char *)placed.track);
  }
  g_array_append_val(tracks->placed, placed);
}

guint tracks_slice_count(const Tracks *tracks) { return tracks->placed->len; }

void tracks_lay_out(Tracks *tracks, Timeline *timeline) {
  const guint count = tracks->placed->len;
  g_array_sort(tracks->placed, compare_placed);
  Placed *placed = (Placed *)tracks->placed->data;
  bool shares_channels = false;
  for (guint p = 0; p < count; p++) shares_channels |= placed[p].track == NULL;
  if (shares_channels) {
    deal_shared_channels(placed, count);
    g_array_sort(tracks->placed, compare_placed);
  }
  g_array_set_size(timeline->slices, count);
  for (guint p = 0; p < count; p++) {
    const Placed *each = &placed[p];
    if (p == 0 || each->row != each[-1].row || each->stage != each[-1].stage ||
        each->span.cluster != each[-1].span.cluster) {
      char *name = each->track != NULL ? g_strdup(each->track)
                                       : g_strdup_printf("cluster %" PRId64 " channel %" PRId64, each->span.cluster,
                                                         each->row - FIRST_SHARED_ROW);
      g_array_append_vals(timeline->tracks, &(Track){name, each->span.cluster, p, p}, 1);
    }
    g_array_index(timeline->tracks, Track, timeline->tracks->len - 1).end++;
    g_array_index(timeline->slices, Slice, p) = (Slice){each->span, timeline->tracks->len - 1, each->launch};
  }
}
