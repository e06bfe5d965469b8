// Generates a step from its position.
#include "schedule/step.h"

#include "base/count.h"
#include "schedule/cost.h"
#include "schedule/domain.h"
#include "schedule/known_transfers.h"
#include "schedule/producers.h"
#include "schedule/routed.h"
#include "schedule/storage.h"

#include <stddef.h>
#include <string.h>

static unsigned shape_of(const Share *share, const Digits *digits) {
  unsigned shape = 0;
  for (int level = 0; level < share->level_count; level++)
    if (share->levels[level].ragged && digits->at[level] == share->levels[level].count - 1)
      shape |= 1U << share->levels[level].number;
  return shape;
}

static double team_cycles(const Plan *plan, const Share *share, const Step *step) {
  const Platform *platform = &plan->scenario->platform;
  const double per_iteration = plan->scenario->kernel.compute, fixed = platform->core.overhead + step->fixed_cycles;
  if (share->team == 1) return fixed + per_iteration * (double)step->charged_iterations + step->producer_cycles;
  const int barriers = 1 + plan->scenario->kernel.producer_count;
  return fixed + barriers * curve_at(&platform->cluster.barrier, (double)share->team) +
         step->producer_cycles / (double)share->team +
         per_iteration * (double)count_divide_up(step->charged_iterations, share->team);
}

static double sharing_cycles(const Scenario *scenario, int64_t bytes) {
  if (bytes == 0) return 0;
  return scenario->schedule.sharing == SHARING_BUFFER ? scenario->platform.core.copy_per_byte * (double)bytes
                                                      : cost_of_taking(&scenario->platform, bytes);
}

static void count_iterations(const Plan *plan, const Work *work, Step *step) {
  const Kernel *kernel = &plan->scenario->kernel;
  int64_t extents[MAX_LOOPS], whole = 1, rounded = 1;
  bool rounds_boundary = false;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int64_t multiple = kernel->loops[loop].multiple;
    extents[loop] = multiple > 1 ? count_round_up(work->tile.size[loop], multiple) : work->tile.size[loop];
    whole *= work->tile.size[loop];
    rounded = count_multiply(rounded, extents[loop]);
    rounds_boundary |=
        multiple > 1 && work->clip != NULL && (kernel->loops[loop].bounded || kernel_bounds_others(kernel, loop));
  }
  step->iterations = work->clip != NULL ? work->clip->iterations : whole;
  if (kernel->redistribution != NULL) step->iterations = routed_pairs(plan, &work->tile);
  // Hardware that works on many iterations at once cannot leave out those beyond a boundary.
  if (rounds_boundary || step->iterations == whole)
    step->charged_iterations = rounded;
  else
    step->charged_iterations = (int64_t)((__int128)step->iterations * rounded / whole);
  step->fixed_cycles = kernel->compute_per_step.count > 0 ? formula_evaluate(&kernel->compute_per_step, extents) : 0;
}

// `before` is the work from which data may be kept or taken, if any. An element moves as so many bytes.
static void move_box(const Plan *plan, int a, const Work *work, const Work *before, int64_t element, Step *step) {
  const Scenario *scenario = plan->scenario;
  const Array *array = &scenario->kernel.arrays[a];
  const Sharing sharing = scenario->schedule.sharing;
  Box box, earlier;
  box_of_clipped(&scenario->kernel, a, &work->tile, work->clip, &box);
  if (before != NULL) {
    box_of_clipped(&scenario->kernel, a, &before->tile, before->clip, &earlier);
    if (sharing != SHARING_EXCHANGE && box_equal(array, &box, &earlier)) {
      step->reused |= 1U << a;
      return;
    }
  }
  step->renewed |= 1U << a;
  step->moved[a] = array->route != NULL ? routed_transfer(plan, a, &box) : storage_transfer(plan, a, &box, element);
  const int64_t local = array_local_element(array);
  step->box_bytes[a] =
      element == local && !array_has_shape(array) ? step->moved[a].bytes : storage_buffer_bytes(plan, a, &box);
  if (before == NULL || sharing == SHARING_REPLICATE || array->route != NULL || plan->arrays[a].waits) return;
  const int64_t shared = box_subtract(array, &box, &earlier) / array->element;
  if (shared == 0) return;
  step->reused |= 1U << a;
  step->shared_bytes = count_add(step->shared_bytes, count_multiply(shared, local));
  step->moved[a] = storage_transfer(plan, a, &box, element);
}

// The same, but spares working the boxes out where it can.
static void move_array(const Plan *plan, int a, const Work *work, const Work *before, int64_t element, Step *step) {
  const Sharing sharing = plan->scenario->schedule.sharing;
  if (before != NULL && before->clip == NULL && work->clip == NULL) {
    const BoxChange change = known_change(plan, a, &before->tile, &work->tile);
    if (change == BOX_STAYS && sharing != SHARING_EXCHANGE) {
      step->reused |= 1U << a;
      return;
    }
    if (change == BOX_MOVES && sharing == SHARING_REPLICATE) before = NULL;
  }
  const bool local = element != plan->scenario->kernel.arrays[a].element;
  KnownTransfer *known = before == NULL && work->clip == NULL ? known_transfer(plan, a, &work->tile, local) : NULL;
  if (known == NULL || known->box_bytes == 0) {
    move_box(plan, a, work, before, element, step);
    if (known != NULL) *known = (KnownTransfer){step->moved[a], step->box_bytes[a]};
    return;
  }
  step->renewed |= 1U << a;
  step->moved[a] = known->moved;
  step->box_bytes[a] = known->box_bytes;
}

// Where a step stands among those that add to its output tile's sums, on its own core.
typedef struct {
  bool opens, closes;
} Summing;

static Summing summing_of(const Plan *plan, const Share *share, const Digits *digits) {
  Summing summing = {true, true};
  for (int level = 0; level < share->level_count; level++) {
    if (!plan->reduces[share->levels[level].loop]) continue;
    summing.opens = summing.opens && digits->at[level] == 0;
    summing.closes = summing.closes && digits->at[level] == share->levels[level].count - 1;
  }
  return summing;
}

static void fill_put(const Plan *plan, const Share *share, const Location *at, bool finished, int a, Step *step) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  if (plan->splits && at->ends_tile && share->part != NULL) {
    Box box;
    box_of_tile(&plan->scenario->kernel, array, &at->output.tile, &box);
    step->sum_bytes =
        count_add(step->sum_bytes, count_multiply(box_bytes(array, &box) / array->element, array_local_element(array)));
  }
  if (plan->arrays[a].resident || !(at->begins_tile || at->ends_tile)) return;
  move_array(plan, a, &at->output, NULL, finished ? array->element : array_local_element(array), step);
  if (!at->begins_tile) step->renewed &= ~(1U << a);
  if (!at->ends_tile || (share->part != NULL && share->part->hands_over)) step->moved[a] = (Transfer){0};
}

static void fill_get(const Plan *plan, const Share *share, const Location *at, bool opens_share, bool opens_sums, int a,
                     Step *step) {
  const Array *array = &plan->scenario->kernel.arrays[a];
  const ArrayPlan *planned = &plan->arrays[a];
  // Another tile may have changed what the core still holds of an array that waits.
  const bool follows = at->follows && (!opens_share || plan->scenario->schedule.sharing == SHARING_EXCHANGE) &&
                       !(planned->waits && at->begins_tile);
  if (planned->resident) return;
  if (planned->constant && !opens_share) {
    step->reused |= 1U << a;
    return;
  }
  const int64_t element = planned->holds_sums && !opens_sums ? array_local_element(array) : array->element;
  move_array(plan, a, &at->work, follows && !planned->constant ? &at->before : NULL, element, step);
  // Sums start from zero, except on the one core that adds to the array's old values.
  const bool hands_over = share->part != NULL && share->part->hands_over;
  if ((array->is_reload && opens_sums) || (planned->holds_sums && hands_over)) step->moved[a] = (Transfer){0};
}

static void fill_step(const Plan *plan, const Share *share, const Location *at, bool opens_share, Step *step) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Summing summing =
      plan->spills && share->part != NULL ? summing_of(plan, share, &at->digits) : (Summing){true, true};
  count_iterations(plan, &at->work, step);
  step->producer_cycles = 0;
  if (kernel->producer_count > 0) producers_add(kernel, at, step);
  step->begins_tile = at->begins_tile;
  step->ends_tile = at->ends_tile;
  step->renewed = step->reused = step->last_loops = 0;
  step->received = share->part != NULL ? share->part->receives : 0;
  step->shared_bytes = step->sum_bytes = 0;
  for (int level = 0; plan->multicasts && level < share->level_count; level++)
    if (at->digits.at[level] == share->levels[level].count - 1 &&
        plan->levels[share->levels[level].number].count % plan->grid[share->levels[level].loop] != 0)
      step->last_loops |= 1U << share->levels[level].loop;
  for (int a = 0; a < kernel->array_count; a++) {
    step->moved[a] = (Transfer){0};
    step->box_bytes[a] = 0;
    if (kernel->arrays[a].direction == DIRECTION_PUT)
      fill_put(plan, share, at, summing.closes, a, step);
    else
      fill_get(plan, share, at, opens_share, summing.opens, a, step);
  }
}

static void time_step(const Plan *plan, const Share *share, const Digits *digits, Step *step) {
  step->compute_cycles =
      plan->compute_by_shape != NULL ? plan->compute_by_shape[shape_of(share, digits)] : team_cycles(plan, share, step);
  step->sharing_cycles = sharing_cycles(plan->scenario, step->shared_bytes);
  step->summing_cycles = share->part != NULL && step->sum_bytes > 0
                             ? share->part->takes * cost_of_taking(&plan->scenario->platform, step->sum_bytes)
                             : 0;
}

// On a uniform grid, steps differ by the level that has just advanced, by the levels that are at a tile like no other,
// and by whether they open a share.
static uint32_t kind_of(const Plan *plan, const Share *share, const Digits *digits, bool opens_share) {
  uint32_t tiles = 0;
  int advanced = 0; // counted from 1
  for (int level = 0; level < share->level_count; level++) {
    const Level *cut = &share->levels[level];
    if (digits->at[level] > 0) advanced = level + 1;
    tiles = tiles * (uint32_t)(cut->head + cut->tail + 1) + (uint32_t)level_kind(cut, digits->at[level]);
  }
  const bool starts_afresh = opens_share && plan->scenario->schedule.sharing != SHARING_EXCHANGE;
  if (starts_afresh && advanced <= plan->output_levels) advanced = 0;
  return (tiles * (MAX_LOOPS + 1) + (uint32_t)advanced) << 1 | opens_share;
}

void step_copy(const Step *from, int arrays, Step *to) {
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

static void make_on_grid(const Plan *plan, const Share *share, const Digits *digits, bool opens_share, Step *step) {
  Location at;
  at.digits = *digits;
  locate_on_grid(plan, share, &at);
  fill_step(plan, share, &at, opens_share, step);
}

void step_keep_common(Plan *plan) {
  if (!step_has_kinds(plan) || plan->domain != NULL || plan->parts != NULL) return;
  const Share whole = plan_whole(plan, 1);
  const int64_t positions[MAX_KEPT_STEPS] = {0, 1, plan->steps - 1};
  for (int p = 0; p < MIN(plan->steps, MAX_KEPT_STEPS); p++) {
    Digits digits;
    digits_of(&whole, positions[p], &digits);
    const uint32_t kind = kind_of(plan, &whole, &digits, p == 0);
    if (find_kept(plan, kind) != NULL) continue;
    KeptStep *kept = &plan->kept[plan->kept_count++];
    kept->kind = kind;
    make_on_grid(plan, &whole, &digits, p == 0, &kept->step);
  }
}

void step_on_grid(const Plan *plan, const Share *share, const Digits *digits, bool opens_share, Step *step) {
  const Step *kept = plan->kept_count > 0 ? find_kept(plan, kind_of(plan, share, digits, opens_share)) : NULL;
  if (kept != NULL)
    step_copy(kept, plan->scenario->kernel.array_count, step);
  else
    make_on_grid(plan, share, digits, opens_share, step);
  time_step(plan, share, digits, step);
}

static void make_step(const Plan *plan, const Share *share, int64_t position, bool opens_share, Step *step) {
  Location at;
  if (locate_is_on_grid(plan, share)) {
    digits_of(share, position, &at.digits);
    step_on_grid(plan, share, &at.digits, opens_share, step);
    return;
  }
  locate(plan, share, position, &at);
  fill_step(plan, share, &at, opens_share, step);
  time_step(plan, share, &at.digits, step);
}

void plan_step(const Plan *plan, const Share *share, int64_t index, Step *step) {
  make_step(plan, share, share->first + index * share->stride, index == 0, step);
}

void plan_step_within(const Plan *plan, const Share *share, int64_t position, Step *step) {
  make_step(plan, share, position, position == 0, step);
}

// The other fields follow from these, or belong to grids.
static bool same_step(const Step *a, const Step *b, int arrays) {
  return a->iterations == b->iterations && a->charged_iterations == b->charged_iterations &&
         a->fixed_cycles == b->fixed_cycles && a->shared_bytes == b->shared_bytes && a->begins_tile == b->begins_tile &&
         a->ends_tile == b->ends_tile && a->renewed == b->renewed && a->reused == b->reused &&
         memcmp(a->box_bytes, b->box_bytes, (size_t)arrays * sizeof *a->box_bytes) == 0 &&
         memcmp((const void *)a->moved, (const void *)b->moved, (size_t)arrays * sizeof *a->moved) == 0;
}

int step_make_known(const Plan *plan, uint32_t joint, int64_t position) {
  KnownSteps *known = domain_known_steps(plan->domain);
  if (known->of_joint[joint] > 0) return known->of_joint[joint];
  const int arrays = plan->scenario->kernel.array_count;
  Step step;
  plan_step_at(plan, position, 1, &step);
  int number = known->count;
  while (number > 0 && !same_step(known->steps[number - 1], &step, arrays)) number--;
  if (number == 0 && known->count < MOST_KNOWN_STEPS) {
    step_copy(&step, arrays, known->steps[known->count] = g_new(Step, 1));
    number = ++known->count;
  }
  return known->of_joint[joint] = (uint8_t)number;
}

const Step *step_known(const Plan *plan, const Share *share, int number) {
  Step *step = domain_known_steps(plan->domain)->steps[number - 1];
  step->compute_cycles = team_cycles(plan, share, step);
  return step;
}

// The share's steps among so many positions, the first of which is one.
static int64_t steps_among(const Share *share, int64_t positions) {
  return share->stride == 1 ? positions : count_divide_up(positions, share->stride);
}

static StepRun run_in_domain(const Plan *plan, const Share *share, int64_t position, bool opens_share) {
  if (opens_share) return (StepRun){0};
  const Site site = domain_site(plan->domain, position);
  const int number = step_make_known(plan, site.joint, position);
  return (StepRun){.steps = number > 0 ? steps_among(share, site.joint_end - position) : 0, .kind = (uint32_t)number};
}

StepRun plan_step_run(const Plan *plan, const Share *share, int64_t index) {
  const int64_t position = share->first + index * share->stride;
  if (!step_has_kinds(plan)) return (StepRun){0};
  if (plan->domain != NULL) return run_in_domain(plan, share, position, index == 0);
  Digits digits = {0};
  digits_of(share, position, &digits);
  StepRun run = {1, kind_of(plan, share, &digits, index == 0), shape_of(share, &digits)};
  const int inner = share->level_count - 1;
  if (index == 0 || inner < 0 || digits.at[inner] == 0) return run;
  run.steps = steps_among(share, level_run_end(&share->levels[inner], digits.at[inner]) - digits.at[inner]);
  return run;
}
