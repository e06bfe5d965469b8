// From merged settings to a validated Scenario, one section at a time. Messages start with a key.
#pragma once

#include "scenario/kernel.h"
#include "scenario/keys.h"
#include "settings/section.h"

// The rows of the key table that need their own code in the resolvers and the writer.
typedef struct {
  const Key *clock, *params, *loops, *element, *read, *write, *compute;
  const Key *cores, *tile, *buffers, *array_buffers, *order, *sharing, *fetch, *middle_tile;
} SpecialKeys;

const SpecialKeys *special_keys(void);

// Rewrites the kernel's loops and arrays.
bool resolve_nest(Kernel *kernel, const Section *section, Params *params, GError **error);

// Needs the platform and the kernel.
bool resolve_schedule(Scenario *scenario, const Section *section, Params *params, GError **error);

// The flag that stands for this key in a set of choices, or NULL. `loop` matters only to a tile.
bool *choices_flag(Choices *choices, const Key *key, int loop);
