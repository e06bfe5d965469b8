// Arrays that are gathered or scattered through an address relation.
//
// The kernel sees such an array as dense, and tiles it as usual. Off chip, its elements lie wherever the relation says.
// The relation's own bytes are one more array that is read, with the same indices (Array.is_relation).
#pragma once

#include "schedule/box.h"

// Checks each route against its array. A uniform plan stays so only if tiles of one shape prove to move the same.
bool routed_prepare(Plan *plan, GError **error);

// The pairs in a tile of a redistribution, whose senders may have less to send than its loops allow for.
int64_t routed_pairs(const Plan *plan, const Tile *tile);

// What moves for a box of an array that has a route.
Transfer routed_transfer(const Plan *plan, int a, const Box *box);
