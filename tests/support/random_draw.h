// Random numbers of the kinds that scenarios are drawn from.
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

static inline bool chance(GRand *random, double probability) { return g_rand_double(random) < probability; }

static inline int64_t between(GRand *random, int64_t low, int64_t high) {
  return g_rand_int_range(random, (gint32)low, (gint32)high + 1);
}

// Even on a logarithmic scale.
static inline double spread(GRand *random, double low, double high) {
  return low * pow(high / low, g_rand_double(random));
}

// A figure as people write it, with three digits.
static inline double figure(GRand *random, double low, double high) {
  const double value = spread(random, low, high), scale = pow(10, 2 - floor(log10(value)));
  return round(value * scale) / scale;
}

static inline double sometimes(GRand *random, double probability, double low, double high) {
  return chance(random, probability) ? figure(random, low, high) : 0;
}
