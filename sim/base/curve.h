// A cost that depends on a number of transfers or cores. A plain number is a table of one entry, at 1.
#pragma once

#include <stdint.h>

enum { MAX_CURVE_POINTS = 128 };

typedef struct {
  int count;
  struct {
    int64_t at; // starts at 1 and rises
    double value;
  } points[MAX_CURVE_POINTS];
} Curve;

// Interpolates linearly, and holds the last value past the table's end.
double curve_at(const Curve *curve, double at);

// α(q): interpolates linearly, and keeps the last entry's total bandwidth past the table's end.
double curve_shared(const Curve *curve, double transfers);

// Of all entries, and so NaN if any is unknown.
double curve_sum(const Curve *curve);
