// From the settings of the `schedule` section to a validated Schedule.
#pragma once

#include "scenario/scenario.h"
#include "settings/section.h"

// Needs the platform and the kernel.
bool resolve_schedule(Scenario *scenario, const Section *section, Params *params, GError **error);
