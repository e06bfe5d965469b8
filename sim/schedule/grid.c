#include "schedule/grid.h"

int64_t grid_stride(const Plan *plan, int loop) {
  int64_t stride = 1;
  for (int later = loop + 1; later < plan->scenario->kernel.loop_count; later++) stride *= plan->grid[later];
  return stride;
}

int64_t grid_first_along(const Plan *plan, int64_t worker, unsigned loops) {
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++)
    if ((loops >> loop & 1U) != 0) worker -= grid_position(plan, worker, loop) * grid_stride(plan, loop);
  return worker;
}

int64_t grid_summand(const Plan *plan, int64_t worker, int nth) {
  const int loops = plan->scenario->kernel.loop_count;
  int64_t rank = 0, cores = 1;
  for (int loop = 0; loop < loops; loop++) {
    if (!plan->reduces[loop]) continue;
    rank = rank * plan->grid[loop] + grid_position(plan, worker, loop);
    cores *= plan->grid[loop];
  }
  const int64_t distance = INT64_C(1) << nth;
  if (rank % (2 * distance) != 0 || rank + distance >= cores) return NO_WORKER;
  rank += distance;
  for (int loop = loops - 1; loop >= 0; loop--) {
    if (!plan->reduces[loop]) continue;
    worker += (rank % plan->grid[loop] - grid_position(plan, worker, loop)) * grid_stride(plan, loop);
    rank /= plan->grid[loop];
  }
  return worker;
}
