// Decides from the direction vectors whether a kernel's tiles wait for each other, and in what order.
#pragma once

#include "schedule/plan.h"

// For a plan whose arrays are sized. Sets its `tile_order`, and `waits` in the plan and its arrays.
void waiting_decide(Plan *plan);

// Whether the dependence's tiles are sure to have one worker, if they first differ at that place of the tile order.
bool waiting_has_one_worker(const Plan *plan, const Dependence *dependence, int place);

// Whether the tile order is that of the whole nest's positions.
bool waiting_keeps_positions(const Plan *plan);
