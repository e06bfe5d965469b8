#include "models/demand.h"

#include "base/count.h"

#include <math.h>

int64_t demand_depth(const Plan *plan, Direction direction) {
  const Kernel *kernel = &plan->scenario->kernel;
  int64_t depth = MAX_BUFFERS;
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == direction && (direction == DIRECTION_PUT || !plan->arrays[a].constant))
      depth = MIN(depth, plan->arrays[a].depth);
  return depth;
}

void load_add(Load *load, const Cost *cost, double times) {
  load->commands += times * (double)cost->commands;
  load->issue += times * cost->issue;
  load->setup += times * cost->setup;
  load->channel += times * cost->channel;
  load->bytes += times * cost->bytes;
  load->bus_bytes += times * cost->bus_bytes;
  load->bus_least += times * cost->bus_least;
  if (cost->commands > 0)
    load->longest_setup = larger(load->longest_setup, smaller(1, times) * cost->setup / (double)cost->commands);
  load->latency = larger(load->latency, smaller(1, times) * cost->latency);
}

Load load_scaled(const Load *load, double times, double size) {
  return (Load){.commands = load->commands * times,
                .issue = load->issue * times,
                .setup = load->setup * times,
                .channel = load->channel * times * size,
                .bytes = load->bytes * times * size,
                .bus_bytes = load->bus_bytes * times * size,
                .bus_least = load->bus_least * times,
                .latency = load->latency};
}

static void add_array(const Plan *plan, int a, Transfer transfer, const Cost *cost, double times, Demand *demand) {
  const Direction direction = plan->scenario->kernel.arrays[a].direction;
  Load moved = demand->moved[direction];
  const double staged = moved.bytes * moved.staged_share,
               staging = times * cost_of_staging(&plan->scenario->platform, transfer);
  load_add(&moved, cost, times);
  if (staging > 0) moved.staged_share = (staging > moved.staging ? times * cost->bytes : staged) / moved.bytes;
  moved.staging = larger(moved.staging, staging);
  demand->moved[direction] = moved;
  if (plan->arrays[a].depth == demand_depth(plan, direction)) demand->awaited[direction] = moved;
}

void demand_of_step(const Plan *plan, const Step *step, Demand *demand) {
  const Scenario *scenario = plan->scenario;
  *demand = (Demand){.compute = step->compute_cycles + step->sharing_cycles, .sharing = step->sharing_cycles};
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    if (step->moved[a].bytes == 0) continue;
    const Cost cost = cost_of_transfer(&scenario->platform, scenario->kernel.arrays[a].direction, step->moved[a]);
    add_array(plan, a, step->moved[a], &cost, 1, demand);
  }
}

void demand_of_first_step(const Plan *plan, const Step *step, int64_t steps, Demand *demand) {
  const Scenario *scenario = plan->scenario;
  demand_of_step(plan, step, demand);
  Load *awaited = &demand->awaited[DIRECTION_GET];
  *awaited = demand->moved[DIRECTION_GET];
  bool blocking = false;
  for (int a = 0; a < scenario->kernel.array_count; a++)
    blocking = blocking || (scenario->kernel.arrays[a].direction == DIRECTION_GET && plan->arrays[a].depth == 1);
  // An array with one buffer is asked for only after the others' prefetches.
  for (int a = 0; blocking && a < scenario->kernel.array_count; a++) {
    const int64_t prefetches = MIN(plan->arrays[a].buffers - 1, steps) - 1;
    if (scenario->kernel.arrays[a].direction != DIRECTION_GET || prefetches <= 0) continue;
    const Cost cost = cost_of_transfer(&scenario->platform, DIRECTION_GET, step->moved[a]);
    load_add(awaited, &cost, (double)prefetches * smaller(1, (double)plan->arrays[a].commands / (double)plan->steps));
  }
}

// The cost of an array's mean command, which is seldom a whole number of bytes.
static Cost mean_command(const Plan *plan, int a) {
  const ArrayPlan *array = &plan->arrays[a];
  const Transfer command = {.bytes = count_divide_up(array->moved_bytes, array->commands),
                            .lines = (array->lines + array->commands / 2) / array->commands,
                            .decode_cycles = array->decode_cycles / (double)array->commands};
  Cost cost = cost_of_transfer(&plan->scenario->platform, plan->scenario->kernel.arrays[a].direction, command);
  const double exact = (double)array->moved_bytes / (double)array->commands / (double)command.bytes;
  cost.channel *= exact;
  cost.bus_bytes *= exact;
  cost.bytes *= exact;
  return cost;
}

// The mean cost of sharing a halo, scaled from the second step, which is the first that shares one.
static double mean_sharing(const Plan *plan, const Step *first) {
  Step second;
  plan_step_at(plan, 1, 1, &second);
  if (second.shared_bytes == 0) return first->sharing_cycles;
  return second.sharing_cycles * (double)plan->shared_bytes / (double)second.shared_bytes / (double)plan->steps;
}

void demand_mean(const Plan *plan, const Step *first, Demand *demand) {
  const Scenario *scenario = plan->scenario;
  const double steps = (double)plan->steps, overhead = scenario->platform.core.overhead;
  const double filled = (double)plan->iterations / steps / (double)MAX(first->iterations, 1);
  *demand = (Demand){.compute = overhead + (first->compute_cycles - overhead) * filled};
  if (plan->shared_bytes > 0) demand->sharing = mean_sharing(plan, first);
  demand->compute += demand->sharing;
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    if (plan->arrays[a].commands == 0) continue;
    const Cost cost = mean_command(plan, a);
    add_array(plan, a, (Transfer){.bytes = (int64_t)ceil(cost.bytes), .lines = 1}, &cost,
              (double)plan->arrays[a].commands / steps, demand);
  }
}
