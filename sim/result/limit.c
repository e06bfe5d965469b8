#include "result/limit.h"

#include "result/regime.h"
#include "schedule/cost.h"

#include <math.h>
#include <stdio.h>

// A second cause is named if it weighs this much beside the first.
static const double NOTABLE_SHARE = 0.5;

typedef struct {
  double cycles;
  const char *phrase;
} Cause;

typedef struct {
  Cause first, second;
} Causes;

static void consider(Causes *causes, Cause cause) {
  if (cause.cycles > causes->first.cycles)
    *causes = (Causes){cause, causes->first};
  else if (cause.cycles > causes->second.cycles)
    causes->second = cause;
}

typedef struct {
  double bytes, commands, lines;
} Load;

// What the average core moves in one direction.
static Load load_of(const Result *result, Direction direction) {
  const double cores = (double)result->active_cores;
  Load load = {.bytes = (double)result->moved_bytes[direction] / cores};
  for (int a = 0; a < result->array_count; a++) {
    if (result->arrays[a].direction != direction) continue;
    load.commands += (double)result->arrays[a].commands / cores;
    load.lines += (double)result->arrays[a].lines / cores;
  }
  return load;
}

static double bus_cycles(const Scenario *scenario, const Result *result, Direction direction) {
  const Load load = load_of(result, direction);
  if (load.commands == 0) return 0;
  const double cores = (double)result->active_cores;
  const Platform *platform = &scenario->platform;
  const Cost mean =
      cost_of_transfer(platform, direction, (Transfer){.bytes = llround(load.bytes / load.commands), .lines = 1});
  const LinkUse bus = cost_on_bus(platform, direction, &mean, cores);
  return load.commands * transfer_data_cycles(0, &bus, 1);
}

// For the arrays that are at home there.
static double middle_link_cycles(const Scenario *scenario, const Result *result, Direction direction) {
  const double cores = (double)result->active_cores;
  double bytes = 0;
  for (int a = 0; a < result->array_count; a++)
    if (result->arrays[a].direction == direction) bytes += (double)result->arrays[a].middle_bytes;
  return bytes > 0 ? bytes / cores * curve_shared(&scenario->platform.middle.per_byte, cores) : 0;
}

// Data move at the pace of the slowest part of their path.
static Cause slowest_part(const Scenario *scenario, const Result *result, Direction direction) {
  const Platform *platform = &scenario->platform;
  const Load load = load_of(result, direction);
  const double bytes = load.bytes;
  Causes parts = {0};
  if (platform->bus.duplex == DUPLEX_HALF)
    consider(&parts, (Cause){bus_cycles(scenario, result, DIRECTION_GET) + bus_cycles(scenario, result, DIRECTION_PUT),
                             "the bus's bandwidth"});
  consider(&parts,
           (Cause){bus_cycles(scenario, result, direction),
                   direction == DIRECTION_GET ? "the bus's bandwidth for gets" : "the bus's bandwidth for puts"});
  consider(&parts, (Cause){bytes * platform->cluster.link_per_byte * (double)MIN(platform->cores, result->active_cores),
                           "the clusters' links"});
  consider(&parts, (Cause){bytes * platform->dma.costs[direction].per_byte, "the DMA channels' bandwidth"});
  consider(&parts, (Cause){load.commands * platform->dma.costs[direction].per_command,
                           "the DMA channels' time for each command"});
  consider(&parts, (Cause){middle_link_cycles(scenario, result, direction),
                           platform->middle.is_network ? "the network" : "the middle memory's link"});
  if (direction == DIRECTION_GET) consider(&parts, (Cause){result->sender.data, "the senders' DMA channels"});
  return parts.first;
}

static Causes transfer_causes(const Scenario *scenario, const Result *result, Direction direction) {
  const DmaCosts *dma = &scenario->platform.dma.costs[direction];
  const Staging *staging = &scenario->platform.host.staging;
  const Load load = load_of(result, direction);
  const SenderLoad sender = direction == DIRECTION_GET ? result->sender : (SenderLoad){0};
  Causes causes = {0};
  consider(&causes, slowest_part(scenario, result, direction));
  consider(&causes, (Cause){load.commands * staging->setup + load.bytes * staging->per_byte, "the host's staging"});
  consider(&causes, (Cause){fmax(load.commands * dma->setup, sender.setup), "DMA setup"});
  consider(&causes, (Cause){load.lines * dma->per_line, "the DMA cost of each line"});
  // The commands of one transfer are under way together, and a sender waits for each of its gets.
  const double waits = fmin(load.commands, (double)result->steps / (double)result->active_cores * result->array_count);
  consider(&causes, (Cause){fmax(waits * dma->latency / (double)result_buffers(scenario, result), sender.latency),
                            "DMA latency"});
  consider(&causes, (Cause){sender.network, "multicast over the network"});
  return causes;
}

// The causes of so many cycles spent on transfers, each with its share of them.
static Causes explain_transfers(const Scenario *scenario, const Result *result, double cycles) {
  if (scenario->schedule.access != ACCESS_DMA)
    return (Causes){.first = {cycles, result->lanes.latency_bound ? "memory latency" : "the bus's bandwidth"}};
  const Causes gets = transfer_causes(scenario, result, DIRECTION_GET);
  const Causes puts = transfer_causes(scenario, result, DIRECTION_PUT);
  Causes causes = puts.first.cycles + puts.second.cycles > gets.first.cycles + gets.second.cycles ? puts : gets;
  if (scenario->schedule.uses_middle) return (Causes){.first = {cycles, "transfers through the middle memory"}};
  const double total = causes.first.cycles + causes.second.cycles;
  if (total == 0) return (Causes){.first = {cycles, "transfers"}};
  causes.first.cycles *= cycles / total;
  causes.second.cycles *= cycles / total;
  return causes;
}

const char *limit_sharing_phrase(const Scenario *scenario) {
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
    if (scenario->schedule.grid[loop] > 1 && kernel_reduces(&scenario->kernel, loop))
      return scenario->schedule.sharing == SHARING_REPLICATE ? "adding up sums" : "sums and halos";
  return "sharing halos";
}

static Causes find_causes(const Scenario *scenario, const Result *result) {
  const bool transfers_lag = !balance_hides_transfers(result->balance);
  if (!result->simulated)
    return transfers_lag ? explain_transfers(scenario, result, 1) : (Causes){.first = {1, "computation"}};
  const double *spent = result->simulation.activity_cycles;
  const double waited = spent[ACTIVITY_GET_WAIT] + spent[ACTIVITY_PUT_WAIT];
  const double running = result->simulation.makespan_cycles - spent[ACTIVITY_STARTUP] - spent[ACTIVITY_TILE_WAIT];
  const bool overlaps = result_buffers(scenario, result) > 1;
  // Where transfers are the slower stage and keep the core waiting, they set the pace while it works too.
  const bool paced = transfers_lag && overlaps && waited > REGIME_NOTABLE_WAIT * running;
  Causes causes = transfers_lag || overlaps ? explain_transfers(scenario, result, paced ? running : waited)
                                            : (Causes){.first = {waited, "transfers that one buffer cannot hide"}};
  consider(&causes, (Cause){spent[ACTIVITY_STARTUP], "launching the cores"});
  consider(&causes, (Cause){spent[ACTIVITY_TILE_WAIT], "waiting for other tiles"});
  if (paced) return causes;
  consider(&causes, (Cause){spent[ACTIVITY_COMPUTE], "computation"});
  consider(&causes, (Cause){spent[ACTIVITY_ISSUE], "issuing DMA commands"});
  consider(&causes, (Cause){spent[ACTIVITY_SHARING], limit_sharing_phrase(scenario)});
  return causes;
}

LimitText limit_describe(const Scenario *scenario, const Result *result) {
  const Causes causes = find_causes(scenario, result);
  const bool both = causes.second.cycles > NOTABLE_SHARE * causes.first.cycles;
  LimitText limit;
  snprintf(limit.text, sizeof limit.text, "%s%s%s", causes.first.phrase, both ? " and " : "",
           both ? causes.second.phrase : "");
  return limit;
}
