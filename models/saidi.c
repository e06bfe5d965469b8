// Saïdi's model. It assumes whole tiles, a channel each way, and a bus that all p cores share at all times.
#include "models/breakdown.h"
#include "models/mixed_traffic.h"
#include "models/share_totals.h"
#include "schedule/cost.h"

typedef struct {
  Channels channels;
  double busy[MOST_CHANNELS], compute;
} Sums;

// Its p is the number of transfers that share the link under full contention.
static void add_transfers(Sums *sums, const Step *step, Direction direction, double times) {
  const Plan *plan = sums->channels.plan;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) {
    if (plan->arrays[a].direction != direction || step->moved[a].bytes == 0) continue;
    const Home link = plan->scenario->kernel.arrays[a].home;
    const int c = sums->channels.of_array[a];
    const double sharers =
        sums->channels.plain ? (double)plan->workers : mixed_traffic_full(&sums->channels, c, false).contenders;
    const Cost cost = demand_cost(plan, a, step->moved[a]);
    double busy = cost.setup + cost.bytes * contention_per_byte(plan, link, direction, sharers);
    if (plan->arrays[a].multicast_loops != 0) busy += cost_of_multicast(&plan->scenario->platform, step->moved[a]);
    sums->busy[c] += times * busy;
  }
}

static double compute_of(const Plan *plan, const Step *step) {
  const double overhead = plan->compute_by_shape != NULL ? 0 : plan->scenario->platform.core.overhead;
  return step->compute_cycles - overhead + step->sharing_cycles;
}

// A shared halo is fetched in the first step only, so the second step then represents the rest.
static void add_whole_tile(Sums *sums, const Share *share) {
  const Plan *plan = sums->channels.plan;
  Step step;
  plan_step(plan, share, plan->shared_bytes > 0 && share->steps > 1 ? 1 : 0, &step);
  add_transfers(sums, &step, DIRECTION_GET, 1);
  sums->compute = compute_of(plan, &step);
  if (!step.ends_tile) plan_step(plan, share, plan->steps_per_tile - 1, &step);
  add_transfers(sums, &step, DIRECTION_PUT, 1);
  sums->compute += step.summing_cycles / (double)plan->steps_per_tile;
}

static void add_steps(const Step *step, int64_t count, void *context) {
  Sums *sums = context;
  add_transfers(sums, step, DIRECTION_GET, (double)count);
  add_transfers(sums, step, DIRECTION_PUT, (double)count);
  sums->compute += (double)count * (compute_of(sums->channels.plan, step) + step->summing_cycles);
}

static void add_mean_tile(Sums *sums, const Share *share) {
  const double steps = (double)share_tally(sums->channels.plan, share, add_steps, sums);
  for (int c = 0; c < sums->channels.count; c++)
    if (channels_direction(&sums->channels, c) == DIRECTION_GET)
      sums->busy[c] /= steps;
    else
      sums->busy[c] *= (double)share->steps / (double)share->tiles / steps;
  sums->compute /= steps;
}

// Under affine bounds no one tile represents the others. Nor does the first if it has padding, or no sums to get back.
static bool first_tile_is_typical(const Plan *plan) {
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++)
    if (level->head > 0) return false;
  return !plan->uneven && !plan->spills;
}

static double busiest(const Sums *sums, Direction direction) {
  double cycles = 0;
  for (int c = 0; c < sums->channels.count; c++)
    if (channels_direction(&sums->channels, c) == direction) cycles = larger(cycles, sums->busy[c]);
  return cycles;
}

SaidiParts model_saidi_parts(const Plan *plan) {
  const Share share = plan_share(plan, share_busiest(plan));
  Sums sums; // mostly room for channels that the worker does not have
  channels_find(plan, &sums.channels);
  for (int c = 0; c < sums.channels.count; c++) sums.busy[c] = 0;
  sums.compute = 0;
  (first_tile_is_typical(plan) ? add_whole_tile : add_mean_tile)(&sums, &share);
  SaidiParts parts = {.get = busiest(&sums, DIRECTION_GET),
                      .put = busiest(&sums, DIRECTION_PUT),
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

bool model_saidi_applies(const Plan *plan) {
  const Scenario *scenario = plan->scenario;
  const Kernel *kernel = &scenario->kernel;
  for (int level = 0; level < plan->level_count; level++)
    if (plan->levels[level].ragged) return false;
  for (int loop = 0; loop < kernel->loop_count; loop++)
    if (plan->reduces[loop]) return false;
  return kernel->loop_count <= 2 && kernel->producer_count == 0 && plan->uniform && first_tile_is_typical(plan) &&
         !plan->waits && !plan->multicasts &&
         cost_of_staging(&scenario->platform, (Transfer){.bytes = 1, .lines = 1}) == 0;
}
