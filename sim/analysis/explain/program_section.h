// The section on a program as a whole.
#pragma once

#include "analysis/explain/statements.h"
#include "result/program_result.h"

void explain_program(Explanation *explanation, const ProgramResult *result);
