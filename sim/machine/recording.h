// What the machine did within a window of time. A recorded run skips ahead only before the window, and ends after it.
#pragma once

#include "topology/topology.h"

enum { MAX_SPANS = 1000000, NO_ARRAY = -1, NO_STEP = -1 };

typedef enum {
  SPAN_STARTUP,
  SPAN_COMPUTE,
  SPAN_ISSUE,
  SPAN_GET_WAIT,
  SPAN_PUT_WAIT,
  SPAN_HALO,
  SPAN_SUMS, // taking another core's partial sums
  SPAN_NEIGHBOUR_WAIT,
  SPAN_TILE_WAIT,  // the transfer that it needs waits for another tile
  SPAN_INNER_WAIT, // a controller waits for the stage that it launched
  SPAN_GET,        // this and the next two are a channel's, and those above a core's
  SPAN_PUT,
  SPAN_MULTICAST,
  SPAN_STAGING, // a host thread's
} SpanKind;
enum { SPAN_KINDS = SPAN_STAGING + 1 };

// Times are in cycles, and are cut to the window.
typedef struct {
  SpanKind kind;
  int stage;      // among those launched together
  int array;      // its number in the outermost stage
  int stream;     // of a channel's span, in its own stage
  unsigned shape; // of an inner stage
  bool on_middle_link;
  int64_t cluster, worker; // by their numbers on the chip
  int64_t step;
  int64_t outer_step; // the controller's step that launched this worker, or NO_STEP
  int64_t command;    // of a split transfer
  int64_t commands;   // that follow each other without a gap, from that one on
  int64_t bytes;      // that a command moves, or that a core's live buffers take up
  double begin, end;
  double moves; // where a command's setup ends and its data start; for any other span, `begin`
} Span;

typedef struct {
  double from, to; // cycles; `to` may be infinite
} Window;

typedef struct {
  Window window;
  GArray *spans; // of Span, for every worker, in no particular order
} Recording;
