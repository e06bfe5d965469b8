// Reads the marked region of a C file.
#pragma once

#include "compiler/import/scop.h"
#include "compiler/import/translation_unit.h"

// It has at least one statement, and borrows the unit. NULL with the line and the cause of what it cannot hold.
Scop *region_read(const TranslationUnit *unit, GError **error);
