// Global search. A cost that something slower hides in every row has no slope, so a descent alone would leave it
// wherever it started.
#pragma once

#include "analysis/calibrate/objective.h"

// Takes each unknown's scale from the rows, descends from several starts, and keeps the best fit.
bool search_from_many_starts(Objective *objective, Fit *fit, GError **error);

// Gives an unknown a value that is just large enough to affect some row. Returns false if there is none.
bool search_reveal(Objective *objective, Fit *fit, int position);

// Values spread over all that the rows could allow an unknown, in rising order.
enum { FAR_VALUES = 3 };
double search_far_value(const Unknown *unknown, int index);

// Tries each unknown at 0 and at a value that affects some row, and each integer over its whole range. The base point
// ends at the simulator's best fit.
bool search_escape(Objective *objective, Fit *fit, GError **error);

// Descends from the base point with slope corrections. The result is the new base point. Sets *finished
// unless its last round still gained clearly.
bool search_refine(Objective *objective, Fit *fit, bool *finished, GError **error);

// Searches from the base point until no clearly better fit is found. The result is the new base point. Sets *finished
// unless the rounds, the steps of its last descent or the budget run out first.
bool search_finish(Objective *objective, Fit *fit, bool *finished, GError **error);
