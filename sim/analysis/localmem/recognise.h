// Finds the patterns in a kernel. Its work-items are the elements that it writes: ty runs along the written array's
// rows and tx along its columns. A reduction loop, like a range, widens what one work-item reads.
#pragma once

#include "analysis/localmem/predict.h"

// One use for each array that is read. The size is the side of a square with as many work-items. Adds a string to
// `notes` where a pattern is only the nearest. Fails, naming the array, where there is none.
bool recognise_kernel(const Scenario *scenario, Workload *workload, GPtrArray *notes, GError **error);
