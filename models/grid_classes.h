// The worker classes of a grid. Cores that wait for each other form a *group*, which goes at the pace of its first
// core, the *leader*: that one has the most tiles, sends every multicast and takes the sums.
#pragma once

#include "models/work_class.h"

// Bit l: cores along loop l of the grid wait for each other throughout the run.
unsigned grid_coupled_loops(const Plan *plan);

// The cores of a group.
double grid_group_size(const Plan *plan, unsigned coupled_loops);

// How many positions along the loop, from the first, have as many tiles as the first.
int64_t grid_longest_positions(const Plan *plan, int loop);

// A class holds whole groups, and its first and last workers are leaders. The unit of work is the first core's mean
// step.
void grid_classes_find(const Plan *plan, WorkClasses *classes);
