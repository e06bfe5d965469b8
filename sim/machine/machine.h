// Runs a topology on SimGrid. Not thread-safe: SimGrid has one engine in each process.
#pragma once

#include "machine/parts.h"

// `results` has an entry for each stage of the topology's sequence. `observer` may be NULL, and must be with
// `every_event`.
bool machine_run(const Topology *topology, const MachineOptions *options, const Observer *observer, Simulation *results,
                 GError **error);
