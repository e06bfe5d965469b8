// The schedules among which a search chooses: which are legal, which run alike, and which fit.
#pragma once

#include "schedule/legality/legality.h"
#include "search/offers.h"

// The deepest buffering that is tried.
enum { MOST_TUNED_BUFFERS = 256 };

// Numbers of loops or of arrays.
typedef struct {
  int count, at[MAX_ARRAYS];
} Subset;

typedef struct {
  Schedule original;     // as the user gave it
  Scenario scenario;     // its schedule is that of the last point
  Scenario outer, inner; // room for the two levels of a schedule with middle tiles
  Choices free;          // without the optional mechanisms that are not on offer
  Offers offers;
  Point given;          // with the first of the values on offer
  bool grid_sets_cores; // otherwise a grid must have the given number of cores
  bool uniform;         // however the loops are cut, tiles of one shape move the same
  bool hazardous;       // some tiling may be illegal
  bool reduces[MAX_LOOPS];
  int64_t unit[MAX_LOOPS]; // a free tile is a multiple of this, or the whole loop
  Subset tiled[TIERS];     // the loops of several trips whose tile is free
  Subset gridded;          // those whose cores are
  Subset buffered;         // the arrays whose buffers are, one for each name
  int64_t most_cores;
  int64_t layouts; // made so far, to see whether a point fits
} Space;

void space_init(Space *space, const Scenario *scenario, const Choices *free);

// The scenario as the user gave it. The caller frees it.
Scenario *space_given_scenario(const Space *space);

// The iterations of a loop that the tier's tiles cut: the whole loop, or one middle tile.
static inline int64_t space_extent(const Space *space, const Point *point, Tier tier, int loop) {
  return tier == TIER_MIDDLE ? space->scenario.kernel.loops[loop].trips : point->tile[TIER_MIDDLE][loop];
}

// Into how many tiles the tier cuts the loop.
int64_t space_count(const Space *space, const Point *point, Tier tier, int loop);

// These three are about what the cores run: the whole nest, or one middle tile.
int64_t space_tiles(const Space *space, const Point *point);
int64_t space_steps(const Space *space, const Point *point);
int64_t space_workers(const Space *space, const Point *point);

// The scenario that the cores then run. It is valid until the next call on the space.
Scenario *space_nest(Space *space, const Point *point);

// Rounds each free tile up to its unit, and down to what it cuts. An exchange leaves reductions whole.
void space_round(const Space *space, Point *point);

// A hazard that the point may have.
Hazard space_suspect(Space *space, const Point *point);

// Whether its tiles wait for each other.
bool space_waits(Space *space, const Point *point);

// Whether it would wait when it is run, although this search avoids waiting.
bool space_would_wait(Space *space, const Point *point);

// Makes the point surely legal, as far as the free keys can. Of the schedules that then run exactly alike, picks one:
// no idle cores, no unused buffers or mechanisms, and the plainest order.
void space_normalise(Space *space, Point *point);

// What the point needs of the fullest scratchpad.
int64_t space_bytes(Space *space, const Point *point);

// Whether the tier's tile fits its memory, and a work-group its core. It is quick, for it sizes only the first tile.
// Where boxes change shape it may say yes wrongly.
bool space_fits(Space *space, const Point *point, Tier tier);

// Gives one loop the largest tile between `least` and `most` that fits. If none does, it gets `least` and this fails.
bool space_fit_loop(Space *space, Point *point, Tier tier, int loop, int64_t least, int64_t most);

// The point with each free side of the tier's tile doubled from its unit, in turn, for as long as the tile fits.
Point space_square(Space *space, Point point, Tier tier);

// A tile of one unit or of the whole loop, for each free loop, and everything else at its smallest. The schedule that
// needs the least scratchpad is one of these corners, since an array that is never cut needs only one buffer.
int space_corner_count(const Space *space);
Point space_corner(const Space *space, int number);
