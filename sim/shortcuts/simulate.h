// Simulates a topology with every shortcut that the options allow. The shortcuts observe the machine, which knows them
// only as an Observer.
#pragma once

#include "machine/simulation.h"

// `results` has an entry for each stage of the topology's sequence.
bool simulate_topology(const Topology *topology, const MachineOptions *options, Simulation *results, GError **error);
