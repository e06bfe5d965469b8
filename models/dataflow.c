#include "models/dataflow.h"

#include <inttypes.h>
#include <math.h>

// Logic and memory grow with the width of the numbers, and multipliers with its square.
static double pipe_cost(const Phase *phase, Resource resource) {
  const double width = phase->bits / phase->full_bits;
  return phase->pipe[resource] * width * (resource == RESOURCE_DSPS ? width : 1) *
         (phase->compression > 1 ? 1 + phase->codec : 1);
}

static bool count_pipes(const Design *design, const Phase *phase, int64_t *pipes, GError **error) {
  static const double MOST_PIPES = 1e15, ROUNDING = 1 + 1e-12;
  double most = MOST_PIPES;
  const int64_t wanted = MAX(phase->pipes, 1);
  for (int resource = 0; resource < RESOURCES; resource++) {
    const double cost = pipe_cost(phase, resource), available = design->resources[resource] * ROUNDING;
    const double needed = phase->overhead[resource] + (double)wanted * cost;
    if (needed > available)
      return error_set(error, ERROR_INFEASIBLE, "phases.%s: %" PRId64 " %s %.12g %s, but the chip has %.12g",
                       phase->name, wanted, wanted == 1 ? "pipe needs" : "pipes need", needed, RESOURCE_NAMES[resource],
                       design->resources[resource]);
    if (cost > 0) most = fmin(most, floor((available - phase->overhead[resource]) / cost));
  }
  *pipes = phase->pipes > 0 || most == MOST_PIPES ? wanted : (int64_t)most;
  return true;
}

bool model_phase(const Design *design, const Phase *phase, PhaseTimes *times, GError **error) {
  if (!count_pipes(design, phase, &times->pipes, error)) return false;
  times->compute_seconds = phase->ticks / ((double)times->pipes * phase->clock * phase->utilisation);
  double seconds[STREAM_PATHS];
  for (int path = 0; path < STREAM_PATHS; path++) {
    const double bytes = times->bytes[path] = phase->bytes[path] * phase->bits / phase->full_bits / phase->compression;
    seconds[path] = bytes == 0 ? 0 : bytes / (path <= PATH_PCIE_OUT ? design->pcie_rate : design->lmem_rate);
  }
  times->pcie_seconds = fmax(seconds[PATH_PCIE_IN], seconds[PATH_PCIE_OUT]);
  times->lmem_seconds = seconds[PATH_LMEM_READ] + seconds[PATH_LMEM_WRITE];
  return true;
}
