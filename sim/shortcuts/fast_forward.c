#include "shortcuts/fast_forward.h"

#include "machine/recorder.h"

// Comparing so many words of a snapshot costs about as much as simulating a step.
enum { LOOKS_IN_A_SPAN = 1024, WORDS_FOR_A_STEP = 256 };

bool fast_forward_wants_look(FastForward *search, int64_t steps) {
  const int64_t for_size = (int64_t)search->saved.length / WORDS_FOR_A_STEP / steps;
  return ++search->age % MAX(MAX(search->span / LOOKS_IN_A_SPAN, for_size), 1) == 0;
}

static void save(FastForward *search, Launch *launch, int64_t span) {
  snapshot_take(&search->saved, launch);
  checkpoint_set(&search->checkpoint, launch);
  search->age = 0;
  search->span = span;
}

// Sets `steps` to each core's steps in a period.
static int64_t count_periods(const Checkpoint *since, const Launch *launch, int64_t *steps) {
  const LongTicks period = launch_now(launch) - since->time;
  int64_t periods = INT64_MAX;
  bool any_runs = false;
  for (int64_t c = 0; c < launch->core_count; c++) {
    const Core *core = &launch->cores[c];
    steps[c] = core->index - since->cores[c].index;
    if (core->place == PLACE_UNSTARTED && period > 0) {
      const Ticks before_start = core->reminder.done.time - 1 - launch->bus.now;
      periods = (int64_t)MIN(periods, MAX(before_start, 0) / period);
    }
    if (!core_is_running(core)) continue;
    if (steps[c] == 0) return 0;
    const int64_t room = skip_room(since, core, steps[c]) / steps[c];
    periods = MIN(periods, room);
    any_runs = true;
  }
  if (!any_runs) return 0;
  const int64_t before_window = is_recorded(launch) ? recorder_room(launch, period) : INT64_MAX;
  return MIN(periods, before_window);
}

void fast_forward_look(FastForward *search, Launch *launch, int64_t *steps) {
  if (search->span == 0 || !snapshot_matches(&search->saved, launch)) {
    if (search->age >= search->span) save(search, launch, MAX(1, 2 * search->span));
    return;
  }
  const int64_t periods = count_periods(&search->checkpoint, launch, steps);
  if (periods > 0) {
    for (int64_t c = 0; c < launch->core_count; c++) steps[c] *= periods;
    skip_ahead(&search->checkpoint, launch, periods, 1, steps);
  }
  save(search, launch, search->age);
}
