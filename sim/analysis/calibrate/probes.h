// Points worth measuring on a new chip: between them, they show each cost of the DMA engine and the bus apart from the
// others.
#pragma once

#include "output/table.h"

enum { LEAST_PROBED_SCRATCHPAD = 1024 };

// Writes points for these cores and the bytes of scratchpad that each has, with an empty measured_cycles column.
void probes_write(int64_t cores, int64_t scratchpad, FILE *stream, Format format);
