#include "schedule/traffic.h"

#include "base/count.h"
#include "schedule/cost.h"

// Counting a plan that is not uniform visits every step.
enum { MAX_UNEVEN_STEPS = 100000000 };

typedef struct {
  Plan *plan;
  int64_t sign;
  bool keeps_data; // some step relies on what the one before fetched
  bool overflowed;
} Counter;

static void add(Counter *counter, int64_t *total, int64_t each, int64_t count) {
  const int64_t amount = count_multiply(each, count);
  *total = count_add(*total, counter->sign * amount);
  counter->overflowed = counter->overflowed || amount == COUNT_OVERFLOW || *total == COUNT_OVERFLOW;
}

static void count_step(const Step *step, int64_t count, void *context) {
  Counter *counter = context;
  Plan *plan = counter->plan;
  const Scenario *scenario = plan->scenario;
  add(counter, &plan->iterations, step->iterations, count);
  add(counter, &plan->shared_bytes, step->shared_bytes, count);
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    const Direction direction = scenario->kernel.arrays[a].direction;
    const Transfer moved = step->moved[a];
    ArrayPlan *array = &plan->arrays[a];
    if (scenario->schedule.access == ACCESS_DMA) array->buffer_bytes = MAX(array->buffer_bytes, step->box_bytes[a]);
    add(counter, &array->moved_bytes, moved.bytes, count);
    add(counter, &array->padding_bytes, moved.padding, count);
    add(counter, &plan->moved_bytes[direction], moved.bytes, count);
    array->decode_cycles += moved.decode_cycles * (double)(counter->sign * count);
    const Pieces pieces = cost_split(&scenario->platform.dma, direction, moved);
    add(counter, &array->commands, pieces.full_count + pieces.rest_count, count);
    add(counter, &array->lines, pieces.full_count * pieces.full.lines + pieces.rest_count * pieces.rest.lines, count);
    if (direction == DIRECTION_PUT || (moved.bytes >= step->box_bytes[a] && moved.bytes > 0)) continue;
    counter->keeps_data = true;
    array->carried_over |= step->begins_tile;
  }
}

// plan_tally assumes that every step follows the one before it, but a worker's first step finds its scratchpad empty.
// So those steps are counted again.
static void count_first_steps(Counter *counter) {
  const Plan *plan = counter->plan;
  for (int64_t worker = 1; worker < plan->workers; worker++) {
    const Share share = plan_share(plan, worker);
    counter->sign = -1;
    plan_tally(plan, share.first, share.first + 1, 1, count_step, counter);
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
  for (int a = 0; a < plan->scenario->kernel.array_count; a++)
    if (second.box_bytes[a] - second.moved[a].bytes > second.moved[a].bytes) return true;
  return false;
}

bool traffic_count(Plan *plan, GError **error) {
  if (!plan->uniform && plan->steps > MAX_UNEVEN_STEPS)
    return error_set(error, ERROR_INPUT,
                     "schedule.tile: a kernel whose boxes change shape may have at most %d steps; use larger tiles",
                     MAX_UNEVEN_STEPS);
  plan->iterations = 0;
  Counter counter = {.plan = plan, .sign = 1};
  plan_tally(plan, 0, plan->steps, 1, count_step, &counter);
  if (counter.keeps_data && !counter.overflowed) count_first_steps(&counter);
  if (counter.overflowed)
    return error_set(error, ERROR_INPUT, "kernel.loops: the traffic has too many bytes for a 64-bit count");
  plan->relays = relays_halo(plan);
  return true;
}
