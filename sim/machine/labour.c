#include "machine/labour.h"

#include <math.h>

typedef struct {
  const Core *core;
  Labour sum;
} Pricing;

void labour_add(Labour *sum, const Labour *more, double times) {
  sum->cycles += times * more->cycles;
  for (int part = 0; part < LABOUR_PARTS; part++) sum->parts[part] += times * more->parts[part];
}

static double slowest_stage(const Plan *plan, const double *parts) {
  const Dma *dma = &plan->scenario->platform.dma;
  const double gets = parts[LABOUR_GET_SETUP] + parts[LABOUR_GET_DATA];
  const double puts = parts[LABOUR_PUT_SETUP] + parts[LABOUR_PUT_DATA];
  if (plan->depth == 1) return parts[LABOUR_CORE] + gets + puts;
  return fmax(parts[LABOUR_CORE], dma->channels == 1 || dma->shared_channels > 0 ? gets + puts : fmax(gets, puts));
}

static void price_steps(const Step *step, int64_t count, void *context) {
  Pricing *pricing = context;
  const Plan *plan = pricing->core->machine->plan;
  const Platform *platform = &plan->scenario->platform;
  const double workers = (double)plan->workers;
  Labour one = {.parts[LABOUR_CORE] = step->compute_cycles + step->sharing_cycles};
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) {
    if (step->moved[a].bytes == 0) continue;
    const Direction direction = plan->scenario->kernel.arrays[a].direction;
    const Cost cost = cost_of_transfer(platform, direction, step->moved[a]);
    const double on_bus = cost.bus_bytes * cost_per_bus_byte(platform, direction, workers, false);
    one.parts[LABOUR_CORE] += cost.issue;
    one.parts[LABOUR_GET_SETUP + direction] += cost.setup + cost.latency / (double)plan->arrays[a].depth;
    one.parts[LABOUR_GET_DATA + direction] +=
        fmax(fmax(on_bus, cost.bus_least * workers), fmax(cost.channel, cost_of_staging(platform, step->moved[a])));
  }
  one.cycles = slowest_stage(plan, one.parts);
  labour_add(&pricing->sum, &one, (double)count / (double)pricing->core->share.stride);
}

// Tiles dealt round-robin give every core a fair sample of the stretch that they span.
Labour labour_of(const Core *core, int64_t first, int64_t end) {
  const Plan *plan = core->machine->plan;
  const Share *share = &core->share;
  Pricing pricing = {.core = core};
  if (first < end)
    plan_tally(plan, share->first + first * share->stride, MIN(share->first + end * share->stride, plan->steps),
               share->team, price_steps, &pricing);
  return pricing.sum;
}

int64_t labour_steps_within(const Core *core, int64_t limit, double cycles, Labour *covered) {
  *covered = (Labour){0};
  int64_t within = 0;
  while (within < limit) {
    const int64_t middle = limit - (limit - within) / 2;
    const Labour more = labour_of(core, core->index + within, core->index + middle);
    if (covered->cycles + more.cycles > cycles) {
      limit = middle - 1;
      continue;
    }
    labour_add(covered, &more, 1);
    within = middle;
  }
  return within;
}

double labour_mismatch(const Labour *a, const Labour *b) {
  double largest = 0;
  for (int part = 0; part < LABOUR_PARTS; part++)
    largest = fmax(largest, fabs(a->parts[part] / a->cycles - b->parts[part] / b->cycles));
  return largest;
}
