// Puts into words what the rows do and do not determine.
#pragma once

#include "analysis/calibrate/calibration_result.h"
#include "analysis/calibrate/prior.h"

// The text of the `verdict` column.
const char *fit_status_name(FitStatus status);

// Gives each diagnostic, which has its interval, a status and a note.
void diagnostics_assign(Objective *objective, Calibration *calibration);

// Remarks on the costs that an automatic choice left out.
void diagnostics_remark_on_unchosen(Objective *objective, const Prior *prior, Calibration *calibration);

// Remarks on an analytic model that is too far from the simulator to guide a search well.
void diagnostics_remark_on_surrogate(const Objective *objective, Calibration *calibration);

// Remarks on a direction in which no row moves data.
void diagnostics_remark_on_directions(Objective *objective, Calibration *calibration);
