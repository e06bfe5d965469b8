// The ticks of every figure's linear axes.
#pragma once

#include <math.h>

// The first round distance that is not below `least`: 2, 5 or 10 times a power of ten.
static inline double ticks_distance(double least) {
  const double power = pow(10, floor(log10(least)));
  return power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}
