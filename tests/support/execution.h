// Runs a small kernel on real integers: in the nest's own order, and tile by tile through buffers.
//
// An iteration hashes its place and all that it reads. It adds the hash to an array that only accumulates, and stores
// it in any other, so that no order gives the right values by chance.
#pragma once

#include "program/stage_groups.h"
#include "schedule/plan.h"

// Indices must lie from -EXECUTION_MARGIN to EXECUTION_SIDE - EXECUTION_MARGIN - 1, in at most two dimensions. The
// arrays' names are A to E.
enum { EXECUTION_SIDE = 96, EXECUTION_MARGIN = 24, EXECUTION_ARRAYS = 5 };

// Whether the plan leaves in memory what the nest does. The seed decides how the workers' steps interleave, and whether
// each get and put moves its data when it is issued, if the plan lets it, or only when something waits for it.
bool execution_agrees(const Plan *plan, uint32_t seed);

// The same for a program of several stages, but for its intermediates. The room of a tile on chip is spoilt as soon as
// another takes it.
bool execution_of_program_agrees(const Groups *groups, uint32_t seed);
