// How far the cores of a group, and the groups, keep together: in phase, or at least in the same step.
#pragma once

#include "models/steady_state.h"
#include "models/worker_classes.h"

// The workers that multicasts keep in phase with the critical one, itself included.
double group_phases_held(const MeanWorker *mean);

// The workers whose starts leave them within a step of the critical one, or within the puts that end its tiles.
double group_phases_in_step(const MeanWorker *mean, const SteadyState *together, const WorkClasses *classes,
                            const WorkClass *ours);

// Changes a steady state's rates for timing single steps (group_step.h), if so many running workers keep in step.
void group_phases_by_step(const Pipeline *pipeline, double in_step, double running, Rate rates[DIRECTIONS]);

// The rate of the last puts, if the groups of so many workers end together. The fraction `in_phase` of those puts begin
// at the same instant, and the others within a step.
Rate group_phases_last_puts(const Channels *channels, double workers, double running, double in_phase);
