// Whether a schedule's buffers fit the scratchpad.
#pragma once

#include "schedule/plan.h"

// What the scenario's schedule needs of the fullest scratchpad, or COUNT_OVERFLOW. Cheaper than a whole plan.
int64_t capacity_needed(const Scenario *scenario);

// Fails with ERROR_INFEASIBLE, giving buffers × bytes for each array, the bytes available and a tile that would fit.
bool capacity_check(const Plan *plan, GError **error);

// The same for a plan whose "scratchpad" stands for another memory, with the key of that level's tile.
bool capacity_check_named(const Plan *plan, const char *key, const char *memory, GError **error);

// For the arrays whose home is the middle memory, in a plan that has no middle tiles.
bool capacity_check_middle(const Plan *plan, GError **error);
