// The off-chip traffic that no schedule avoids where the arrays do not fit on the chip.
#pragma once

#include "scenario/kernel.h"

// The bytes of gets, or of gets and puts together, for any schedule with DMA on at most so many cores. It can be less
// than the elements that the nest touches.
double least_refetching(const Scenario *scenario, int64_t cores, bool with_puts);

// Whether cores can multicast and split reductions.
bool refetching_has_network(const Scenario *scenario, int64_t cores);
