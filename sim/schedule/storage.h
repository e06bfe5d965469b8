// How a box lies at its array's home and in a buffer: the array's true shape, its blocks, and the size of an element.
#pragma once

#include "schedule/box.h"

// Takes the padding off the box. An extent of 0 means that nothing is left.
void storage_clip(const Array *array, Box *box);

// Grows the box to whole blocks, if the array has any.
void storage_round_to_blocks(const Array *array, Box *box);

// The get or put of a box of the plan's array number `a`, at so many bytes for an element.
Transfer storage_transfer(const Plan *plan, int a, const Box *box, int64_t element);

// The room that the box takes in a scratchpad, padding included.
int64_t storage_buffer_bytes(const Plan *plan, int a, const Box *box);

// Whether tiles of that size move the array's box by whole blocks, or it has no blocks.
bool storage_moves_by_blocks(const Array *array, int loop, int64_t tile);
