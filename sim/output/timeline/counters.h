// The levels that a timeline's slices add up to.
#pragma once

#include "output/timeline/timeline.h"

typedef enum {
  COUNTER_GETS, // transfers that move data on the bus
  COUNTER_PUTS,
  COUNTER_MIDDLE_GETS, // and on the middle memory's link
  COUNTER_MIDDLE_PUTS,
  COUNTER_HELD,        // bytes of the live buffers in a scratchpad, or in the middle memory
  COUNTER_IN_TRANSFER, // bytes of the commands that move data to it or from it
} Counter;

typedef struct {
  Counter counter;
  int64_t cluster, owner; // of a scratchpad; the owner is a worker, or 0 if the cluster has just one
  double time;
  int64_t value;
} Reading;

typedef void ReadingVisitor(const Reading *reading, void *context);

// Visits one counter after another, at each time at which its value changes.
void counters_read(const Timeline *timeline, ReadingVisitor *visit, void *context);
