// The elements in a union of boxes.
#pragma once

#include "schedule/box.h"

// Where no formula gives the union of an array's boxes, at most this many are laid over one another.
enum { MOST_UNITED_BOXES = 1 << 17 };

// `boxes` is an array of Box. A box is joined with those just before it where it can be, which keeps the array short.
void union_add(GArray *boxes, const Box *box, int dimensions);

int64_t union_count(const GArray *boxes, int dimensions);
