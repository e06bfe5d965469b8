// From a box of an array back to the steps that touch it.
#pragma once

#include "schedule/locate.h"

// A range of tiles at each level of the whole nest.
typedef struct {
  Range at[MAX_LOOPS];
} TileBlock;

// The tiles in which the reference may touch the box. That is exact unless several cut loops move one index. Returns
// false if there are none.
bool touching_tiles(const Plan *plan, const Index *reference, int dimensions, const Box *box, TileBlock *block);

typedef void LastStepVisitor(int64_t worker, int64_t index, void *context);

// Visits each worker that has steps in the block, with the index of the last. `shares` has every worker's.
void touching_last_steps(const Plan *plan, const Share *shares, const TileBlock *block, LastStepVisitor *visit,
                         void *context);
