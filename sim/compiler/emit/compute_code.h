// The function that computes one step: a loop over the statement, or the declaration of one that the user writes.
#pragma once

#include "compiler/emit/stage.h"

// Appends it, and returns the call for the core's program. The caller frees that.
char *compute_code_append(GString *code, const EmittedStage *stage);
