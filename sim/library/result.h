// The public result.
#pragma once

#include "library/context.h"
#include "result/result.h"
#include "scenario/program.h"

// Copies the program that was evaluated, its row of results, and the keys that the tuner chose.
dmatile_result *public_result_new(dmatile_context *context, const Program *program, GStrv chosen,
                                  const Result *evaluated);
