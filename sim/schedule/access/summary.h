// What the lanes did in a whole run.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  EVENT_ACCESS,       // a lane group reads or writes an element in each lane
  EVENT_TRANSACTION,  // off chip, whether or not a cache serves it
  EVENT_PASS,         // over the scratchpad's banks
  EVENT_COPY,         // a lane group's turn at copying a box, even if none of its lanes has an element left
  EVENT_WAIT,         // a lane group's read is not wholly served by its core's cache
  EVENT_MISS,         // a transaction goes over the bus
  EVENT_BYTE,         // on the bus
  EVENT_CROWDED_BYTE, // as if every partition were as busy as the busiest
} Event;
enum { EVENTS = EVENT_CROWDED_BYTE + 1 };

typedef struct {
  double events[EVENTS];
  bool exact;         // every access was replayed
  bool latency_bound; // a core waits for memory's latency longer than the bus takes
  int64_t resident_tiles, resident_groups;
  int64_t depth; // the steps that a core has in flight
} LanesSummary;
