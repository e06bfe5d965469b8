#include "result/estimate.h"

#include "models/dataflow.h"

// Enough that the kernel never waits for a buffer while its streams keep up.
enum { CHUNK_BUFFERS = 4 };
// The machine counts whole bytes, so its byte stands for this part of the longest time in a phase's chunk.
static const double BYTES_IN_A_CHUNK = 1e9;

// A phase is one core with a loop over the chunks and an array for each path. A cycle stands for a second.
static void lower_phase(const Design *design, const PhaseTimes *times, double longest, Scenario *scenario) {
  const double chunks = (double)design->chunks, per_byte = longest / chunks / BYTES_IN_A_CHUNK;
  Platform *platform = &scenario->platform;
  platform->clusters = platform->cores = 1;
  platform->scratchpad.size = INT64_MAX;
  platform->dma.channels = 2;
  platform->board_per_byte = per_byte;
  for (int direction = 0; direction < DIRECTIONS; direction++)
    platform->bus.costs[direction].per_byte = (Curve){1, {{1, per_byte}}};
  Kernel *kernel = &scenario->kernel;
  kernel->loops[kernel->loop_count++] = (Loop){.name = "chunk", .trips = design->chunks};
  kernel->compute = times->compute_seconds / chunks;
  for (int path = 0; path < STREAM_PATHS; path++) {
    const int64_t bytes = llround(times->path_seconds[path] / longest * BYTES_IN_A_CHUNK);
    if (bytes == 0) continue;
    const Direction direction = path == PATH_PCIE_IN || path == PATH_LMEM_READ ? DIRECTION_GET : DIRECTION_PUT;
    kernel->arrays[kernel->array_count] = array_over_loops("stream", direction, bytes, 1);
    kernel->arrays[kernel->array_count++].on_board = path >= PATH_LMEM_READ;
  }
  scenario->schedule = (Schedule){.cores = 1, .tile = {1}, .buffers = CHUNK_BUFFERS};
}

static bool simulate_phase(const Design *design, const PhaseTimes *times, const MachineOptions *options,
                           Estimate *estimate, GError **error) {
  estimate->simulated_seconds = 0;
  if (estimate->engine_seconds == 0) return true;
  g_autofree Scenario *scenario = g_new0(Scenario, 1);
  lower_phase(design, times, estimate->engine_seconds, scenario);
  g_auto(Plan) plan;
  Simulation simulation;
  if (!plan_init(&plan, scenario, error) || !machine_run(&plan, options, &simulation, error)) return false;
  estimate->simulated_seconds = simulation.makespan_cycles;
  return true;
}

bool estimate_design(const Design *design, const ResultOptions *options, Estimate *estimates, GError **error) {
  Estimate total = {.is_total = true};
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
    if (!options->analytic && !simulate_phase(design, &times, &options->machine, phase, error)) return false;
    total.pipes = design->phase_count == 1 ? phase->pipes : 0;
    total.compute_seconds += phase->compute_seconds;
    total.pcie_seconds += phase->pcie_seconds;
    total.lmem_seconds += phase->lmem_seconds;
    total.io_seconds += phase->io_seconds;
    total.engine_seconds += phase->engine_seconds;
    total.simulated_seconds += phase->simulated_seconds;
  }
  estimates[design->phase_count] = total;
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
