// Works out what a step costs, once for each kind of step.
#pragma once

#include "machine/parts.h"

void step_cache_seek(const Core *core, StepCursor *cursor, int64_t index);

// The core's step number `index`. It is valid until the cursor is next used.
static inline const CostedStep *step_at(const Core *core, StepCursor *cursor, int64_t index) {
  if (index < cursor->first || index >= cursor->end) step_cache_seek(core, cursor, index);
  return cursor->step;
}

static inline const CommandCost *step_command(const TransferCost *transfer, int64_t number) {
  const Pieces *pieces = &transfer->pieces;
  const bool is_full = pieces->rest_count == 0 || cost_command(pieces, number).bytes == pieces->full.bytes;
  return is_full ? &transfer->full : &transfer->rest;
}

static inline bool step_renews(const CostedStep *step, int stream) { return (step->renewed >> stream & 1U) != 0; }
