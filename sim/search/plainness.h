// How far a schedule is from what a person would build.
#pragma once

#include "search/space.h"

// A round size is a power of two of the loop's unit, or cuts the loop into equal tiles.
bool plainness_is_round(const Space *space, const Point *point, Tier tier, int loop, int64_t size);

// Counts the sizes that are not round, the doublings of buffers beyond two, the arrays with buffers of their own, and
// the optional mechanisms in use.
int plainness_complexity(const Space *space, const Point *point);
