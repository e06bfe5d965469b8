// A way in which a schedule would compute something else than its loops do when they run one after another.
#pragma once

#include "schedule/plan.h"

typedef enum {
  HAZARD_NONE,
  // Of the two iterations of a dependence:
  HAZARD_ORDER,    // the later one is in an earlier step
  HAZARD_CORES,    // they are in tiles that run at the same time
  HAZARD_PREFETCH, // the later one's tile is fetched before the earlier one's has been put
  HAZARD_TEAM,     // they are in one step, which a cluster's cores split
  HAZARD_LANES,    // they are different work-items of one tile
  // Of the puts:
  HAZARD_SHARED_ELEMENT, // two tiles write one element
  HAZARD_SHARED_BOX,     // they write different elements, but their boxes overlap
  HAZARD_GAP,            // a box holds elements that its tile has neither computed nor fetched
} HazardKind;

typedef struct {
  HazardKind kind;
  int array; // in the plan's scenario
  int loop;  // along which it arises, or -1
  const Dependence *dependence;
  int carrier; // the dependence's, for a caller that keeps the hazard longer than the plan
} Hazard;

// Each `suspect` function takes microseconds, and misses no hazard of a complete plan. It may report one that is not
// there. Each `find` function asks isl about the suspects, which takes about a millisecond.
Hazard hazard_suspect_dependence(const Plan *plan);
Hazard hazard_find_dependence(const Plan *plan);
Hazard hazard_suspect_put(const Plan *plan);
Hazard hazard_find_put(const Plan *plan);
