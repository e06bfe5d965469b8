// The room that arrays take which do not stream through a worker's buffers.
#pragma once

#include "schedule/plan.h"

// Sizes the arrays whose home is the scratchpad or the middle memory, and the scratch arrays.
void resident_size(Plan *plan);

// Appends to an array of Box what the share touches of array number `a`.
void resident_list_boxes(const Plan *plan, int a, const Share *share, GArray *boxes);
