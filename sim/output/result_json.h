// What JSON gives beyond a result's columns.
#pragma once

#include "result/program_result.h"
#include "result/result.h"

#include <jansson.h>

// A new object for table_add: `arrays`, with the traffic and buffers of each, and `resolved`, the whole scenario.
json_t *result_json_details(const Scenario *scenario, const Result *result);

// The same for a program's total, or with just the arrays for the result of one stage. `stage` may be NO_STAGE.
json_t *result_json_of_program(const ProgramResult *whole, const Result *result, int stage);
