// When each core starts.
#include "schedule/cost.h"

double cost_skew(const Scenario *scenario) {
  const Direction first = kernel_moves(&scenario->kernel, DIRECTION_GET) ? DIRECTION_GET : DIRECTION_PUT;
  return curve_at(&scenario->platform.host.costs[first].skew, (double)schedule_chip_cores(&scenario->schedule));
}

double cost_start(const Scenario *scenario, int64_t core) {
  const Platform *platform = &scenario->platform;
  const double launches = (double)(scenario->schedule.first_core + core + 1);
  return platform->host.dispatch +
         launches * (platform->host.launch + platform->host.launch_growth * (launches - 1) / 2 +
                     cost_skew(scenario) / (double)schedule_chip_cores(&scenario->schedule));
}
