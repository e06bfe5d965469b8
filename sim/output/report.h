// One result on one screen, for people.
#pragma once

#include "result/result.h"

#include <stdio.h>

void report_print(FILE *stream, const Scenario *scenario, const Result *result);

// The report's line for a run outside the range that its platform was fitted on. Prints nothing for any other.
void report_print_outside_fit(FILE *stream, const Scenario *scenario, const Result *result);
