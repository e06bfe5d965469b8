// Finds where a DMRLEC relation repeats, and expands one repeat. Private to this folder.
#pragma once

#include "relation.h"

// Gives the relation an unrolled period for each choice of ends, unless it has no short period or memory runs out.
void unrolled_build_all(Relation *relation);
