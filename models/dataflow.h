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

// For so many phases that run at the same time. Fails with ERROR_INFEASIBLE if their pipes do not fit the chip.
bool model_phases(const Design *design, const Phase *phases, int count, PhaseTimes *times, GError **error);
