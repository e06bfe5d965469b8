// Chooses which costs of the platform to fit, by stepwise regression: a cost, a difference between the directions or an
// entry of an α table is taken only if it lowers the loss by more than chance would.
#pragma once

#include "analysis/calibrate/prior.h"

// The costs on offer, up to a NULL. Of two that the rows cannot tell apart, the earlier is taken.
extern const char *const SELECTION_COSTS[];

// Fills an empty fit.
bool selection_choose(Objective *objective, const Prior *prior, Fit *fit, GError **error);

// Whether the fit has this cost in either direction.
bool selection_has_cost(const Fit *fit, const char *cost);
