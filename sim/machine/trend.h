// The shortcut that --tolerance allows: once the cores' pace has settled, it is carried forward. Pace is labour in a
// tick, not steps, so a skip can cross the ends of rows and ragged tiles.
#pragma once

#include "machine/mark.h"

enum { TREND_WINDOWS = 4 };

typedef struct CorePace CorePace;

// The pace over windows of growing length. Zeroed, it is ready for use.
typedef struct {
  Mark mark;    // the present window's start
  int64_t span; // its length in steps of the leading core; 0 means that no window has begun
  int64_t running_cores, first_simulated_step;
  int windows;
  double pace[TREND_WINDOWS]; // the mean of the cores, the latest window's first
  CorePace *cores;
} Trend;

// Whether the step that the leading core begins ends a window.
bool trend_wants_look(const Trend *trend, const Core *leader);

// The longest cycles of the grid, in steps of a core,
typedef struct {
  int64_t passed;       // that the cores had been through before the window began
  int64_t short_enough; // of which the next window can be a multiple
} TrendCycles;

// Ends the window and, if the pace has settled, skips ahead and says so. `steps` is scratch space, with an entry for
// each core.
bool trend_look(Trend *trend, Machine *machine, TrendCycles cycles, int64_t *steps);
