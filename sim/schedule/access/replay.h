// Replays the addresses that the lanes touch in a step, through the caches, and counts what they cause. It keeps no
// time: the machine does that, from the counts.
#pragma once

#include "schedule/access/summary.h"
#include "schedule/box.h"

typedef struct {
  double of[MAX_ARRAYS][EVENTS];
} EventCounts;

typedef struct Replay Replay;

// The plan is borrowed, and has passed access_check.
Replay *replay_new(const Plan *plan);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

// The work-items of a full tile: the iterations of its output loops.
int64_t replay_tile_items(const Plan *plan);

// The lane groups of one tile that a core holds at once.
int64_t replay_tile_groups(const Plan *plan);

// *Work* is the effort of replaying, in accesses of one lane. These give that of the whole nest, and that done so far.
double replay_whole_work(const Replay *replay);
int64_t replay_work(const Replay *replay);

// Runs the step at `position` on a core, but breaks off once the work has reached `work_limit`. If it `opens` its
// tile, it also does what a tile does once.
void replay_step(Replay *replay, int64_t core, int64_t position, bool opens, int64_t work_limit);

// The steps since the last call were in flight together, so they competed for the partitions.
void replay_end_wave(Replay *replay);

// What has been replayed so far found the caches cold, so it will not stand for the rest of the nest.
void replay_end_warm_up(Replay *replay);

// The counts of the whole nest, scaled up from the part that was replayed.
void replay_totals(const Replay *replay, EventCounts *totals);
