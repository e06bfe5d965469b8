// Corrects the analytic model, which is the search's surrogate, towards the simulator (objective.h). The budget for
// this is counted in simulated steps, not in time, so that the outcome is the same on any computer.
#pragma once

#include "analysis/calibrate/objective.h"

// The simulator's residuals. Row r takes its values from fits[choices[r]], or from the one fit if `choices` is NULL.
bool correction_simulate(Objective *objective, const Fit *fits, const int *choices, double *residuals, GError **error);

// Makes this fit the base point, and sets its loss to the simulator's.
bool correction_set(Objective *objective, Fit *fit, GError **error);

// Simulates the trial. If its loss is less than the base point's, it becomes the base point.
bool correction_move_if_better(Objective *objective, Fit *base, Fit *trial, bool *moved, GError **error);

// Renews the budget of steps, at the start of a stage of the search.
void correction_renew_budget(Objective *objective);

// Whether the budget covers this many more simulations of all rows.
bool correction_budget_covers(const Objective *objective, int passes);

// Adds slope corrections at the base point, for as many of the quickest rows as half the budget covers. Every later fit
// must start with the same unknowns.
void correction_add_slopes(Objective *objective, const Fit *base);

// Removes the slope corrections without changing the residuals at the base point.
void correction_remove_slopes(Objective *objective, const Fit *base);
