// Arithmetic on ranges of affine indices, by which one stage's accesses are expressed in another stage's loops.
#pragma once

#include "scenario/scenario.h"

// The values of the index while each of its loops takes a range of `values`, which are in terms of the nest's loops.
// False on overflow.
bool composed_index(const Kernel *nest, const Index *index, const Index *values, Index *composed);

// A range that holds both in every iteration of the nest.
Index composed_hull(const Kernel *nest, const Index *one, const Index *other);

// The loop that an index follows, and the values of that loop at which the index lies in `wanted`. The loop is -1 if
// the index follows none. False unless it is one loop, forwards or backwards, plus a constant.
bool composed_inverse(const Index *index, const Index *wanted, int *loop, Index *values);
