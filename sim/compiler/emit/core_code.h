// A core's program for one stage, as docs/timing.md gives it, and the buffers that it uses.
#pragma once

#include "compiler/emit/stage.h"

// `call` computes the step in hand.
void core_code_append(GString *code, const EmittedStage *stage, const char *call);

// Appends them as a member of the scratchpad's union, and returns how many there are.
int64_t core_code_append_buffers(GString *code, const EmittedStage *stage);
