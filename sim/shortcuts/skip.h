// The jump by which fast-forward and extrapolation skip ahead: the stretch since a checkpoint is booked again.
#pragma once

#include "machine/parts.h"

typedef struct {
  int64_t index;
  LongTicks spent[ACTIVITIES];
} CoreCheckpoint;

// How far a launch had come at one moment. Zeroed, it is ready to be set, and its memory is the launch's.
typedef struct {
  LongTicks time, busy[DIRECTIONS];
  CoreCheckpoint *cores;
} Checkpoint;

static inline LongTicks launch_now(const Launch *launch) { return launch->skipped + launch->bus.now; }

void checkpoint_set(Checkpoint *checkpoint, Launch *launch);

// How many steps, from the one in hand, the core may have looked at already.
int64_t skip_lead(const Core *core);

// The steps that the core can skip while they repeat with that period, as they must have since the checkpoint.
int64_t skip_room(const Checkpoint *since, const Core *core, int64_t period);

// Books the time since the checkpoint `times / parts` more times, and moves core c on by steps[c]. The clock stays.
void skip_ahead(const Checkpoint *since, Launch *launch, int64_t times, int64_t parts, const int64_t *steps);
