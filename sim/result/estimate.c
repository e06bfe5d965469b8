#include "result/estimate.h"

#include "models/dataflow.h"
#include "shortcuts/simulate.h"
#include "topology/dataflow_board.h"

#include <string.h>

// Fills in each phase's simulated time, and then their total.
static bool simulate_design(const Design *design, const PhaseWork *work, const MachineOptions *options,
                            Estimate *estimates, GError **error) {
  g_auto(DataflowBoard) board;
  g_autofree Simulation *phases = g_new(Simulation, design->phase_count);
  if (!dataflow_board_init(&board, design, work, error) || !simulate_topology(board.topology, options, phases, error))
    return false;
  Estimate *total = &estimates[design->phase_count];
  total->simulated_seconds = 0;
  for (int p = 0; p < design->phase_count; p++)
    total->simulated_seconds += estimates[p].simulated_seconds = phases[p].makespan_cycles;
  return true;
}

bool estimate_design(const Design *design, const ResultOptions *options, Estimate *estimates, GError **error) {
  Estimate total = {.simulated_seconds = NAN, .is_total = true};
  g_autofree PhaseWork *work = g_new(PhaseWork, design->phase_count);
  for (int p = 0; p < design->phase_count; p++) {
    PhaseTimes times;
    if (!model_phase(design, &design->phases[p], &times, error)) return false;
    const double io_seconds = fmax(times.pcie_seconds, times.lmem_seconds);
    Estimate *phase = &estimates[p];
    *phase = (Estimate){times.pipes,
                        times.compute_seconds,
                        times.pcie_seconds,
                        times.lmem_seconds,
                        io_seconds,
                        .engine_seconds = fmax(times.compute_seconds, io_seconds),
                        .simulated_seconds = NAN};
    work[p].compute_seconds = times.compute_seconds;
    memcpy(work[p].bytes, times.bytes, sizeof times.bytes);
    total.pipes = design->phase_count == 1 ? phase->pipes : 0;
    total.compute_seconds += phase->compute_seconds;
    total.pcie_seconds += phase->pcie_seconds;
    total.lmem_seconds += phase->lmem_seconds;
    total.io_seconds += phase->io_seconds;
    total.engine_seconds += phase->engine_seconds;
  }
  estimates[design->phase_count] = total;
  return options->analytic || simulate_design(design, work, &options->machine, estimates, error);
}

const char *const ESTIMATE_NAMES[] = {"status",
                                      "message",
                                      "pipes",
                                      "compute_seconds",
                                      "pcie_seconds",
                                      "lmem_seconds",
                                      "cpu_seconds",
                                      "bottleneck",
                                      "predicted_seconds",
                                      "simulated_seconds",
                                      "error_percent",
                                      "speedup_no_limit",
                                      "speedup_compute_limit",
                                      "speedup_io_limit",
                                      "speedup",
                                      NULL};

static const char *bottleneck(const Estimate *estimate, double cpu_seconds) {
  if (cpu_seconds > estimate->engine_seconds) return "cpu";
  if (estimate->compute_seconds >= fmax(estimate->pcie_seconds, estimate->lmem_seconds)) return "compute";
  return estimate->pcie_seconds >= estimate->lmem_seconds ? "pcie" : "lmem";
}

// Empty where there is no original time, or nothing left to take time.
static Cell speedup(const Design *design, double engine_seconds) {
  return cell_number(
      design->original_seconds > 0 ? design->original_seconds / (design->remaining_seconds + engine_seconds) : NAN);
}

void estimate_cells(const Design *design, const Estimate *estimate, Cell *cells) {
  const double cpu = estimate->is_total ? design->remaining_seconds : 0;
  const double predicted = cpu + estimate->engine_seconds, simulated = cpu + estimate->simulated_seconds;
  const Cell row[ESTIMATE_COLUMNS] = {cell_text("ok"),
                                      cell_empty(),
                                      estimate->pipes > 0 ? cell_count(estimate->pipes) : cell_empty(),
                                      cell_number(estimate->compute_seconds),
                                      cell_number(estimate->pcie_seconds),
                                      cell_number(estimate->lmem_seconds),
                                      estimate->is_total ? cell_number(cpu) : cell_empty(),
                                      cell_text(bottleneck(estimate, cpu)),
                                      cell_number(predicted),
                                      cell_number(simulated),
                                      cell_number(round(1e8 * (predicted - simulated) / simulated) / 1e6),
                                      speedup(design, 0),
                                      speedup(design, estimate->compute_seconds),
                                      speedup(design, estimate->io_seconds),
                                      speedup(design, estimate->engine_seconds)};
  for (int column = 0; column < ESTIMATE_COLUMNS; column++) cells[column] = row[column];
}
