// The energy of a run: what its work and its traffic take, and what the chip draws meanwhile.
#pragma once

#include "result/plans.h"

// Whether any key under `platform.energy` is above 0.
bool energy_is_given(const Platform *platform);

// The joules that do not depend on time.
double energy_dynamic(const Plans *plans);

// In joules.
double energy_static_per_cycle(const Platform *platform);
