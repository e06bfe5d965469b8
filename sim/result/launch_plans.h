// The checked plans of the groups that the host launches together: one of a sequence, or all of a pipeline.
#pragma once

#include "program/stage_groups.h"
#include "result/plans.h"

typedef struct {
  int count;
  Plans *at;
  Precedence *precedence;                 // of a pipeline, or NULL
  int64_t scratchpad_bytes, middle_bytes; // that a pipeline needs, with its arrays on chip
} LaunchPlans;

// The launch that begins with that group. Clear the plans whether or not this fails.
bool launch_plans_init(LaunchPlans *plans, const Groups *groups, int first, GError **error);
void launch_plans_clear(LaunchPlans *plans);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaunchPlans, launch_plans_clear)

// The caller frees it with g_free, before clearing the plans.
Topology *launch_plans_topology(const LaunchPlans *plans);

// Fills in a simulation for each group, and then one for them all.
bool launch_plans_simulate(LaunchPlans *plans, const MachineOptions *options, Simulation *simulations, GError **error);
