// The dependences of a kernel: pairs of iterations that touch one element, where at least one of them writes it.
// The terms of a reduction may be added in any order, so they make none.
#pragma once

#include "scenario/integer_sets.h"

// Fills in the kernel's dependences from its loops and arrays. A quick test spares most kernels the call to isl.
void dependence_analyse(Kernel *kernel);

// From the earlier iteration of each pair to the later one.
isl_map *dependence_pairs(isl_ctx *context, const Kernel *kernel, const Dependence *dependence);

// Takes ownership of the pairs, and leaves out those that differ only in loops that index no written array.
isl_map *dependence_without_terms(isl_map *pairs, const Kernel *kernel);

// Whether the kernel reads the written array at every index at which it writes it.
bool dependence_reads_all_written(const Kernel *kernel, const Array *write);
