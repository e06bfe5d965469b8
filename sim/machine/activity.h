// Books a core's time.
#pragma once

#include "machine/recorder.h"

// Moves the core's own time on to `until`, if that is later. `stream` may be NO_ARRAY.
static inline void core_spend_until(Core *core, SpanKind kind, int stream, Ticks until) {
  static const Activity ACTIVITY_OF[SPAN_KINDS] = {
      [SPAN_STARTUP] = ACTIVITY_STARTUP,    [SPAN_COMPUTE] = ACTIVITY_COMPUTE,
      [SPAN_ISSUE] = ACTIVITY_ISSUE,        [SPAN_GET_WAIT] = ACTIVITY_GET_WAIT,
      [SPAN_PUT_WAIT] = ACTIVITY_PUT_WAIT,  [SPAN_HALO] = ACTIVITY_SHARING,
      [SPAN_SUMS] = ACTIVITY_SHARING,       [SPAN_NEIGHBOUR_WAIT] = ACTIVITY_SHARING,
      [SPAN_TILE_WAIT] = ACTIVITY_TILE_WAIT};
  if (is_recorded(core->launch)) recorder_add_activity(core, kind, stream, until);
  const Ticks spent = MAX(until - core->time, 0);
  core->spent[ACTIVITY_OF[kind]] += spent;
  core->time += spent;
}
