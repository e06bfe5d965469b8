#include "models/dataflow.h"

#include <inttypes.h>
#include <math.h>

// Logic and memory grow with the width of the numbers, and multipliers with its square.
static double pipe_cost(const Phase *phase, Resource resource) {
  const double width = phase->bits / phase->full_bits;
  return phase->pipe[resource] * width * (resource == RESOURCE_DSPS ? width : 1) *
         (phase->compression > 1 ? 1 + phase->codec : 1);
}

static const double MOST_PIPES = 1e15, ROUNDING = 1 + 1e-12;

// The phases that share the chip.
typedef struct {
  const Design *design;
  const Phase *phases;
  int count;
  PhaseTimes *times;
} PhaseGroup;

static double needed(const PhaseGroup *group, Resource resource) {
  double sum = 0;
  for (int p = 0; p < group->count; p++)
    sum += group->phases[p].overhead[resource] + (double)group->times[p].pipes * pipe_cost(&group->phases[p], resource);
  return sum;
}

// The first resource of which there is too little, or RESOURCES.
static int find_shortage(const PhaseGroup *group) {
  int resource = 0;
  while (resource < RESOURCES && needed(group, resource) <= group->design->resources[resource] * ROUNDING) resource++;
  return resource;
}

static bool chooses_pipes(const Phase *phase) {
  bool has_cost = false;
  for (int resource = 0; resource < RESOURCES; resource++) has_cost |= phase->pipe[resource] > 0;
  return phase->pipes == 0 && has_cost;
}

static double seconds_on_one_pipe(const Phase *phase) { return phase->ticks / (phase->clock * phase->utilisation); }

// Gives each phase the fewest pipes with which it computes within that time.
static void meet_deadline(const PhaseGroup *group, double seconds) {
  for (int p = 0; p < group->count; p++) {
    const Phase *phase = &group->phases[p];
    group->times[p].pipes = chooses_pipes(phase)
                                ? (int64_t)fmin(fmax(ceil(seconds_on_one_pipe(phase) / seconds), 1), MOST_PIPES)
                                : MAX(phase->pipes, 1);
  }
}

static void take_what_is_left(const PhaseGroup *group, int p) {
  const Phase *phase = &group->phases[p];
  double most = MOST_PIPES;
  group->times[p].pipes = 0;
  for (int resource = 0; resource < RESOURCES; resource++)
    if (phase->pipe[resource] > 0)
      most = fmin(most, floor((group->design->resources[resource] * ROUNDING - needed(group, resource)) /
                              pipe_cost(phase, resource)));
  group->times[p].pipes = most < MOST_PIPES ? MAX((int64_t)most, 1) : 1;
}

// The slowest phase is made as fast as the chip allows, and then each takes what is left in turn.
static bool count_pipes(const PhaseGroup *group, GError **error) {
  enum { BISECTIONS = 128 };
  meet_deadline(group, INFINITY);
  const int lacking = find_shortage(group);
  const int64_t pipes = group->times->pipes;
  if (lacking < RESOURCES)
    return error_set(error, ERROR_INFEASIBLE, "phases.%s: %" PRId64 " %s %.12g %s%s, but the chip has %.12g",
                     group->phases->name, pipes, pipes == 1 ? "pipe needs" : "pipes need", needed(group, lacking),
                     RESOURCE_NAMES[lacking],
                     group->count > 1 ? " together with the phases that run at the same time" : "",
                     group->design->resources[lacking]);
  double missed = 0, met = 0;
  for (int p = 0; p < group->count; p++) met = fmax(met, seconds_on_one_pipe(&group->phases[p]));
  for (int bisection = 0; bisection < BISECTIONS && group->count > 1; bisection++) {
    const double middle = (missed + met) / 2;
    meet_deadline(group, middle);
    *(find_shortage(group) < RESOURCES ? &missed : &met) = middle;
  }
  meet_deadline(group, met);
  for (int p = 0; p < group->count; p++)
    if (chooses_pipes(&group->phases[p])) take_what_is_left(group, p);
  return true;
}

// Phases share a link evenly, so by the time that one has moved its bytes, each other has moved as many, or all its
// own.
static double link_seconds(const PhaseGroup *group, int p, StreamPath first, StreamPath last, double rate) {
  const PhaseTimes *times = group->times;
  const double own = times[p].bytes[first] + (last != first ? times[p].bytes[last] : 0);
  double bytes = 0;
  for (int q = 0; q < group->count; q++)
    bytes += fmin(own, times[q].bytes[first] + (last != first ? times[q].bytes[last] : 0));
  return bytes == 0 ? 0 : bytes / rate;
}

bool model_phases(const Design *design, const Phase *phases, int count, PhaseTimes *times, GError **error) {
  const PhaseGroup group = {design, phases, count, times};
  if (!count_pipes(&group, error)) return false;
  for (int p = 0; p < count; p++)
    for (int path = 0; path < STREAM_PATHS; path++)
      times[p].bytes[path] = phases[p].bytes[path] * phases[p].bits / phases[p].full_bits / phases[p].compression;
  for (int p = 0; p < count; p++) {
    times[p].compute_seconds = seconds_on_one_pipe(&phases[p]) / (double)times[p].pipes;
    times[p].pcie_seconds = fmax(link_seconds(&group, p, PATH_PCIE_IN, PATH_PCIE_IN, design->pcie_rate),
                                 link_seconds(&group, p, PATH_PCIE_OUT, PATH_PCIE_OUT, design->pcie_rate));
    times[p].lmem_seconds = link_seconds(&group, p, PATH_LMEM_READ, PATH_LMEM_WRITE, design->lmem_rate);
  }
  return true;
}
