// The schedules among which a search chooses.
#pragma once

#include "schedule/legality/legality.h"

// The deepest buffering that is tried.
enum { MOST_TUNED_BUFFERS = 256 };

// The choices of one schedule. It has no padding, so it can be hashed and compared as bytes.
typedef struct {
  int64_t tile[MAX_LOOPS];
  int32_t cores, buffers;
  uint8_t order[MAX_LOOPS];
  uint16_t sharing, fetch;
} Point;

typedef struct {
  Scenario nest; // what the cores run: the whole kernel, or one middle tile
  Choices free;
  Point given;
  bool has_middle;
  bool uniform;   // however the loops are cut, tiles of one shape move the same
  bool hazardous; // some tiling may be illegal
  bool reduces[MAX_LOOPS];
  bool obeys_order[MAX_LOOPS];
  int64_t unit[MAX_LOOPS];          // a free tile is a multiple of this, or the whole loop
  int loop_count, loops[MAX_LOOPS]; // those whose tile is free and that have more than one trip
  int64_t most_cores;
  int64_t most_visits; // a search leaves out the tiles that take more (space_visits)
  int sharing_count, fetch_count;
  Sharing sharings[3];
  Fetch fetches[2];
} Space;

void space_init(Space *space, const Scenario *scenario, const Choices *free);

// The key of an unknown cost without which the strategy cannot be priced, or NULL.
const char *sharing_unknown_cost(const Platform *platform, Sharing sharing);
const char *fetch_unknown_cost(const Platform *platform, Fetch fetch);

Point point_of(const Schedule *schedule);
void point_apply(const Point *point, Schedule *schedule);

static inline int64_t space_trips(const Space *space, int loop) { return space->nest.kernel.loops[loop].trips; }
int64_t space_tiles(const Space *space, const Point *point);
int64_t space_steps(const Space *space, const Point *point);
int64_t space_workers(const Space *space, const Point *point);

// Rounds each free tile up to its unit. Whatever takes a point below does so too.
void space_round(const Space *space, Point *point);

// A hazard that the point may have.
Hazard space_suspect(Space *space, const Point *point);

// Makes the point surely legal, as far as the free keys can. Of the schedules that then run exactly alike, picks one:
// no idle cores, no unused buffers, and the plainest order.
void space_normalise(Space *space, Point *point);

// What planning has to visit one by one: nothing for a uniform nest. Otherwise it is each step, and the rows of the
// tiles that are gathered, scattered or cut by a loop's bounds.
int64_t space_visits(const Space *space, const Point *point);

// What the point needs of the fullest scratchpad.
int64_t space_bytes(Space *space, const Point *point);

// Quick, for it sizes only the first tile. Where boxes change shape, or without DMA, it may say yes wrongly.
bool space_fits(Space *space, const Point *point);

// Gives one loop the largest tile between `least` and `most` that fits. If none does, it gets `least` and this fails.
bool space_fit_loop(Space *space, Point *point, int loop, int64_t least, int64_t most);

// The given point, with each free side doubled from 1, in turn, for as long as the tile fits.
Point space_square(Space *space);

// A tile of 1 or of the whole loop, for each free loop, and everything else at its smallest. The schedule that needs
// the least scratchpad is one of these corners, since an array that is never cut needs only one buffer.
int space_corner_count(const Space *space);
Point space_corner(const Space *space, int number);
