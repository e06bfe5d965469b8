// One run of a stage, and of any that are launched together with it: its parts are built from the topology, and its
// actors are started.
#pragma once

#include "machine/parts.h"

// `controller` is the core that calls for the stage, or NULL. The launch tells the host when its actors have ended.
void launch_start(Machine *machine, const Stage *stage, const Timebase *timebase, Core *controller);

// A launch is held while its controller's inner stage runs. This lets it go on from the time at which it was held.
void launch_resume(Launch *launch, Ticks time);

// For the stage of that number among those launched together.
LaunchResult launch_result(const Launch *launch, int stage);

// `data` is a Launch.
void launch_free(void *data);
