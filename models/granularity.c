#include "models/granularity.h"

#include "schedule/cost.h"

#include <math.h>

// One direction's T for a tile of s1 × s2: per_iteration·s1·s2 + per_row·s1 + per_column·s2 + fixed. The last three
// are the c2, c1 and c3 of docs/models.md.
typedef struct {
  double per_iteration, per_row, per_column, fixed;
} TransferTime;

// The halo along `loop` of an index that follows that loop alone, one element an iteration; -1 for any other index.
static double halo_of(const Index *index, int loop, int loop_count) {
  for (int other = 0; other < loop_count; other++) {
    const int64_t expected = other == loop;
    if (index->low.per_loop[other] != expected || index->high.per_loop[other] != expected) return -1;
  }
  return (double)(index->high.constant - index->low.constant);
}

static bool add_array(const Scenario *scenario, const Array *array, TransferTime *time) {
  const int loops = scenario->kernel.loop_count;
  if (array->dimensions != loops) return false;
  const double rows_halo = halo_of(&array->index[0], 0, loops);
  const double columns_halo = loops == 2 ? halo_of(&array->index[1], 1, loops) : 0;
  if (rows_halo < 0 || columns_halo < 0) return false;

  const Platform *platform = &scenario->platform;
  const DmaCosts *dma = &platform->dma.costs[array->direction];
  const double per_element =
      (double)array->element * cost_per_bus_byte(platform, array->direction, (double)scenario->schedule.cores, false);
  time->per_iteration += per_element;
  if (loops == 1) {
    time->fixed += dma->setup + (isnan(dma->per_line) ? 0 : dma->per_line) + per_element * rows_halo;
    return true;
  }
  time->per_row += dma->per_line + per_element * columns_halo;
  time->per_column += per_element * rows_halo;
  time->fixed += dma->setup + (dma->per_line + per_element * columns_halo) * rows_halo;
  return true;
}

static void solve_two_dimensions(const TransferTime *time, Granularity *found) {
  const double c1 = time->per_column, c2 = time->per_row, c3 = time->fixed, psi = found->psi;
  if (c1 == 0 || c2 == 0) {
    // Only one extent has a cost of its own, so that one is as small as can be.
    const int flat = c1 == 0 ? 0 : 1;
    found->tile[flat] = found->minimiser[flat] = 1;
    found->tile[1 - flat] = found->minimiser[1 - flat] = (c1 + c2 + c3) / psi;
    return;
  }
  const double d = sqrt(psi * c3 / (c1 * c2)), e = sqrt(1 + d * d);
  // The approximation divides by zero if a transfer has no fixed cost.
  found->tile[0] = c1 / psi * (d > 0 ? 1 + d + 1 / d : 1 + e);
  found->tile[1] = c2 / psi * (d > 0 ? 1 + d : 1 + e);
  found->minimiser[0] = c1 / psi * (1 + e);
  found->minimiser[1] = c2 / psi * (1 + e);
}

static bool is_slower(const TransferTime *a, const TransferTime *b) {
  if (a->per_iteration != b->per_iteration) return a->per_iteration > b->per_iteration;
  return a->fixed > b->fixed;
}

Granularity model_granularity(const Scenario *scenario) {
  const Kernel *kernel = &scenario->kernel;
  Granularity found = {.status = GRANULARITY_NOT_COVERED, .psi = NAN};
  if (kernel->loop_count > 2) return found;
  TransferTime times[DIRECTIONS] = {0};
  for (int a = 0; a < kernel->array_count; a++)
    if (!add_array(scenario, &kernel->arrays[a], &times[kernel->arrays[a].direction])) return found;
  const TransferTime *gets = &times[DIRECTION_GET], *puts = &times[DIRECTION_PUT];
  const TransferTime *time = is_slower(puts, gets) ? puts : gets;
  const double psi = kernel->compute - time->per_iteration;
  if (isnan(psi + time->fixed + time->per_row)) return found;

  found.psi = psi;
  found.status = psi > 0 ? GRANULARITY_FOUND : GRANULARITY_TRANSFER_BOUND;
  if (found.status != GRANULARITY_FOUND) return found;
  if (kernel->loop_count == 2)
    solve_two_dimensions(time, &found);
  else
    found.tile[0] = found.minimiser[0] = time->fixed / psi;
  return found;
}

int64_t granularity_round(const Scenario *scenario, int loop, double size) {
  const int64_t trips = scenario->kernel.loops[loop].trips;
  return size >= (double)trips ? trips : (int64_t)fmax(1, ceil(size));
}
