// Chooses which consecutive stages to fuse, by dynamic programming over where the last group begins.
#pragma once

#include "search/program_trial.h"

// Sets `schedule.fuse` in each stage of a program that runs in sequence.
void fusion_search(const ProgramSearch *search, Program *program);
