// The simulator's side of the objective. What a calibration may spend on it is counted in steps, not in time, so that
// the outcome is the same on any computer.
#pragma once

#include "analysis/calibrate/objective.h"

// The simulator's residuals. Row r takes its values from fits[choices[r]], or from the one fit if `choices` is NULL.
bool anchor_simulate(Objective *objective, const Fit *fits, const int *choices, double *residuals, GError **error);

// Makes this fit the anchor, and sets its loss to the simulator's.
bool anchor_set(Objective *objective, Fit *fit, GError **error);

// Simulates the trial. If that beats the anchor, the trial takes its place.
bool anchor_move_if_better(Objective *objective, Fit *anchor, Fit *trial, bool *moved, GError **error);

// Renews the allowance, for a stage of the search.
void anchor_allow(Objective *objective);

// Whether the allowance covers so many more passes over the rows.
bool anchor_affords(const Objective *objective, int passes);

// Tilts around the anchor, for as many of the quickest rows as half the allowance covers. Every later fit must start
// with the same unknowns.
void anchor_tilt(Objective *objective, const Fit *anchor);

// Removes the tilts, and leaves the anchor's residuals as they are.
void anchor_level(Objective *objective, const Fit *anchor);
