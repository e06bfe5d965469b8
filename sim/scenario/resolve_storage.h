// How an array is stored: its home, its true shape, its blocks, and the size of an element in the scratchpad.
#pragma once

#include "scenario/nest.h"

// For a kernel that has its arrays and their routes.
bool resolve_storage(Nest *nest, const Section *section, GError **error);
