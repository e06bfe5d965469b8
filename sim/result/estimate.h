// A design's predicted and simulated times, as rows of results.
#pragma once

#include "base/cell.h"
#include "result/result.h"
#include "scenario/design.h"

// Of a phase, or summed over all with the CPU's part.
typedef struct {
  int64_t pipes; // 0 in a sum over several phases
  double compute_seconds, pcie_seconds, lmem_seconds, io_seconds;
  double engine_seconds, simulated_seconds; // without the CPU's part; the second is NaN if not simulated
  bool is_total;
} Estimate;

// Fills in one estimate for each phase, and then their total.
bool estimate_design(const Design *design, const ResultOptions *options, Estimate *estimates, GError **error);

enum { ESTIMATE_COLUMNS = 15 };

// `status` and `message` come first, and a NULL last.
extern const char *const ESTIMATE_NAMES[ESTIMATE_COLUMNS + 1];

void estimate_cells(const Design *design, const Estimate *estimate, Cell *cells);
