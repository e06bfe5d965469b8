// The parts of the report on one result, for people. program_report.h puts them together.
#pragma once

#include "result/result_record.h"

#include <stdio.h>

// Begins a line.
void report_print_label(FILE *stream, const char *label);

void report_print_schedule(FILE *stream, const Scenario *scenario, const Result *result);
void report_print_makespans(FILE *stream, const Result *result);

// The line for a run outside the range that its platform was fitted on. Prints nothing for any other.
void report_print_outside_fit(FILE *stream, const Scenario *scenario, const Result *result);

// What limits the run, and its regime.
void report_print_limit(FILE *stream, const Scenario *scenario, const Result *result);

// Where the time went, and the traffic, the room and the energy. `sharing` names the time that a core
// spends on halos and sums.
void report_print_usage(FILE *stream, const Scenario *scenario, const char *sharing, const Result *result);
