// The least that the cores pay for their steps, beyond `kernel.compute`.
#pragma once

#include "scenario/kernel.h"

// Of `core.overhead` and `kernel.compute_per_step`, in cycles for each iteration that a step is charged for.
double least_step_cost(const Scenario *scenario);
