// What a plan needs so that spilt partial sums come back, and come back only once they have been put.
#pragma once

#include "schedule/plan.h"

// Adds an array that is read, for each that is only written. Those for which there is no room are left out.
void partial_sums_add_reloads(Plan *plan);

// Whether every written array that moves has one that is read.
bool partial_sums_can_reload(const Kernel *kernel);

// For a plan that has its parts. Where a tile comes back so soon that its put might not have completed, its arrays run
// less far ahead and behind, unless tiles wait for each other anyway.
void partial_sums_limit_depths(Plan *plan);
