// Rules of thumb for choosing a tile. A search starts from them, and `tune` shows each beside its winner.
#pragma once

#include "search/space.h"

typedef struct {
  const char *name;  // for CSV and JSON
  const char *title; // for people
  // Changes the free tiles of `point`, which starts as the given one. Returns NULL, or why the rule has no answer.
  // The reason is empty if the rule is not meant for such a kernel.
  const char *(*propose)(Space *space, Point *point);
} Baseline;

// Ends with a NULL name.
extern const Baseline BASELINES[];

// The rules choose a tile for DMA.
static inline bool baselines_apply(const Space *space) {
  return space->tiled[TIER_SCRATCHPAD].count > 0 && space->given.option[OPTION_ACCESS] == ACCESS_DMA;
}
