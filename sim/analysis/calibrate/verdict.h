// Puts into words what the rows do and do not determine.
#pragma once

#include "analysis/calibrate/calibration_result.h"
#include "analysis/calibrate/prior.h"

// The text of the `verdict` column.
const char *verdict_name(Verdict verdict);

// Gives each finding, which has its interval, a verdict and a note.
void verdicts_assign(Objective *objective, Calibration *calibration);

// Remarks on the costs that an automatic choice left out.
void verdicts_remark_on_unchosen(Objective *objective, const Prior *prior, Calibration *calibration);

// Remarks on a direction in which no row moves data.
void verdicts_remark_on_directions(Objective *objective, Calibration *calibration);
