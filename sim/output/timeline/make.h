// Records a program's run as a timeline.
#pragma once

#include "output/timeline/timeline.h"
#include "scenario/program.h"

// Simulates the program as far as the window's end, exactly. With variation, that is the first repetition.
Timeline *timeline_make(const Program *program, const MachineOptions *options, Window window, GError **error);
