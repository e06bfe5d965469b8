// From the settings of the `kernel` section to its loops, arrays and dependences.
#pragma once

#include "scenario/kernel.h"
#include "settings/section.h"

// Rewrites the kernel's loops and arrays.
bool resolve_nest(Kernel *kernel, const Section *section, Params *params, GError **error);
