// Sets of the schedule's keys to which the tuner can give values.
#pragma once

#include "scenario/keys.h"
#include "scenario/program.h"

Choices choices_all(const Kernel *kernel);
bool choices_any(const Choices *choices);
Choices choices_either(Choices a, const Choices *b);
Choices choices_without(Choices a, const Choices *b);

// The flag that stands for this key, or NULL. `number` is that of its loop or its array, if it has one.
bool *choices_flag(Choices *choices, const Key *key, int number);

// What `tune` may choose: the keys that are set to `auto`, and those left out unless a given key implies them.
Choices choices_open(const Scenario *scenario);

// The optional mechanisms that the schedule does not use, such as a grid or a middle memory.
Choices choices_unused(const Scenario *scenario);

// Makes the schedule's present values those that the user gave. Keys of unused mechanisms stay left out.
void choices_fix(Scenario *scenario);

// Whether some key is set to `auto`.
bool program_is_automatic(const Program *program);

// Whether a search keeps cores from waiting for each other or splitting a sum. It does for a kernel from C, since
// `emit` writes neither, unless the user has named the cores, the grid or the buffers.
bool choices_avoid_coupling(const Scenario *scenario);
