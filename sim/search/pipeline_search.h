// Tunes a pipeline: divides the cores among its stages, and finds schedules that keep pace with each other.
#pragma once

#include "search/program_trial.h"

// The program is pipelined, and its fusions and homes are held. Fails if nothing runs.
bool pipeline_search(const ProgramSearch *search, Program *program, GError **error);
