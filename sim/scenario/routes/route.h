// The address relation of a gathered or scattered array: one pair for each element of an array, in row-major order,
// which says where that element lies off chip.
//
// Scenarios are plain data and point at their routes, so the current cache set (base/cache_set.h) owns the routes,
// and equal requests share one.
// A request that names a file comes with a `digest` of its contents, so that a rewritten file gets a new route.
#pragma once

#include "scenario/routes/marks.h"
#include "scenario/routes/redistribution.h"
#include "scenario/scenario.h"

typedef struct Route Route;

// The library's name for any of a schedule's encodings but ENCODING_COMMANDS.
RelationEncoding route_stored_as(Encoding encoding);

// From a file of pairs. The array's own addresses are the destinations of a gather, and the sources of a scatter.
const Route *route_of_file(const char *path, const char *digest, bool gathers, GError **error);

// For an array with a row for each sender, which holds its messages end to end. Rows are as long as the longest.
const Route *route_of_redistribution(const RedistributionRequest *request, const char *digest, const char *prefix,
                                     GError **error);

const Redistribution *route_redistribution(const Route *route);

// For a file, only `pairs` is set.
const RedistributionRequest *route_request(const Route *route);

int64_t route_row_length(const Route *route);

// Whether the route has a pair for each of an array's elements and no others, and is small enough to simulate.
bool route_check(const Route *route, int64_t elements, GError **error);

// The rest are for routes that have passed the check. The marks are valid until the next call for another route.
const Marks *route_marks(const Route *route);

// The rows of its largest DMRLEC table.
int64_t route_table_entries(const Route *route);
