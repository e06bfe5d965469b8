// Gives each worker its part of the nest: its tiles on the grid, or else its chunk of output tiles in an order that
// spills partial sums.
#pragma once

#include "schedule/plan.h"

// For a plan that has its workers and its arrays. Sets Plan.parts, and finds the arrays that are multicast.
void parts_deal(Plan *plan);
