#include "schedule/traffic.h"

#include "base/count.h"
#include "base/number.h"
#include "schedule/cost.h"
#include "schedule/storage.h"

// Counting a plan whose boxes change shape visits every step.
enum { MAX_UNEVEN_STEPS = 100000000 };

static const double MOST_STEP_CYCLES = 1e18;

typedef struct {
  Plan *plan;
  int64_t sign;
  bool keeps_data; // some step relies on what the one before fetched
  bool overflowed;
  double bad_cycles; // a value of compute_per_step that no cost can have, or 0
} Counter;

static void add(Counter *counter, int64_t *total, int64_t each, int64_t count) {
  const int64_t amount = count_multiply(each, count);
  *total = count_add(*total, counter->sign * amount);
  counter->overflowed = counter->overflowed || amount == COUNT_OVERFLOW || *total == COUNT_OVERFLOW;
}

static void count_transfer(Counter *counter, const Step *step, int a, int64_t count) {
  Plan *plan = counter->plan;
  const Transfer moved = step->moved[a];
  ArrayPlan *array = &plan->arrays[a];
  if ((step->received >> a & 1U) != 0) {
    add(counter, &array->multicast_bytes, moved.bytes, count);
    return;
  }
  const bool off_chip = step_moves_off_chip(plan, step, a);
  const Pieces pieces = cost_split(&plan->scenario->platform.dma, array->direction, moved);
  add(counter, off_chip ? &array->moved_bytes : &array->middle_bytes, moved.bytes, count);
  add(counter, off_chip ? &array->commands : &array->middle_commands, pieces.full_count + pieces.rest_count, count);
  add(counter, off_chip ? &array->lines : &array->middle_lines,
      pieces.full_count * pieces.full.lines + pieces.rest_count * pieces.rest.lines, count);
  if (!off_chip) return;
  add(counter, &array->padding_bytes, moved.padding, count);
  add(counter, &plan->moved_bytes[array->direction], moved.bytes, count);
  array->decode_cycles += moved.decode_cycles * (double)(counter->sign * count);
}

static void count_step(const Step *step, int64_t count, void *context) {
  Counter *counter = context;
  Plan *plan = counter->plan;
  const Scenario *scenario = plan->scenario;
  add(counter, &plan->iterations, step->iterations, count);
  add(counter, &plan->shared_bytes, step->shared_bytes, count);
  plan->charged_iterations += (double)step->charged_iterations * (double)(counter->sign * count);
  plan->fixed_cycles += step->fixed_cycles * (double)(counter->sign * count);
  plan->producer_cycles += step->producer_cycles * (double)(counter->sign * count);
  for (int p = 0; p < scenario->kernel.producer_count; p++) add(counter, &plan->produced[p], step->produced[p], count);
  if (!(step->fixed_cycles >= 0 && step->fixed_cycles <= MOST_STEP_CYCLES)) counter->bad_cycles = step->fixed_cycles;
  counter->keeps_data |= step->reused != 0;
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    ArrayPlan *array = &plan->arrays[a];
    if (scenario->schedule.access == ACCESS_DMA) array->buffer_bytes = MAX(array->buffer_bytes, step->box_bytes[a]);
    array->carried_over |= step->begins_tile && (step->reused >> a & 1U) != 0;
    if (step->moved[a].bytes > 0) count_transfer(counter, step, a, count);
  }
}

// plan_tally assumes that every step follows the one before it, but a worker's first step finds its scratchpad empty.
// So those steps are counted again.
static void count_first_steps(Counter *counter) {
  const Plan *plan = counter->plan;
  for (int64_t worker = 1; worker < plan->workers; worker++) {
    const Share share = plan_share(plan, worker);
    counter->sign = -1;
    plan_tally(plan, &share, share.first, share.first + 1, count_step, counter);
    counter->sign = 1;
    Step step;
    plan_step(plan, &share, 0, &step);
    count_step(&step, 1, counter);
  }
}

// The first tile fetches its whole box, so the second is the first to depend on a neighbour.
static bool relays_halo(const Plan *plan) {
  if (plan->scenario->schedule.sharing != SHARING_EXCHANGE || plan->steps < 3) return false;
  Step second;
  plan_step_at(plan, 1, 1, &second);
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) {
    if (((second.renewed & second.reused) >> a & 1U) == 0) continue;
    const Array *array = &plan->scenario->kernel.arrays[a];
    Box before, box;
    plan_box(plan, 0, a, &before);
    plan_box(plan, 1, a, &box);
    const int64_t whole = storage_buffer_bytes(plan, a, &box);
    box_subtract(array, &box, &before);
    if (whole > 2 * storage_buffer_bytes(plan, a, &box)) return true;
  }
  return false;
}

bool traffic_count(Plan *plan, GError **error) {
  if (!plan->uniform && !plan->repeats_in_chunks && plan->steps > MAX_UNEVEN_STEPS)
    return error_set(error, ERROR_INPUT,
                     "schedule.tile: a kernel whose boxes change shape may have at most %d steps; use larger tiles",
                     MAX_UNEVEN_STEPS);
  plan->iterations = 0;
  plan->charged_iterations = plan->fixed_cycles = plan->producer_cycles = 0;
  for (int p = 0; p < plan->scenario->kernel.producer_count; p++) plan->produced[p] = 0;
  Counter counter = {.plan = plan, .sign = 1};
  plan_tally_all(plan, 1, count_step, &counter);
  if (counter.keeps_data && !counter.overflowed && plan->parts == NULL) count_first_steps(&counter);
  if (counter.bad_cycles != 0)
    return error_set(error, ERROR_INPUT, "kernel.compute_per_step: for some step it %s%s",
                     isfinite(counter.bad_cycles) ? "must be from 0 to 1e18 cycles, and is "
                                                  : "has no value, as after a division by zero",
                     isfinite(counter.bad_cycles) ? number_brief(counter.bad_cycles).text : "");
  if (counter.overflowed)
    return error_set(error, ERROR_INPUT, "kernel.loops: the traffic has too many bytes for a 64-bit count");
  plan->relays = relays_halo(plan);
  return true;
}
