// Schedules that an expert would try first.
#pragma once

#include "search/space.h"

// Draws a way of working, a grid and an order, and then grows the tile by doubling its sides, until it fills the memory
// or leaves each core a single tile. Returns false if nothing fits that way.
bool start_draw(Space *space, GRand *random, bool plain, Point *point);
