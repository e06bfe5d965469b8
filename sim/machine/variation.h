// Seeded factors on times. A draw depends only on what it is for, never on the order of events.
#pragma once

#include "machine/parts.h"

// For the step in hand. A team computes for as long as its slowest core.
double variation_of_compute(const Core *core, double fraction);

double variation_of_transfer(const Port *port, int64_t step);
