// Chooses the intermediates that stay on chip.
#pragma once

#include "scenario/program.h"

// Where the platform can keep them: its middle memory, the one scratchpad that all cores share, or all scratchpads and
// the network between them. HOME_MEMORY if it has none of these.
Home placement_home(const Platform *platform, Mode mode);

// Moves there, in order, each that is free to move and still fits, and returns how many. In sequence an array needs its
// room from its first stage to its last, and leaves the stages at least half of the scratchpads.
int placement_fill(Program *program);
