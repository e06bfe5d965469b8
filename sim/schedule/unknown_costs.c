// Finds the costs on which a plan's result depends, and refuses the plan if one is unknown.
#include "schedule/cost.h"

#include <math.h>

bool cost_need(double cost, const char *key, const char *purpose, GError **error) {
  if (!isnan(cost)) return true;
  return error_set(error, ERROR_INPUT, "%s: this cost is unknown, and %s; give it a value, as in --set %s=CYCLES", key,
                   purpose, key);
}

static bool check_transfers(const Platform *platform, Direction direction, bool has_lines, GError **error) {
  const DmaCosts *dma = &platform->dma.costs[direction];
  const BusCosts *bus = &platform->bus.costs[direction];
  const char *const always = direction == DIRECTION_GET ? "every get pays it" : "every put pays it";
  if ((bus->per_command > 0 || bus->concurrent_per_byte > 0) && curve_shared(&bus->per_byte, 1) == 0)
    return error_set(error, ERROR_INPUT,
                     "platform.bus.per_byte: must be above 0 when per_command or concurrent_per_byte is set");
  return cost_need(dma->issue, "platform.dma.issue", always, error) &&
         cost_need(dma->setup, "platform.dma.setup", always, error) &&
         cost_need(has_lines ? dma->per_line : 0, "platform.dma.per_line", "these tiles have commands of several lines",
                   error) &&
         cost_need(dma->per_byte, "platform.dma.per_byte", always, error) &&
         cost_need(dma->per_command, "platform.dma.per_command", always, error) &&
         cost_need(dma->latency, "platform.dma.latency", always, error) &&
         cost_need(curve_sum(&platform->dma.latency_per_byte), "platform.dma.latency_per_byte", always, error) &&
         cost_need(curve_sum(&bus->per_byte), "platform.bus.per_byte", always, error) &&
         cost_need(bus->per_command, "platform.bus.per_command", always, error) &&
         cost_need(bus->header, "platform.bus.header", always, error) &&
         cost_need(bus->blocking, "platform.bus.blocking", always, error) &&
         cost_need(bus->concurrent_per_byte, "platform.bus.concurrent_per_byte", always, error) &&
         cost_need(platform->host.staging.setup, "platform.host.staging.setup", always, error) &&
         cost_need(platform->host.staging.per_byte, "platform.host.staging.per_byte", always, error) &&
         cost_need(platform->cluster.link_per_byte, "platform.cluster.link_per_byte", always, error);
}

static bool check_sharing(const Plan *plan, GError **error) {
  const Platform *platform = &plan->scenario->platform;
  if (plan->shared_bytes == 0) return true;
  if (plan->scenario->schedule.sharing == SHARING_BUFFER)
    return cost_need(platform->core.copy_per_byte, "platform.core.copy_per_byte", "`sharing: buffer` copies the halo",
                     error);
  const char *const purpose = "`sharing: exchange` takes the halo from a neighbour";
  return cost_need(platform->network.per_byte, "platform.network.per_byte", purpose, error) &&
         cost_need(platform->network.synchronisation, "platform.network.synchronisation", purpose, error);
}

static bool check_network(const Plan *plan, GError **error) {
  const Platform *platform = &plan->scenario->platform;
  if (!plan_uses_network(plan)) return true;
  const char *const purpose = plan->multicasts ? "`multicast: true` passes gets on to other cores"
                                               : "cores that split a reduction exchange sums";
  return cost_need(platform->network.per_byte, "platform.network.per_byte", purpose, error) &&
         cost_need(platform->network.synchronisation, "platform.network.synchronisation", purpose, error) &&
         cost_need(plan->multicasts ? platform->network.per_command : 0, "platform.network.per_command", purpose,
                   error);
}

bool cost_check_known(const Plan *plan, GError **error) {
  const Scenario *scenario = plan->scenario;
  const Platform *platform = &scenario->platform;
  if (cost_is_staged(platform) && platform->dma.shared_channels > 0)
    return error_set(error, ERROR_INPUT, "platform.dma.shared_channels: staging needs an engine for each core");
  for (int a = 0; a < scenario->kernel.array_count; a++)
    if (!plan->arrays[a].resident && !check_transfers(platform, scenario->kernel.arrays[a].direction,
                                                      plan->arrays[a].lines + plan->arrays[a].middle_lines >
                                                          plan->arrays[a].commands + plan->arrays[a].middle_commands,
                                                      error))
      return false;
  const bool teams =
      scenario->schedule.fetch == FETCH_COLLABORATIVE && MIN(scenario->schedule.cores, platform->cores) > 1;
  return cost_need(platform->host.dispatch, "platform.host.dispatch", "every core's start depends on it", error) &&
         cost_need(platform->host.launch, "platform.host.launch", "every core's start depends on it", error) &&
         cost_need(platform->host.launch_growth, "platform.host.launch_growth", "every core's start depends on it",
                   error) &&
         cost_need(cost_skew(scenario), "platform.host.skew", "every core's start depends on it", error) &&
         cost_need(platform->core.overhead, "platform.core.overhead", "every step pays it", error) &&
         cost_need(scenario->kernel.compute, "kernel.compute", "every iteration pays it", error) &&
         cost_need(teams ? curve_sum(&platform->cluster.barrier) : 0, "platform.cluster.barrier",
                   "`fetch: collaborative` meets at a barrier", error) &&
         check_sharing(plan, error) && check_network(plan, error);
}
