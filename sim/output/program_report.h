// A program's result on one screen, for people.
#pragma once

#include "result/program_result.h"

#include <stdio.h>

// `chosen` is NULL, or the keys that the tuner has given their values, up to a NULL.
void program_report_print(FILE *stream, const ProgramResult *result, char *const *chosen);

// Such as "3 stages in sequence, 100 times". The caller frees it.
char *program_report_title(const Program *program);
