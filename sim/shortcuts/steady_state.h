// Looks for a steady state once in each cycle of the grid: at every step, every row and every plane of the leading
// core. These functions are an Observer's.
#pragma once

#include "machine/parts.h"

// NULL where nothing can be skipped.
void *steady_state_start(Launch *launch);

// `data` is what steady_state_start returned.
bool steady_state_wants_look(void *data, const Core *leader);
void steady_state_look(void *data);
