// Gives the arrays that lie on chip their room, for as long as they are needed.
//
// To a plan, a distributed array lies in a middle memory whose link is the network.
#pragma once

#include "program/stage_groups.h"

// For groups that have their own scenarios. In a pipeline the room is left to launch_plans.h, since it needs the plans.
bool homes_apply(Groups *groups, GError **error);

// Whether all cores share one scratchpad, so that any of them finds there what another has left.
static inline bool homes_share_scratchpad(const Platform *platform) {
  return platform->clusters == 1 && platform->scratchpad.scope == SCOPE_CLUSTER;
}

// What each scratchpad holds of so many distributed bytes.
int64_t homes_share_of(const Platform *platform, int64_t bytes);

// Where an array of the program really lies. The stages of a pipeline share no core, so there an array that passes
// through the scratchpads is distributed.
Home homes_find(const Groups *groups, const ProgramArray *array);
