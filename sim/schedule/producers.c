#include "schedule/producers.h"

#include "base/count.h"
#include "schedule/storage.h"

static int64_t compute_box(const Producer *producer, const Box *box, Step *step) {
  const Kernel *kernel = producer->kernel;
  int64_t extents[MAX_LOOPS], iterations = 1;
  double charged = 1;
  for (int loop = 0; loop < kernel->loop_count; loop++) extents[loop] = kernel->loops[loop].trips;
  for (int d = 0; d < producer->iterations.dimensions; d++) extents[producer->loops[d]] = box->extent[d];
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    iterations *= extents[loop];
    charged *= (double)(extents[loop] = count_round_up(extents[loop], kernel->loops[loop].multiple));
  }
  if (iterations == 0) return 0;
  step->producer_cycles += kernel->compute * charged;
  step->fixed_cycles += formula_evaluate(&kernel->compute_per_step, extents);
  return iterations;
}

void producers_add(const Kernel *kernel, const Location *at, Step *step) {
  for (int p = 0; p < kernel->producer_count; p++) {
    const Array *iterations = &kernel->producers[p].iterations;
    Box box, before;
    box_of_tile(kernel, iterations, &at->work.tile, &box);
    box_of_tile(kernel, iterations, &at->before.tile, &before);
    const bool is_computed = !at->begins_tile && box_equal(iterations, &box, &before);
    storage_clip(iterations, &box);
    step->produced[p] = is_computed ? 0 : compute_box(&kernel->producers[p], &box, step);
  }
}

int64_t producers_all_iterations(const Plan *plan) {
  int64_t iterations = plan->iterations;
  for (int p = 0; p < plan->scenario->kernel.producer_count; p++) iterations = count_add(iterations, plan->produced[p]);
  return iterations;
}
