// The code that says how a stage is cut: its boxes, its tiles, and each core's share of them.
#pragma once

#include "compiler/emit/stage.h"

void nest_code_append(GString *code, const EmittedStage *stage);

// Appends it as the initialiser of a dmatile_box.
void nest_code_append_box(GString *code, const int64_t *low, const int64_t *extent, int dimensions);
