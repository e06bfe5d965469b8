#include "result/result_sum.h"

#include "base/count.h"
#include "result/plans.h"

#include <math.h>

void result_add_counts(Result *sum, const Result *other) {
  const double cycles =
      (double)sum->iterations / sum->peak_iterations + (double)other->iterations / other->peak_iterations;
  sum->tiles = count_add(sum->tiles, other->tiles);
  sum->steps = count_add(sum->steps, other->steps);
  sum->iterations = count_add(sum->iterations, other->iterations);
  sum->peak_iterations = (double)sum->iterations / cycles;
  sum->active_cores = MAX(sum->active_cores, other->active_cores);
  for (int d = 0; d < DIRECTIONS; d++) sum->moved_bytes[d] = count_add(sum->moved_bytes[d], other->moved_bytes[d]);
  result_add_refetched(sum, other->refetched_bytes);
  sum->scratchpad_bytes = MAX(sum->scratchpad_bytes, other->scratchpad_bytes);
  sum->middle_bytes = MAX(sum->middle_bytes, other->middle_bytes);
  sum->array_count = 0;
  sum->paper_applies = false;
  sum->translated |= other->translated;
  sum->outside_fit |= other->outside_fit;
  sum->dynamic_joules += other->dynamic_joules;
  for (int part = 0; part < ENERGY_PARTS; part++) sum->dynamic_parts.joules[part] += other->dynamic_parts.joules[part];
}

static Scatter normal_scatter(double mean, double deviation) {
  static const double P95 = 1.6448536269514722; // of the standard normal distribution
  return (Scatter){deviation, mean - P95 * deviation, isnan(deviation) ? NAN : mean, mean + P95 * deviation};
}

// sum += times × other, which may be the sum itself. The runs vary independently, so their variances add.
static void add_times(Result *sum, const Result *other, double times) {
  const Simulation simulation = other->simulation;
  simulation_add(&sum->simulation, &simulation, times);
  sum->scatter = normal_scatter(sum->simulation.makespan_cycles,
                                sqrt(pow(sum->scatter.deviation, 2) + times * pow(other->scatter.deviation, 2)));
  sum->spread_makespan_cycles += times * other->spread_makespan_cycles;
  sum->spread_estimated |= other->spread_estimated;
  sum->predicted_cycles += times * other->predicted_cycles;
  sum->paper_cycles += times * other->paper_cycles;
  sum->bound_cycles += times * other->bound_cycles;
}

void result_append(Result *sum, const Result *next) {
  if (result_makespan(next) > result_makespan(sum)) {
    sum->balance = next->balance;
    sum->contended = next->contended;
  }
  result_add_counts(sum, next);
  add_times(sum, next, 1);
}

static bool multiply(int64_t *count, int64_t times) {
  if (*count != NOT_COUNTED) *count = count_multiply(*count, times);
  return *count != COUNT_OVERFLOW;
}

bool result_repeat(Result *result, int64_t times) {
  const int64_t simulated_steps = result->simulation.simulated_steps;
  if (times > 1) add_times(result, result, (double)(times - 1));
  result->simulation.simulated_steps = simulated_steps;
  result->dynamic_joules *= (double)times;
  for (int part = 0; part < ENERGY_PARTS; part++) result->dynamic_parts.joules[part] *= (double)times;
  int64_t *const counts[] = {&result->tiles,
                             &result->steps,
                             &result->iterations,
                             &result->moved_bytes[DIRECTION_GET],
                             &result->moved_bytes[DIRECTION_PUT],
                             &result->refetched_bytes};
  bool fits = true;
  for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) fits &= multiply(counts[c], times);
  for (ArrayPlan *array = result->arrays; array < result->arrays + result->array_count; array++)
    fits &= multiply(&array->moved_bytes, times) && multiply(&array->refetched_bytes, times) &&
            multiply(&array->commands, times) && multiply(&array->lines, times);
  return fits;
}
