// Chooses a schedule: the analytic model prunes and the simulator decides. Work is counted, never timed, so the choice
// is the same on any machine.
#pragma once

#include "base/error.h"
#include "search/tune_options.h"

bool choices_any(const Choices *choices);

// The keys that the scenario leaves out or sets to `auto`.
Choices choices_open(const Schedule *schedule);

// Gives the free keys their best values, in place. Fails with ERROR_INFEASIBLE, naming the least scratchpad, if nothing
// fits.
bool tune_schedule(Scenario *scenario, const TuneOptions *options, GError **error);

// The same for just the keys that are set to `auto`, if there are any. `schedule.automatic` stays as it is, so that the
// caller can report what was chosen.
bool tune_automatic(Scenario *scenario, bool analytic, GError **error);

// Notes each option that a search over the free keys leaves out because a cost is unknown.
void tune_note_skipped(const Scenario *scenario, const Choices *free);

// The tile as "i=16 j=64". The caller frees it.
char *tune_tile_text(const Scenario *scenario);
