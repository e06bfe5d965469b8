// Adds spans to the run's recording. Call these only if it has one.
#pragma once

#include "machine/parts.h"

static inline bool is_recorded(const Launch *launch) { return launch->machine->options->recording != NULL; }

// `stand_ins` has for each worker the one that runs for it, or is NULL if each runs for itself.
void recorder_start(Launch *launch, const int64_t *stand_ins);

// What the core does from its own time on. `stream` may be NO_ARRAY.
void recorder_add_activity(const Core *core, SpanKind kind, int stream, Ticks until);

// A command is added when it ends. It is announced when a channel takes it, so that the run lasts until then.
void recorder_expect_command(const Command *command);
void recorder_add_command(const Command *command, Ticks end);

// Completes the launch's spans and returns true, if nothing more of it can fall within the window. Call it only while
// no actor has work that is due.
bool recorder_finish(Launch *launch);

// Whether so many cycles from that time on lie outside the window.
bool recorder_misses(const Launch *launch, Ticks begin, long double cycles);

// How many periods of that length can be skipped without losing anything of the window.
int64_t recorder_room(const Launch *launch, LongTicks period);
