// Folds the workers that would behave identically into the first of them.
#pragma once

#include "machine/parts.h"

// An array of WorkerClass, by rising worker. Unless NULL, `stand_ins` gets for each worker the one that is run for it.
GArray *symmetry_classes(const Stage *stage, int64_t *stand_ins);
