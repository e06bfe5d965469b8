// A record of all that decides a launch's future. Its times are relative, and it says nothing of where the cores stand
// in their shares, so two snapshots are equal if the launch has come round to the same state.
#pragma once

#include "machine/parts.h"

// Zeroed, it is empty. Its memory is the launch's.
typedef struct {
  int64_t *words;
  size_t length, capacity;
} Snapshot;

// Call these only while the launch is paused.
void snapshot_take(Snapshot *snapshot, Launch *launch);

// Stops at the first difference, so it costs little in a run that does not recur.
bool snapshot_matches(const Snapshot *snapshot, Launch *launch);
