// Which keys cannot affect a scenario's result, whatever their values.
#pragma once

#include "scenario/scenario.h"

// Why the key has no effect, as a clause that follows "since", or NULL if it may have one. `open` holds what a
// command may still change. The text is static.
const char *relevance_why_ignored(const Scenario *scenario, const Choices *open, const char *key);

// A reduction loop that `schedule.order` names somewhere else than where it runs, or -1.
int relevance_misplaced_loop(const Scenario *scenario);

// Scenarios with equal signatures get the same answers from both functions above. It is much quicker than asking them.
uint64_t relevance_signature(const Scenario *scenario, const Choices *open);
