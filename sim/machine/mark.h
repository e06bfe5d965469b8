// How far a machine had come at one moment, and the jump by which both shortcuts skip ahead.
#pragma once

#include "machine/parts.h"

typedef struct {
  int64_t index;
  LongTicks step_began, spent[ACTIVITIES];
} CoreMark;

typedef struct {
  LongTicks time, busy[DIRECTIONS];
  CoreMark *cores;
} Mark;

// The mark's memory is the machine's, and is reused.
void mark_set(Mark *mark, Machine *machine);

// How many steps, from the one in hand, the core may have looked at already.
int64_t mark_lead(const Core *core);

// The steps that the core can skip while they repeat with that period, as they must have since the mark.
int64_t mark_room(const Mark *mark, const Core *core, int64_t period);

// Books the time since the mark `times / parts` more times, and moves core c on by steps[c]. The clock stays.
void mark_repeat(const Mark *mark, Machine *machine, int64_t times, int64_t parts, const int64_t *steps);
