// Generates a step from its position.
#include "schedule/step.h"

#include "base/count.h"
#include "schedule/domain.h"
#include "schedule/routed.h"

#include <stddef.h>
#include <string.h>

// The iterations of a step, or of an output tile.
typedef struct {
  Tile tile;
  const Clip *clip; // NULL: all of the tile
} Work;

// Everything that determines a step.
typedef struct {
  Digits digits;
  Work work, before, output;
  bool follows; // some step comes before it, which is then `before`
  bool begins_tile, ends_tile;
} StepContext;

void digits_of(const Plan *plan, int64_t cell, Digits *digits) {
  for (int level = 0; level < plan->level_count; level++) {
    digits->at[level] = cell / plan->levels[level].span;
    cell %= plan->levels[level].span;
  }
}

static void place_level(const Plan *plan, int level, int64_t digit, Tile *tile) {
  const int loop = plan->levels[level].loop;
  const int64_t size = plan->scenario->schedule.tile[loop];
  tile->first[loop] = digit * size;
  tile->size[loop] = MIN(size, plan->scenario->kernel.loops[loop].trips - tile->first[loop]);
}

// Loops beyond the first `levels` levels stay whole.
static void place_work(const Plan *plan, const Digits *digits, int levels, const Clip *clip, Work *work) {
  const Kernel *kernel = &plan->scenario->kernel;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    work->tile.first[loop] = 0;
    work->tile.size[loop] = kernel->loops[loop].trips;
  }
  for (int level = 0; level < levels; level++) place_level(plan, level, digits->at[level], &work->tile);
  work->clip = clip;
}

// Fills in the rest from the digits.
static void locate_on_grid(const Plan *plan, StepContext *at) {
  Digits before;
  at->follows = false;
  at->begins_tile = at->ends_tile = true;
  for (int level = plan->level_count - 1; level >= 0; level--) {
    const int64_t digit = at->digits.at[level], count = plan->levels[level].count;
    before.at[level] = at->follows ? digit : (digit > 0 ? digit : count) - 1;
    at->follows = at->follows || digit > 0;
    if (level < plan->output_levels) continue;
    at->begins_tile = !at->follows;
    at->ends_tile = at->ends_tile && digit == count - 1;
  }
  place_work(plan, &at->digits, plan->level_count, NULL, &at->work);
  place_work(plan, &before, plan->level_count, NULL, &at->before);
  place_work(plan, &at->digits, plan->output_levels, NULL, &at->output);
}

static void locate_in_domain(const Plan *plan, int64_t position, StepContext *at) {
  const Site before = domain_site(plan->domain, MAX(position - 1, 0)), site = domain_site(plan->domain, position);
  at->digits = (Digits){0};
  digits_of(plan, before.cell, &at->digits);
  place_work(plan, &at->digits, plan->level_count, before.clip, &at->before);
  digits_of(plan, site.cell, &at->digits);
  place_work(plan, &at->digits, plan->level_count, site.clip, &at->work);
  place_work(plan, &at->digits, plan->output_levels, site.output, &at->output);
  at->follows = position > 0;
  at->begins_tile = site.begins_tile;
  at->ends_tile = site.ends_tile;
}

static void locate(const Plan *plan, int64_t position, StepContext *at) {
  if (plan->domain != NULL) {
    locate_in_domain(plan, position, at);
    return;
  }
  digits_of(plan, position, &at->digits);
  locate_on_grid(plan, at);
}

void plan_tile(const Plan *plan, int64_t position, Tile *tile) {
  StepContext at;
  locate(plan, position, &at);
  *tile = at.work.tile;
}

void plan_box(const Plan *plan, int64_t position, int a, Box *box) {
  StepContext at;
  locate(plan, position, &at);
  box_of_clipped(&plan->scenario->kernel, a, &at.work.tile, at.work.clip, box);
}

static unsigned shape_of(const Plan *plan, const Digits *digits) {
  unsigned shape = 0;
  for (int level = 0; level < plan->level_count; level++)
    if (plan->levels[level].ragged && digits->at[level] == plan->levels[level].count - 1) shape |= 1U << level;
  return shape;
}

static double compute_cycles(const Plan *plan, const Digits *digits, int64_t iterations, int64_t team) {
  if (plan->compute_by_shape != NULL) return plan->compute_by_shape[shape_of(plan, digits)];
  const Platform *platform = &plan->scenario->platform;
  const double per_iteration = plan->scenario->kernel.compute;
  if (team == 1) return platform->core.overhead + per_iteration * (double)iterations;
  return platform->core.overhead + curve_at(&platform->cluster.barrier, (double)team) +
         per_iteration * (double)count_divide_up(iterations, team);
}

static double sharing_cycles(const Scenario *scenario, int64_t bytes) {
  if (bytes == 0) return 0;
  const Platform *platform = &scenario->platform;
  return scenario->schedule.sharing == SHARING_BUFFER
             ? platform->core.copy_per_byte * (double)bytes
             : platform->network.synchronisation + platform->network.per_byte * (double)bytes;
}

// `before` is the work from which data may be kept or taken, if any.
static void move_array(const Plan *plan, int a, const Work *work, const Work *before, Step *step) {
  const Scenario *scenario = plan->scenario;
  const Array *array = &scenario->kernel.arrays[a];
  const Sharing sharing = scenario->schedule.sharing;
  Box box, earlier;
  box_of_clipped(&scenario->kernel, a, &work->tile, work->clip, &box);
  if (before != NULL) {
    box_of_clipped(&scenario->kernel, a, &before->tile, before->clip, &earlier);
    if (sharing != SHARING_EXCHANGE && box_equal(array, &box, &earlier)) return;
  }
  step->renewed |= 1U << a;
  step->moved[a] = array->route != NULL ? routed_transfer(plan, a, &box)
                                        : box_transfer(array, plan->arrays[a].extent, &box,
                                                       scenario->platform.dma.costs[array->direction].alignment);
  step->box_bytes[a] = step->moved[a].bytes;
  if (before == NULL || sharing == SHARING_REPLICATE || array->route != NULL) return;
  step->shared_bytes = count_add(step->shared_bytes, box_subtract(array, &box, &earlier));
  step->moved[a] =
      box_transfer(array, plan->arrays[a].extent, &box, scenario->platform.dma.costs[array->direction].alignment);
}

static void fill_step(const Plan *plan, const StepContext *at, bool opens_share, Step *step) {
  const Kernel *kernel = &plan->scenario->kernel;
  const bool follows = at->follows && (!opens_share || plan->scenario->schedule.sharing == SHARING_EXCHANGE);
  step->iterations = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) step->iterations *= at->work.tile.size[loop];
  if (at->work.clip != NULL) step->iterations = at->work.clip->iterations;
  if (kernel->redistribution != NULL) step->iterations = routed_pairs(plan, &at->work.tile);
  step->begins_tile = at->begins_tile;
  step->ends_tile = at->ends_tile;
  step->renewed = 0;
  step->shared_bytes = 0;
  for (int a = 0; a < kernel->array_count; a++) {
    step->moved[a] = (Transfer){0};
    step->box_bytes[a] = 0;
    if (kernel->arrays[a].direction == DIRECTION_PUT) {
      if (step->begins_tile || step->ends_tile) move_array(plan, a, &at->output, NULL, step);
      if (!step->begins_tile) step->renewed &= ~(1U << a);
      if (!step->ends_tile) step->moved[a] = (Transfer){0};
    } else if (!plan->arrays[a].constant) {
      move_array(plan, a, &at->work, follows ? &at->before : NULL, step);
    } else if (opens_share) {
      move_array(plan, a, &at->work, NULL, step);
    }
  }
}

static void time_step(const Plan *plan, const Digits *digits, int64_t team, Step *step) {
  step->compute_cycles = compute_cycles(plan, digits, step->iterations, team);
  step->sharing_cycles = sharing_cycles(plan->scenario, step->shared_bytes);
}

// On a uniform grid, steps differ by the level that has just advanced, by the levels that are at a last tile which is
// ragged or may end a reduction, and by whether they open a share.
static uint32_t kind_of(const Plan *plan, const Digits *digits, bool opens_share) {
  uint32_t at_last = 0;
  int advanced = 0; // counted from 1
  for (int level = 0; level < plan->level_count; level++) {
    const Level *cut = &plan->levels[level];
    if (digits->at[level] > 0) advanced = level + 1;
    if (digits->at[level] == cut->count - 1 && plan_last_tile_differs(plan, level)) at_last |= 1U << level;
  }
  const bool starts_afresh = opens_share && plan->scenario->schedule.sharing != SHARING_EXCHANGE;
  if (starts_afresh && advanced <= plan->output_levels) advanced = 0;
  return ((uint32_t)advanced << MAX_LOOPS | at_last) << 1 | opens_share;
}

// Most of a Step is room for arrays that the kernel does not have.
static void copy_step(const Step *from, int arrays, Step *to) {
  memcpy(to, from, offsetof(Step, box_bytes));
  for (int a = 0; a < arrays; a++) {
    to->box_bytes[a] = from->box_bytes[a];
    to->moved[a] = from->moved[a];
  }
}

static const Step *find_kept(const Plan *plan, uint32_t kind) {
  for (int s = 0; s < plan->kept_count; s++)
    if (plan->kept[s].kind == kind) return &plan->kept[s].step;
  return NULL;
}

static void make_on_grid(const Plan *plan, const Digits *digits, bool opens_share, Step *step) {
  StepContext at;
  at.digits = *digits;
  locate_on_grid(plan, &at);
  fill_step(plan, &at, opens_share, step);
}

static bool has_kinds(const Plan *plan) { return plan->uniform && !kernel_is_routed(&plan->scenario->kernel); }

void step_keep_common(Plan *plan) {
  if (!has_kinds(plan) || plan->domain != NULL) return;
  const int64_t positions[MAX_KEPT_STEPS] = {0, 1, plan->steps - 1};
  for (int p = 0; p < MIN(plan->steps, MAX_KEPT_STEPS); p++) {
    Digits digits;
    digits_of(plan, positions[p], &digits);
    const uint32_t kind = kind_of(plan, &digits, p == 0);
    if (find_kept(plan, kind) != NULL) continue;
    KeptStep *kept = &plan->kept[plan->kept_count++];
    kept->kind = kind;
    make_on_grid(plan, &digits, p == 0, &kept->step);
  }
}

void step_on_grid(const Plan *plan, const Digits *digits, bool opens_share, int64_t team, Step *step) {
  const Step *kept = find_kept(plan, kind_of(plan, digits, opens_share));
  if (kept != NULL)
    copy_step(kept, plan->scenario->kernel.array_count, step);
  else
    make_on_grid(plan, digits, opens_share, step);
  time_step(plan, digits, team, step);
}

void plan_step(const Plan *plan, const Share *share, int64_t index, Step *step) {
  const int64_t position = share->first + index * share->stride;
  StepContext at;
  if (plan->domain == NULL) {
    digits_of(plan, position, &at.digits);
    step_on_grid(plan, &at.digits, index == 0, share->team, step);
    return;
  }
  locate_in_domain(plan, position, &at);
  fill_step(plan, &at, index == 0, step);
  time_step(plan, &at.digits, share->team, step);
}

StepRun plan_step_run(const Plan *plan, const Share *share, int64_t index) {
  const int64_t position = share->first + index * share->stride;
  int64_t cell = position, positions = INT64_MAX;
  if (!has_kinds(plan)) return (StepRun){0};
  if (plan->domain != NULL) {
    // The first step of a domain's run follows another run, and the last may end an output tile early.
    const Site site = domain_site(plan->domain, position);
    if (position == site.run_first || position == site.run_end - 1) return (StepRun){0};
    cell = site.cell;
    positions = site.run_end - 1 - position;
  }
  Digits digits = {0};
  digits_of(plan, cell, &digits);
  StepRun run = {1, kind_of(plan, &digits, index == 0), shape_of(plan, &digits)};
  const int inner = plan->level_count - 1;
  if (index == 0 || inner < 0 || digits.at[inner] == 0) return run;
  positions = MIN(positions, plan->levels[inner].count - plan_last_tile_differs(plan, inner) - digits.at[inner]);
  if (positions > share->stride) run.steps = share->stride == 1 ? positions : count_divide_up(positions, share->stride);
  return run;
}
