// Each launch is recorded by itself, with the window moved to its own start.
#include "output/timeline/make.h"

#include "base/number.h"
#include "output/timeline/tracks.h"
#include "program/groups.h"
#include "result/launch_plans.h"
#include "result/result_record.h"

#include <math.h>

typedef struct {
  const Groups *groups;
  MachineOptions options;
  Timeline *timeline;
  Tracks *tracks;
  int *first_arrays; // for each group, among the timeline's names; -1 until it is recorded
  int64_t launches;
} Recorder;

static void add_names(Recorder *recorder, int group, const Stage *stage) {
  Timeline *timeline = recorder->timeline;
  const Kernel *kernel = &stage->plan->scenario->kernel;
  const Stage *computing = stage->inner_count > 0 ? stage->inner : stage;
  if (recorder->first_arrays[group] >= 0) return;
  recorder->first_arrays[group] = (int)timeline->array_names->len;
  for (int a = 0; a < kernel->array_count; a++)
    g_ptr_array_add(timeline->array_names, g_strdup(kernel->arrays[a].name));
  timeline->worker_word = computing->worker_name;
  timeline->cluster_scratchpads = computing->memory->multiplicity == PER_CLUSTER;
}

// Sets the launch's duration, which is known only if it ends within the window or nothing is recorded.
static bool run_launch(Recorder *recorder, int first, double start, bool records, double *duration, GError **error) {
  g_auto(LaunchPlans) plans;
  if (!launch_plans_init(&plans, recorder->groups, first, error)) return false;
  g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
  const Window window = recorder->timeline->window;
  Recording recording = {{window.from - start, window.to - start}, spans};
  MachineOptions options = recorder->options;
  options.recording = records ? &recording : NULL;
  g_autofree Simulation *simulations = g_new(Simulation, plans.count + 1);
  if (!launch_plans_simulate(&plans, &options, simulations, error)) return false;
  *duration = simulations[plans.count].makespan_cycles;
  if (!records) return true;
  g_autofree Topology *topology = launch_plans_topology(&plans);
  for (int stage = 0; stage < plans.count; stage++) add_names(recorder, first + stage, &topology->stages[stage]);
  if (plans.at->lowering != NULL) recorder->timeline->note = "Modelled as " TRANSLATION_NOTE;
  for (const Span *span = (Span *)spans->data; span < (Span *)spans->data + spans->len; span++) {
    Slice slice = {.span = *span, .launch = recorder->launches};
    slice.span.stage += first;
    slice.span.array += span->array != NO_ARRAY ? recorder->first_arrays[slice.span.stage] : 0;
    slice.span.begin += start;
    slice.span.moves += start;
    slice.span.end += start;
    tracks_add(recorder->tracks, topology->stages, span, &slice);
  }
  recorder->launches++;
  return tracks_slice_count(recorder->tracks) <= MAX_SPANS ||
         error_set(
             error, ERROR_INPUT,
             "the timeline passes its limit of %s slices near cycle %s; choose a part of the run with --trace-window",
             number_brief(MAX_SPANS).text, number_brief(round(start)).text);
}

// Sets when the run ends, if that is before the window does.
static bool record(Recorder *recorder, double *end, GError **error) {
  const Groups *groups = recorder->groups;
  const int launches = groups_are_pipelined(groups) ? 1 : groups->count;
  const int64_t repeats = groups->program->repeat;
  if (launches == 1 && repeats == 1) return run_launch(recorder, 0, 0, true, end, error);
  g_autofree double *starts = g_new0(double, launches + 1);
  double duration;
  for (int launch = 0; launch < launches; launch++) {
    if (!run_launch(recorder, launch, 0, false, &duration, error)) return false;
    starts[launch + 1] = starts[launch] + duration;
  }
  const Window window = recorder->timeline->window;
  const double period = starts[launches];
  *end = period * (double)repeats;
  for (int64_t repeat = window.from < *end ? (int64_t)(window.from / period) : repeats;
       repeat < repeats && (double)repeat * period < window.to; repeat++)
    for (int launch = 0; launch < launches; launch++) {
      const double start = (double)repeat * period + starts[launch];
      if (start < window.to && (double)repeat * period + starts[launch + 1] > window.from &&
          !run_launch(recorder, launch, start, true, &duration, error))
        return false;
    }
  return true;
}

Timeline *timeline_make(const Program *program, const MachineOptions *options, Window window, GError **error) {
  g_auto(Groups) groups;
  if (!groups_init(&groups, program, error)) return NULL;
  g_autoptr(Timeline) timeline = timeline_new(window);
  g_autoptr(Tracks) tracks = tracks_new();
  g_autofree int *first_arrays = g_new0(int, groups.count);
  for (int group = 0; group < groups.count; group++) {
    first_arrays[group] = -1;
    g_ptr_array_add(timeline->stage_names, g_strdup(program->stages[groups.at[group].last].name));
  }
  Recorder recorder = {&groups, *options, timeline, tracks, first_arrays, 0};
  recorder.options.tolerance = 0;
  double end;
  if (!record(&recorder, &end, error)) return NULL;
  if (tracks_slice_count(tracks) == 0 && window.from > 0) {
    error_format(error, ERROR_INPUT, "the run ends at cycle %s, before the window begins", number_brief(end).text);
    return NULL;
  }
  tracks_lay_out(tracks, timeline);
  timeline_complete(timeline);
  return g_steal_pointer(&timeline);
}
