// Mencer and Gaydadjiev's estimate for a dataflow engine: a phase takes as long as its slowest of kernel, PCIe and
// DRAM.
#pragma once

#include "scenario/design.h"

typedef struct {
  int64_t pipes;
  double compute_seconds;
  double bytes[STREAM_PATHS]; // of each path's streams, at the engine's width and compressed
  double pcie_seconds, lmem_seconds;
} PhaseTimes;

// Fails with ERROR_INFEASIBLE if the phase's pipes do not fit the chip.
bool model_phase(const Design *design, const Phase *phase, PhaseTimes *times, GError **error);
