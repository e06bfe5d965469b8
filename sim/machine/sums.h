// How the cores of a split reduction add up their partial sums. Each function returns false if the core is blocked.
#pragma once

#include "machine/parts.h"

// Before a tile: waits until the core's adder has taken the sums that the tile's buffer held.
bool sums_await_room(Core *core);

// After a tile: takes the sums of each summand in turn, and then offers the total to the core's own adder.
bool sums_pass_on(Core *core, const CostedStep *step);
