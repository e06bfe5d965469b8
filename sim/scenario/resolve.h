// From merged settings to a validated Scenario, one section at a time. Messages start with a key.
#pragma once

#include "scenario/resolve_nest.h"
#include "scenario/resolve_schedule.h"
#include "scenario/special_keys.h"
