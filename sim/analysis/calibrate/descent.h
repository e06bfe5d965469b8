// Local search: from given values to the nearest ones of least loss.
#pragma once

#include "analysis/calibrate/objective.h"

// Moves the unknowns that have slopes, and sets the loss. Stops once a step gains less than `precision` times the
// noise, or else at a limit of steps, and then returns false.
bool descent_run(Objective *objective, Fit *fit, double precision);

// The same, but leaves the integers alone.
bool descent_run_smooth(Objective *objective, Fit *fit, double precision);

// The loss that the end of a descent would have if its integers could take fractions.
double descent_relaxed_loss(Objective *objective, const Fit *fit);

// Descends from the base point and moves it after each gain, so that the base point ends where the simulator's loss is
// least.
bool descent_run_corrected(Objective *objective, Fit *fit, GError **error);
