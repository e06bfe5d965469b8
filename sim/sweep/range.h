// A range of numbers, with a step or a factor, and perhaps a unit: `0.1..0.5:0.1`, `16KiB..1MiB:x2`.
#pragma once

#include "base/error.h"

#include <stdint.h>

// A range with a factor is worked out in full. It stops once it is past this limit, and the caller must refuse it.
enum { MAX_MULTIPLICATIONS = 100000 };

typedef struct {
  int64_t count, multiplications;
  int64_t first, step; // in units of 10^-decimals, so that steps add up exactly
  int decimals;
  GPtrArray *listed; // with a factor: the text of each number
  char *suffix;      // the smallest of the units that were written
} ValueRange;

// Whether the text is meant as a range, and not as a value such as `../chip.yaml` or `[i..i+k]`.
bool range_recognise(const char *text);

// With `whole`, numbers that a factor makes are rounded, and repeats are left out.
bool range_parse(ValueRange *range, const char *text, bool whole, GError **error);
void range_clear(ValueRange *range);

void range_append_value(const ValueRange *range, int64_t index, GString *text);
