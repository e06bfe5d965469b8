// What `dmatile tune` prints for a program.
#pragma once

#include "output/table.h"
#include "result/program_result.h"
#include "search/tune_objective.h"

// The winner, whose result is given, and then each other of program_search's candidates with its own run.
void program_tune_report_print(FILE *stream, Format format, TuneObjective objective, const GArray *candidates,
                               const ProgramResult *winner);
