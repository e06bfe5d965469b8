// Seeded factors on times. A draw depends only on what it is for, never on the order of events.
#pragma once

#include "machine/parts.h"

// A team computes for as long as its slowest core.
double variation_of_compute(const Core *core, int64_t step);

double variation_of_transfer(const Core *core, int64_t step, int array);
