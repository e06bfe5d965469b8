// What `dmatile layers` prints.
#pragma once

#include "analysis/layers/network.h"
#include "output/table.h"

// The layers as they were read.
void layers_list(FILE *stream, Format format, const GArray *layers);

// A row for each layer, and then their total. Fails with ERROR_FAILURE if that is incomplete.
bool layers_print(FILE *stream, Format format, const NetworkJob *job, const Network *network, GError **error);
