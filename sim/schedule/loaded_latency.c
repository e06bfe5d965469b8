#include "schedule/loaded_latency.h"

#include <math.h>

static double mean_command_bytes(const Plan *plan, Direction direction) {
  const Kernel *kernel = &plan->scenario->kernel;
  double commands = 0;
  for (int a = 0; a < kernel->array_count; a++)
    if (kernel->arrays[a].direction == direction) commands += (double)plan->arrays[a].commands;
  return commands > 0 ? (double)plan->moved_bytes[direction] / commands : 0;
}

void loaded_latency_apply(Plan *plan) {
  const Schedule *schedule = &plan->scenario->schedule;
  const double per_byte = curve_at(&plan->scenario->platform.dma.latency_per_byte, (double)schedule->cores);
  // An unknown cost is left for cost_check_known to name.
  if (per_byte == 0 || isnan(per_byte) || schedule->access != ACCESS_DMA) return;
  if (plan->scenario == plan->given) plan->scenario = g_memdup2(plan->given, sizeof *plan->given);
  Dma *dma = &((Scenario *)plan->scenario)->platform.dma;
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++)
    dma->costs[direction].latency += per_byte * mean_command_bytes(plan, direction);
  dma->latency_per_byte.count = 0;
}
