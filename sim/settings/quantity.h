// Numbers as users write them: decimal, in any locale, with an optional unit. Messages quote the text and give the
// cause; the caller puts the key or option in front.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef enum {
  UNIT_NONE,
  UNIT_BYTES,
  UNIT_CYCLES,
  UNIT_SECONDS,
  UNIT_HERTZ,
  UNIT_CYCLES_PER_BYTE,
  UNIT_SECONDS_PER_BYTE,
  UNIT_BYTES_PER_CYCLE,
  UNIT_BYTES_PER_SECOND,
  UNIT_FRACTION,
  UNIT_JOULES,
  UNIT_WATTS,
  UNIT_JOULES_PER_BYTE,
} Unit;

// A finite amount of a base unit: `2KiB` is 2048 of UNIT_BYTES, and `10%` is 0.1 of UNIT_FRACTION.
typedef struct {
  Unit unit;
  double real;
  bool is_whole; // exactly an integer of 64 bits
  int64_t whole;
} Quantity;

bool quantity_parse(const char *text, Quantity *quantity, GError **error);

// An exact fraction, with `below` above 0.
typedef struct {
  __int128 above, below;
} Ratio;

// Reads the number that starts at *cursor, without a unit, and moves past it.
bool quantity_scan(const char **cursor, Quantity *quantity, GError **error);
bool quantity_scan_ratio(const char **cursor, Ratio *ratio, GError **error);

// A number without a unit.
bool quantity_parse_number(const char *text, double *number, GError **error);

// `1e6`, `256.0` and `0512` are integers; `1,024` and `1.5` are not.
bool quantity_parse_integer(const char *text, int64_t least, int64_t most, int64_t *integer, GError **error);

// `0.1%` or `0.001`. Never negative.
bool quantity_parse_fraction(const char *text, double *fraction, GError **error);

// "bytes", "cycles/B" and so on, which quantity_parse reads back after a number. Empty for UNIT_NONE and UNIT_FRACTION.
const char *unit_symbol(Unit unit);

// UNIT_NONE if every key that takes this unit reads a plain number in it too. That is not so of a time or a rate.
static inline Unit unit_as_plain(Unit unit) {
  return unit == UNIT_SECONDS || unit == UNIT_SECONDS_PER_BYTE || unit == UNIT_BYTES_PER_CYCLE ||
                 unit == UNIT_BYTES_PER_SECOND
             ? unit
             : UNIT_NONE;
}
