// What `validate` and `calibrate` share on the command line.
#pragma once

#include "analysis/validate/measurements.h"
#include "cli/command.h"

// Loads the scenario, if any, with each --set, and the points of the request.
Measurements *invocation_measurements(const Invocation *invocation, const char *scenario_path, PointsRequest request,
                                      GError **error);

// The items of an option that may be repeated and may hold a list with commas. `texts` may be NULL.
GStrv option_items(char **texts);
