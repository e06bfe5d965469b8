// Fits a scenario's values to measurements, and says how far each can be trusted. Deterministic.
#pragma once

#include "analysis/calibrate/diagnostics.h"

// `keys` ends with NULL. If it is empty, the costs that the rows determine are chosen.
Calibration *calibration_run(Objective *objective, const char *const *keys, GError **error);
void calibration_free(Calibration *calibration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calibration, calibration_free)
