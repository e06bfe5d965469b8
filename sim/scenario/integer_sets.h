// A kernel's iterations and accesses as isl's integer sets, for the questions that boxes cannot answer.
#pragma once

#include "scenario/scenario.h"

#include <glib.h>
#include <isl/ctx.h>
#include <isl/map.h>
#include <isl/set.h>

// A context that gives up, with NULL results, on work that would take too long.
isl_ctx *integer_sets_context(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_ctx, isl_ctx_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_set, isl_set_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(isl_map, isl_map_free)

isl_set *integer_sets_box(isl_ctx *context, int dimensions, const int64_t *first, const int64_t *size);

// The iterations that the loops' bounds allow.
isl_set *integer_sets_iterations(isl_ctx *context, const Kernel *kernel);

// From each of those iterations to the elements that it touches.
isl_map *integer_sets_access(isl_ctx *context, const Kernel *kernel, const Array *array);

// Takes ownership of the map. Gives false if isl gave up on it.
bool integer_sets_is_empty(isl_map *map);
