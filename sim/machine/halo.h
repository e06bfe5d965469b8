// A core copies the part of its box that the box before it also has. Where tiles are dealt round-robin, that box is its
// neighbour's: the core before it or, for core 0, the last core a step earlier. The two share a ring of one buffer.
//
// Each function returns false if the core is blocked, and is then called again.
#pragma once

#include "machine/parts.h"

// The last core waits for core 0 to take its halo, so core 0 does that before it waits for anything else.
bool halo_take_early(Core *core, const CostedStep *step);

// The step's gets overwrite the previous box, so the neighbour must have taken from it.
bool halo_reclaim(Core *core);

// Once the step's gets have arrived, the core offers its box and takes its own halo.
bool halo_share(Core *core, const CostedStep *step);
