// A core's program: the pipeline over its share of the steps.
#pragma once

#include "machine/parts.h"

// Runs the core until it has to wait, or has ended. `time` is that of the message that resumes it.
void core_resume(Core *core, Ticks time);

// Gives a controller what the inner stage that it launched came to.
void core_collect(Core *controller, const LaunchResult *inner);
