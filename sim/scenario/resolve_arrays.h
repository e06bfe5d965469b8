// The kernel's arrays and their references.
#pragma once

#include "scenario/nest.h"

// Needs the loops.
bool resolve_arrays(Nest *nest, const Section *section, GError **error);
