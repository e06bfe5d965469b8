// The keys that say what a kernel computes.
#pragma once

#include "scenario/nest.h"

// For a kernel that has its arrays. Checks that the statement touches just what they say.
bool resolve_statement(Nest *nest, const Section *section, GError **error);

// Whether the result of the kernel's statement depends on the order of its reduction loops.
bool statement_needs_order(const Kernel *kernel);
