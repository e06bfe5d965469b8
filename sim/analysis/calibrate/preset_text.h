// A calibration as a preset file.
#pragma once

#include "analysis/calibrate/calibration.h"

// The platform with its fitted values, under comments that say what they were fitted to. If a key of the kernel was
// fitted, the kernel follows. The caller frees it.
char *preset_text(Objective *objective, const Calibration *calibration, const char *measured_path, GError **error);
