#include "schedule/loaded_latency.h"

#include "scenario/copy.h"

#include <math.h>

double mean_command_bytes(const ArrayPlan *arrays, int count, Direction direction) {
  double bytes = 0, commands = 0;
  for (const ArrayPlan *array = arrays; array < arrays + count; array++) {
    if (array->direction != direction) continue;
    bytes += (double)array->moved_bytes;
    commands += (double)array->commands;
  }
  return commands > 0 ? bytes / commands : 0;
}

void loaded_latency_apply(Plan *plan) {
  const Schedule *schedule = &plan->scenario->schedule;
  const double per_byte =
      curve_at(&plan->scenario->platform.dma.latency_per_byte, (double)schedule_chip_cores(schedule));
  // An unknown cost is left for cost_check_known to name.
  if (per_byte == 0 || isnan(per_byte) || schedule->access != ACCESS_DMA) return;
  if (plan->scenario == plan->given) plan->scenario = scenario_copy(plan->given);
  Dma *dma = &((Scenario *)plan->scenario)->platform.dma;
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++)
    dma->costs[direction].latency +=
        per_byte * mean_command_bytes(plan->arrays, plan->scenario->kernel.array_count, direction);
  dma->latency_per_byte.count = 0;
}

// The latency grows in proportion to the mean command, so the shared one is the mean over all commands.
void loaded_latency_share(Plan *const *plans, int count) {
  for (Direction direction = DIRECTION_GET; direction <= DIRECTION_PUT; direction++) {
    double commands = 0, sum = 0;
    for (int p = 0; p < count; p++)
      for (const ArrayPlan *array = plans[p]->arrays; array < plans[p]->arrays + plans[p]->scenario->kernel.array_count;
           array++) {
        if (array->direction != direction) continue;
        commands += (double)array->commands;
        sum += (double)array->commands * plans[p]->scenario->platform.dma.costs[direction].latency;
      }
    // A plan has a scenario of its own if its latency depends on the load.
    for (int p = 0; p < count && commands > 0; p++)
      if (plans[p]->scenario->platform.dma.latency_per_byte.count <
          plans[p]->given->platform.dma.latency_per_byte.count)
        ((Scenario *)plans[p]->scenario)->platform.dma.costs[direction].latency = sum / commands;
  }
}
