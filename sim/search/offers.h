// The ways of working among which a search may choose: those that the user leaves free, that can suit the kernel, and
// whose costs the platform gives.
#pragma once

#include "search/point.h"

typedef struct {
  unsigned values[OPTIONS]; // bit v: the option may have the value v
  unsigned grid_loops;      // bit l: a grid may have any number of cores along loop l
} Offers;

Offers offers_find(const Scenario *scenario, const Choices *free);

static inline bool offers_include(const Offers *offers, Option option, int value) {
  return (offers->values[option] >> value & 1U) != 0;
}

// Whether the option has several values on offer.
static inline bool offers_choice(const Offers *offers, Option option) {
  return (offers->values[option] & (offers->values[option] - 1)) != 0;
}

// Gives an option a value, and the others whatever values it needs, as far as they are on offer.
void offers_select(const Offers *offers, Point *point, Option option, int value);

// Whether an unknown cost rules out commands of several lines.
bool offers_lack_lines(const Scenario *scenario, const Choices *free);

// Each way of working that is left out for an unknown cost, as text that names the cost. The caller frees the array.
GPtrArray *offers_list_skipped(const Scenario *scenario, const Choices *free);
