// On a uniform plan, an array's transfer depends only on the kinds of the tiles along the loops that move it. There are
// far fewer of those than kinds of step, so each is worked out once.
#pragma once

#include "schedule/box.h"

typedef struct {
  Transfer moved;
  int64_t box_bytes; // 0 until it has been worked out
} KnownTransfer;

// NULL if the plan's boxes change shape, or follow routes. Free it with g_free.
KnownTransfers *known_transfers_new(const Plan *plan);

// The place for the transfer of array `a` in a whole tile, or NULL. If `local`, elements move at their local size.
KnownTransfer *known_transfer(const Plan *plan, int a, const Tile *tile, bool local);

typedef enum { BOX_STAYS, BOX_MOVES, BOX_MAY_MOVE } BoxChange;

// What becomes of the array's box from one whole tile to another, as far as the tiles' places tell.
BoxChange known_change(const Plan *plan, int a, const Tile *from, const Tile *to);
