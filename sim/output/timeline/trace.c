// Events are printed one by one, since a million of them would take gigabytes as a tree.
#include "base/number.h"
#include "output/table.h"
#include "output/timeline/counters.h"
#include "output/timeline/formats.h"

#include <inttypes.h>
#include <stdlib.h>

// Perfetto draws a process as a group of tracks. The bus is one, with any controller, and then each cluster.
enum { BUS_PROCESS = 1, FIRST_CLUSTER_PROCESS };
G_STATIC_ASSERT(FIRST_CLUSTER_PROCESS + CONTROLLER_CLUSTER == BUS_PROCESS);

// Perfetto counts nanoseconds. Rounding here keeps slices that touch from overlapping there.
static double rounded(double cycles) { return round(cycles * 1000) / 1000; }

static NumberText time_text(double cycles) {
  NumberText number;
  const double whole = floor(cycles), thousandths = round((cycles - whole) * 1000);
  if (whole >= 1e18) {
    number_format(cycles, number.text);
    return number;
  }
  const size_t length = number_format_count((int64_t)whole + (thousandths == 1000), number.text);
  if (thousandths > 0 && thousandths < 1000) g_snprintf(number.text + length, 5, ".%03d", (int)thousandths);
  return number;
}

static void print_text(FILE *stream, const char *text) {
  json_t *string = table_json_text(text);
  json_dumpf(string, stream, JSON_ENCODE_ANY);
  json_decref(string);
}

// Leaves the event open.
static void begin_event(FILE *stream, char phase, const char *name, int64_t process) {
  fprintf(stream, ",\n{\"ph\":\"%c\",\"name\":", phase);
  print_text(stream, name);
  fprintf(stream, ",\"pid\":%" PRId64, process);
}

static void begin_track_event(FILE *stream, char phase, const char *name, const Timeline *timeline, guint track) {
  begin_event(stream, phase, name, FIRST_CLUSTER_PROCESS + timeline_track(timeline, track)->cluster);
  // A thread whose number is that of a process would be taken for its main thread.
  fprintf(stream, ",\"tid\":%u", FIRST_CLUSTER_PROCESS + MAX_CORES + track);
}

static void end_with_name(FILE *stream, const char *name) {
  fputs(",\"args\":{\"name\":", stream);
  print_text(stream, name);
  fputs("}}", stream);
}

static void print_tracks(const Timeline *timeline, FILE *stream) {
  for (guint t = 0; t < timeline->tracks->len; t++) {
    const Track *track = timeline_track(timeline, t);
    if (track->cluster != CONTROLLER_CLUSTER && (t == 0 || track->cluster != track[-1].cluster)) {
      g_autofree char *name = g_strdup_printf("cluster %" PRId64, track->cluster);
      begin_event(stream, 'M', "process_name", FIRST_CLUSTER_PROCESS + track->cluster);
      end_with_name(stream, name);
    }
    begin_track_event(stream, 'M', "thread_name", timeline, t);
    end_with_name(stream, track->name);
    begin_track_event(stream, 'M', "thread_sort_index", timeline, t);
    fprintf(stream, ",\"args\":{\"sort_index\":%u}}", t);
  }
}

static void begin_slice(FILE *stream, const char *name, const Timeline *timeline, const Slice *slice, double from) {
  const double begin = rounded(from);
  begin_track_event(stream, 'X', name, timeline, slice->track);
  fprintf(stream, ",\"cat\":\"%s\",\"ts\":%s,\"dur\":%s", span_kind_name(slice->span.kind), time_text(begin).text,
          time_text(rounded(slice->span.end) - begin).text);
}

// A command's last part is a slice inside it. The setup is not, since Perfetto would start the command's arrow there.
static double last_part_begins(const Span *span) { return span->moves < span->end ? span->moves : span->begin; }

static void print_slice(const Timeline *timeline, const Slice *slice, FILE *stream) {
  const Span *span = &slice->span;
  g_autofree char *name = timeline_span_name(timeline, span);
  begin_slice(stream, name, timeline, slice, span->begin);
  fprintf(stream, ",\"args\":{\"%s\":%" PRId64, timeline_worker_word(timeline, span), span->worker);
  if (span->outer_step != NO_STEP) fprintf(stream, ",\"middle_step\":%" PRId64, span->outer_step);
  if (span->step != NO_STEP) fprintf(stream, ",\"step\":%" PRId64, span->step);
  if (span_is_command(span)) fprintf(stream, ",\"command\":%" PRId64 ",\"bytes\":%" PRId64, span->command, span->bytes);
  if (span->commands > 1) fprintf(stream, ",\"commands\":%" PRId64, span->commands);
  if (span->kind == SPAN_MULTICAST) fprintf(stream, ",\"bytes\":%" PRId64, span->bytes);
  fputs("}}", stream);
  if (last_part_begins(span) == span->begin) return;
  begin_slice(stream, "move data", timeline, slice, span->moves);
  fputc('}', stream);
}

// Each end of an arrow belongs to the slice that encloses its time.
static void print_arrow(const Timeline *timeline, const Slice *get, guint number, FILE *stream) {
  const Slice *user = timeline_user(timeline, get);
  if (user == NULL) return;
  const char *name = timeline_array_name(timeline, &get->span);
  begin_track_event(stream, 's', name, timeline, get->track);
  fprintf(stream, ",\"cat\":\"data\",\"id\":%u,\"ts\":%s}", number + 1,
          time_text(rounded((last_part_begins(&get->span) + get->span.end) / 2)).text);
  begin_track_event(stream, 'f', name, timeline, user->track);
  fprintf(stream, ",\"cat\":\"data\",\"id\":%u,\"ts\":%s,\"bp\":\"e\"}", number + 1,
          time_text(rounded(user->span.begin)).text);
}

typedef struct {
  const Timeline *timeline;
  FILE *stream;
} Printer;

static void print_reading(const Reading *reading, void *context) {
  static const char *const SERIES[][2] = {
      [COUNTER_GETS] = {"bus gets", "transfers"},
      [COUNTER_PUTS] = {"bus puts", "transfers"},
      [COUNTER_MIDDLE_GETS] = {"middle link gets", "transfers"},
      [COUNTER_MIDDLE_PUTS] = {"middle link puts", "transfers"},
      [COUNTER_HELD] = {"held", "bytes"},
      [COUNTER_IN_TRANSFER] = {"in transfer", "bytes"},
  };
  const Printer *printer = context;
  const char *name = SERIES[reading->counter][0];
  const bool on_bus = reading->counter < COUNTER_HELD;
  g_autofree char *own_name =
      on_bus                                   ? g_strdup(name)
      : reading->cluster == CONTROLLER_CLUSTER ? g_strconcat("middle memory ", name, NULL)
      : printer->timeline->cluster_scratchpads
          ? g_strconcat("scratchpad ", name, NULL)
          : g_strdup_printf("%s %" PRId64 " scratchpad %s", printer->timeline->worker_word, reading->owner, name);
  begin_event(printer->stream, 'C', own_name, on_bus ? BUS_PROCESS : FIRST_CLUSTER_PROCESS + reading->cluster);
  fprintf(printer->stream, ",\"ts\":%s,\"args\":{\"%s\":%" PRId64 "}}", time_text(rounded(reading->time)).text,
          SERIES[reading->counter][1], reading->value);
}

void timeline_write_trace(const Timeline *timeline, const char *title, FILE *stream) {
  fputs("{\"otherData\":{\"scenario\":", stream);
  print_text(stream, title);
  if (timeline->note != NULL) {
    fputs(",\"note\":", stream);
    print_text(stream, timeline->note);
  }
  fprintf(stream,
          ",\"time_unit\":\"1 us stands for 1 cycle\",\"from_cycles\":%s,\"to_cycles\":%s},\n\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d",
          time_text(timeline->window.from).text, time_text(timeline->window.to).text, BUS_PROCESS);
  end_with_name(stream, "bus");
  print_tracks(timeline, stream);
  const guint count = timeline->slices->len;
  for (guint s = 0; s < count; s++) print_slice(timeline, timeline_slice(timeline, s), stream);
  for (guint s = 0; s < count; s++) print_arrow(timeline, timeline_slice(timeline, s), s, stream);
  counters_read(timeline, print_reading, &(Printer){timeline, stream});
  fputs("\n]}\n", stream);
}
