// What `emit` cannot write. Each check fails with ERROR_INPUT, and names the key.
#pragma once

#include "compiler/emit/stage.h"

bool support_check_program(const Program *program, GError **error);

bool support_check_stage(const EmittedStage *stage, GError **error);
