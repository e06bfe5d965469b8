// The choices that make one schedule, in a form that can be hashed and compared.
#pragma once

#include "scenario/scenario.h"

#include <glib.h>

// The ways of working, each a small number. 0 is the default of each.
typedef enum {
  OPTION_ACCESS,
  OPTION_ALLOCATION,
  OPTION_MIDDLE, // 1 if the middle memory is used
  OPTION_GRID,   // 1 if tiles are dealt on a grid
  OPTION_MULTICAST,
  OPTION_PARTIAL_SUMS,
  OPTION_SHARING,
  OPTION_FETCH,
} Option;
enum { OPTIONS = OPTION_FETCH + 1, MOST_OPTION_VALUES = 3 };

// The memories whose tiles are chosen.
typedef enum { TIER_SCRATCHPAD, TIER_MIDDLE } Tier;
enum { TIERS = TIER_MIDDLE + 1 };

// It has no padding.
typedef struct Point {
  int64_t tile[TIERS][MAX_LOOPS]; // a middle tile that is not used is the whole nest
  int32_t grid[MAX_LOOPS];        // all 1 without a grid
  int32_t array_buffers[MAX_ARRAYS];
  int32_t cores, buffers[TIERS];
  uint8_t order[MAX_LOOPS];
  uint8_t option[OPTIONS];
} Point;

Point point_of(const Schedule *schedule);
void point_apply(const Point *point, Schedule *schedule);

// For a GHashTable.
guint point_hash(gconstpointer point);
gboolean point_equal(gconstpointer a, gconstpointer b);
