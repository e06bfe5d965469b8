// Chooses a schedule: the analytic model ranks and the simulator decides. Work is counted, never timed, so the choice
// is the same on any machine.
#pragma once

#include "base/error.h"
#include "scenario/choices.h"
#include "search/tune_options.h"

// What `tune` chooses: choices_open, without the optional mechanisms that the platform or the kernel rules out.
Choices tune_choices(const Scenario *scenario);

// Gives the free keys their best values, in place. Fails with ERROR_INFEASIBLE, naming the least scratchpad, if nothing
// fits.
bool tune_schedule(Scenario *scenario, const TuneOptions *options, GError **error);

// The same for just the keys that are set to `auto`, if there are any. `schedule.automatic` stays as it is, so that the
// caller can report what was chosen.
bool tune_automatic(Scenario *scenario, bool analytic, GError **error);

// Each option that a search over the free keys leaves out because a cost is unknown, as text that names the cost. The
// caller frees the array.
GPtrArray *tune_list_skipped(const Scenario *scenario, const Choices *free);

// Notes each of them.
void tune_note_skipped(const Scenario *scenario, const Choices *free);
