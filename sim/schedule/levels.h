// Cuts the loops into tiles, and finds the tiles of each loop that are unlike its others.
#pragma once

#include "schedule/plan.h"

// Fills in the plan's `reduces`, order of loops, levels, counts and `spills`, from its scenario.
void levels_cut(Plan *plan);

// Whether the kinds of step are few enough to be told apart by a number, and to be gone through.
bool levels_have_few_kinds(const Plan *plan);

// Gives each level the span that follows from the counts. Returns the number of positions.
int64_t levels_set_spans(Level *levels, int count);

// Makes the first so many tiles of the level, and the last so many, unlike any other.
void level_set_apart(Level *level, int64_t head, int64_t tail);
