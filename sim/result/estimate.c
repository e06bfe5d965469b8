#include "result/estimate.h"

#include "models/dataflow.h"
#include "shortcuts/simulate.h"
#include "topology/dataflow_board.h"

#include <string.h>

static bool simulate_design(const Design *design, const PhaseTimes *times, const MachineOptions *options,
                            Estimate *estimates, GError **error) {
  g_autofree PhaseWork *work = g_new(PhaseWork, design->phase_count);
  for (int p = 0; p < design->phase_count; p++) {
    work[p].compute_seconds = times[p].compute_seconds;
    memcpy(work[p].bytes, times[p].bytes, sizeof times[p].bytes);
  }
  g_auto(DataflowBoard) board;
  g_autofree Simulation *phases = g_new(Simulation, design->phase_count);
  if (!dataflow_board_init(&board, design, work, error) || !simulate_topology(board.topology, options, phases, error))
    return false;
  for (int p = 0; p < design->phase_count; p++) estimates[p].simulated_seconds = phases[p].makespan_cycles;
  return true;
}

// Phases that run at the same time count with the longest of each of their times.
static void add_group(const Estimate *phases, int count, Estimate *total) {
  Estimate most = *phases;
  for (const Estimate *phase = phases + 1; phase < phases + count; phase++) {
    most.compute_seconds = fmax(most.compute_seconds, phase->compute_seconds);
    most.pcie_seconds = fmax(most.pcie_seconds, phase->pcie_seconds);
    most.lmem_seconds = fmax(most.lmem_seconds, phase->lmem_seconds);
    most.simulated_seconds = fmax(most.simulated_seconds, phase->simulated_seconds);
  }
  total->compute_seconds += most.compute_seconds;
  total->pcie_seconds += most.pcie_seconds;
  total->lmem_seconds += most.lmem_seconds;
  total->io_seconds += fmax(most.pcie_seconds, most.lmem_seconds);
  total->engine_seconds += fmax(most.compute_seconds, fmax(most.pcie_seconds, most.lmem_seconds));
  total->simulated_seconds += most.simulated_seconds;
}

bool estimate_design(const Design *design, const ResultOptions *options, Estimate *estimates, GError **error) {
  const int count = design->phase_count;
  g_autofree PhaseTimes *times = g_new0(PhaseTimes, count);
  for (int p = 0; p < count; p++) {
    if (!design->phases[p].concurrent &&
        !model_phases(design, &design->phases[p], design_phases_together(design, p), &times[p], error))
      return false;
    const PhaseTimes *own = &times[p];
    const double io_seconds = fmax(own->pcie_seconds, own->lmem_seconds);
    estimates[p] = (Estimate){own->pipes,
                              own->compute_seconds,
                              own->pcie_seconds,
                              own->lmem_seconds,
                              io_seconds,
                              .engine_seconds = fmax(own->compute_seconds, io_seconds),
                              .simulated_seconds = NAN};
  }
  if (!options->analytic && !simulate_design(design, times, &options->machine, estimates, error)) return false;
  estimates[count] = (Estimate){.pipes = count == 1 ? estimates->pipes : 0, .is_total = true};
  for (int p = 0; p < count; p += design_phases_together(design, p))
    add_group(&estimates[p], design_phases_together(design, p), &estimates[count]);
  return true;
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
