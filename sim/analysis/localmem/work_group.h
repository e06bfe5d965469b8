// What one work-group of a pattern touches, and the local memory that would hold it.
#pragma once

#include "analysis/localmem/pattern.h"

#include <stdio.h>

enum { MAX_GROUP_SIDE = 64, MAX_RADIUS = 32 };

// Counts of elements.
typedef struct {
  int64_t reads, footprint; // of all its work-items: with repeats, and without
  int64_t rows, columns;    // of the bounding box, which is the *max* allocation
  int64_t packed_columns;   // the *min* allocation shifts each row to the left, so it is as wide as the fullest
  bool reorders;            // neighbouring work-items read different rows, whereas a copy runs along the rows
} WorkGroup;

WorkGroup work_group_measure(const Pattern *pattern, const Geometry *geometry);

// Draws the two allocations side by side, with the number of work-items that read each element.
void work_group_draw(FILE *stream, const Pattern *pattern, const Geometry *geometry);
