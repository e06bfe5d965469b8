#include "models/lockstep.h"

#include "schedule/repetition.h"

#include <math.h>
#include <stdlib.h>

// The first step at which two workers' steps differ, and by how many cycles that shifts their phases.
typedef struct {
  double step, shift;
} Divergence;

static const Divergence NEVER = {INFINITY, 0};

// Two workers diverge when only one of them reaches the level's ragged tile, or starts a new row and reloads an array.
// The shift is in steps here. That of a reload is small, and is left out.
static Divergence divergence_at_level(const Plan *plan, int level, const WorkClass *ours, const WorkClass *other) {
  const Level *cut = &plan->levels[level];
  const int64_t cycle = cut->span * cut->count, edge = cut->ragged ? cycle - cut->span : cycle;
  const int64_t here = ours->first_position % cycle, there = other->first_position % cycle;
  const int64_t ahead = MAX(here, there), behind = MIN(here, there);
  if (ahead == behind) return NEVER;
  const double step = (double)(behind >= edge ? cycle - ahead : MAX(0, edge - ahead));
  const int64_t tile = plan->scenario->schedule.tile[cut->loop];
  const int64_t missing = tile * (cut->count - 1) - plan->scenario->kernel.loops[cut->loop].trips + tile;
  return (Divergence){step, cut->ragged ? (double)missing / (double)tile * (double)MIN(cut->span, ahead - behind) : 0};
}

// Cores of a grid diverge when only one of them has a tile of some loop, or a shorter one.
static Divergence divergence_of_parts(const Plan *plan, const CriticalWorker *critical, const WorkClass *ours,
                                      const WorkClass *other) {
  const Share share = plan_share(plan, ours->last_worker);
  const Part *part = &plan->parts[other->last_worker];
  if (ours->first_work != other->first_work)
    return (Divergence){0, fabs(ours->first_work - other->first_work) * critical->cycles_per_work};
  for (int level = share.level_count - 1; level >= 0; level--) {
    const Level *cut = &share.levels[level];
    const int64_t tile = plan->scenario->schedule.tile[cut->loop];
    const int64_t here = share.part->trips[cut->loop], there = part->trips[cut->loop];
    const bool whole_tiles = (here - there) % tile == 0;
    if (here == there || (whole_tiles && !repetition_notices(plan, &share, level))) continue;
    const int64_t common = MIN(here, there) / tile;
    const double missing = (double)(llabs(here - there) % tile) / (double)tile;
    return (Divergence){(double)(common * cut->span), missing * (double)cut->span * critical->cycles_per_work};
  }
  return NEVER;
}

static double stagger_of(const WorkClass *ours, const WorkClass *other, bool aligned) {
  const double held = aligned ? 0 : ours->last_held - (other->first_held + other->last_held) / 2;
  return fabs(ours->last_start - (other->first_start + other->last_start) / 2 - held);
}

static Divergence find_divergence(const Plan *plan, const CriticalWorker *critical, const WorkClass *other,
                                  double stagger) {
  const WorkClass *ours = &critical->classes.at[critical->index];
  if (stagger > ROUNDING * ours->last_start) return (Divergence){0, stagger};
  if (other->compute_factor != ours->compute_factor) return (Divergence){0, INFINITY};
  if (schedule_has_grid(&plan->scenario->schedule)) return divergence_of_parts(plan, critical, ours, other);
  // Under affine bounds, workers diverge at a boundary tile, which may come at any step.
  if (plan->uneven) {
    const double missing = fabs(ours->work / ours->steps - other->work / other->steps) * other->steps;
    return missing < 1e-9 * ours->work ? NEVER : (Divergence){0, missing * critical->cycles_per_work};
  }
  Divergence first = NEVER;
  for (int level = 0; level < plan->output_levels && other != ours; level++) {
    if ((critical->classes.irregular >> level & 1U) == 0) continue;
    const Divergence found = divergence_at_level(plan, level, ours, other);
    if (found.step < first.step) first = (Divergence){found.step, found.shift * critical->cycles_per_work};
  }
  return first;
}

Lockstep lockstep_find(const MeanWorker *mean, const SteadyState *together, const CriticalWorker *critical,
                       bool aligned) {
  const Plan *plan = mean->pipeline.plan;
  const Variation *variation = &plan->scenario->platform.variation;
  const WorkClass *ours = &critical->classes.at[critical->index];
  const double transfer = larger(together->times.data[DIRECTION_GET], together->times.data[DIRECTION_PUT]);
  const double jitter = transfer * larger(variation->transfer, variation->compute);
  const double near_shift = mean->fitted->near_shift * transfer, others = (double)plan->workers - 1;
  double diverged = 0, near = 0, steps = 0;
  for (const WorkClass *other = critical->classes.at; other < critical->classes.at + critical->classes.count; other++) {
    const double count = other->workers - (other == ours);
    const Divergence divergence =
        jitter > 0 ? (Divergence){0, jitter} : find_divergence(plan, critical, other, stagger_of(ours, other, aligned));
    if (divergence.step >= smaller(other->steps, ours->steps)) continue;
    diverged += count;
    steps += count * divergence.step;
    if (divergence.shift < near_shift) near += count * (1 - divergence.shift / near_shift);
  }
  if (diverged == 0) return (Lockstep){.lasting = 1, .diverge_at = INFINITY};
  // Sharing the bus among q transfers multiplies a lead by q − 1, so between two workers a shift does not grow.
  const bool drifts = others > 1 || jitter > 0;
  return (Lockstep){.lasting = 1 - diverged / others,
                    .near = near / others,
                    .diverge_at = steps / diverged,
                    .drift_steps = drifts ? mean->fitted->drift_steps : INFINITY};
}

// The weight is 1 until the workers diverge, and near / (1 + t / drift_steps) at t steps after that.
double lockstep_weight(const Lockstep *lockstep, double first, double end) {
  if (lockstep->diverge_at >= end) return 1;
  const double from = larger(first, lockstep->diverge_at), steps = end - from, scale = lockstep->drift_steps;
  const double near_steps = isinf(scale) ? steps : scale * log1p(steps / (scale + from - lockstep->diverge_at));
  return (from - first + lockstep->near * near_steps) / (end - first);
}
