// Saïdi's model. It assumes whole tiles, a channel each way, and a bus that all p cores share at all times.
#include "models/breakdown.h"
#include "models/demand.h"
#include "models/share_totals.h"

typedef struct {
  const Plan *plan;
  double transfer[DIRECTIONS], compute;
} Sums;

static void add_transfers(Sums *sums, const Step *step, Direction direction, double times) {
  const Scenario *scenario = sums->plan->scenario;
  const double per_byte = cost_per_bus_byte(&scenario->platform, direction, (double)sums->plan->workers, false);
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    if (scenario->kernel.arrays[a].direction != direction || step->moved[a].bytes == 0) continue;
    const Cost cost = cost_of_transfer(&scenario->platform, direction, step->moved[a]);
    sums->transfer[direction] += times * (cost.setup + cost.bytes * per_byte);
  }
}

static double compute_of(const Plan *plan, const Step *step) {
  const double overhead = plan->compute_by_shape != NULL ? 0 : plan->scenario->platform.core.overhead;
  return step->compute_cycles - overhead + step->sharing_cycles;
}

// A shared halo is fetched in the first step only, so the second step then represents the rest.
static void add_whole_tile(Sums *sums, const Share *share) {
  const Plan *plan = sums->plan;
  Step step;
  plan_step(plan, share, plan->shared_bytes > 0 && share->steps > 1 ? 1 : 0, &step);
  add_transfers(sums, &step, DIRECTION_GET, 1);
  sums->compute = compute_of(plan, &step);
  if (!step.ends_tile) plan_step(plan, share, plan->steps_per_tile - 1, &step);
  add_transfers(sums, &step, DIRECTION_PUT, 1);
}

static void add_steps(const Step *step, int64_t count, void *context) {
  Sums *sums = context;
  add_transfers(sums, step, DIRECTION_GET, (double)count);
  add_transfers(sums, step, DIRECTION_PUT, (double)count);
  sums->compute += (double)count * compute_of(sums->plan, step);
}

// Under affine bounds no one tile represents the others, so the mean is used.
static void add_mean_tile(Sums *sums, const Share *share) {
  const double steps = (double)share_tally(sums->plan, share, add_steps, sums);
  sums->transfer[DIRECTION_GET] /= steps;
  sums->transfer[DIRECTION_PUT] *= (double)share->steps / (double)share->tiles / steps;
  sums->compute /= steps;
}

SaidiParts model_saidi_parts(const Plan *plan) {
  const Share share = plan_share(plan, share_busiest(plan));
  Sums sums = {.plan = plan};
  (plan->uneven ? add_mean_tile : add_whole_tile)(&sums, &share);
  SaidiParts parts = {.get = sums.transfer[DIRECTION_GET],
                      .put = sums.transfer[DIRECTION_PUT],
                      .compute = sums.compute,
                      .steps = share.steps,
                      .tiles = share.tiles,
                      .overlapped = plan->depth > 1};
  // With a reduction, only one step in each tile has a put.
  const double steps = (double)share.steps, tiles = (double)share.tiles;
  if (parts.overlapped)
    parts.cycles = parts.get + parts.put + parts.compute +
                   larger((steps - 1) * larger(parts.get, parts.compute), (tiles - 1) * parts.put);
  else
    parts.cycles = steps * (parts.get + parts.compute) + tiles * parts.put;
  return parts;
}

double model_saidi(const Plan *plan) { return model_saidi_parts(plan).cycles; }
