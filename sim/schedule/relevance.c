#include "schedule/relevance.h"

#include "scenario/kernel.h"
#include "schedule/cost.h"

#include <fnmatch.h>
#include <string.h>

// What the run may use, given the choices that are still open.
typedef struct {
  bool dma, lanes, staged;
  bool gets, puts;
  bool copies, exchanges, teams, halo;
  bool middle, middle_home, distributes;
  bool multicasts, splits, spills;
} Uses;

static void find_uses_of_grid(const Scenario *scenario, const Choices *open, Uses *uses) {
  const Kernel *kernel = &scenario->kernel;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    if (scenario->schedule.grid[loop] <= 1 && !open->grid[loop]) continue;
    uses->splits |= kernel_reduces(kernel, loop);
    for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
      uses->multicasts |= (open->multicast || scenario->schedule.multicast == MULTICAST_ON) &&
                          array->direction == DIRECTION_GET && !array_uses_loop(array, loop);
  }
}

static Uses uses_of(const Scenario *scenario, const Choices *open) {
  const Schedule *schedule = &scenario->schedule;
  Uses uses = {.dma = open->access || schedule->access == ACCESS_DMA,
               .lanes = open->access || schedule->access != ACCESS_DMA,
               .staged = open->access || schedule->access == ACCESS_STAGED,
               .gets = kernel_moves(&scenario->kernel, DIRECTION_GET),
               .puts = kernel_moves(&scenario->kernel, DIRECTION_PUT),
               .halo = kernel_has_halo(&scenario->kernel),
               .middle = schedule->uses_middle};
  uses.copies = uses.dma && (open->sharing || schedule->sharing == SHARING_BUFFER);
  uses.exchanges = uses.dma && (open->sharing || schedule->sharing == SHARING_EXCHANGE);
  uses.teams = uses.dma && (open->fetch || schedule->fetch == FETCH_COLLABORATIVE);
  find_uses_of_grid(scenario, open, &uses);
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) {
    uses.spills |=
        (open->partial_sums || schedule->partial_sums == PARTIAL_SUMS_SPILL) && kernel_reduces(&scenario->kernel, loop);
    uses.middle |= open->middle_tile[loop];
  }
  uses.middle_home = kernel_has_home(&scenario->kernel, HOME_MIDDLE);
  uses.distributes = kernel_has_home(&scenario->kernel, HOME_DISTRIBUTED);
  return uses;
}

static bool every_array_has_own_buffers(const Scenario *scenario) {
  for (int a = 0; a < scenario->kernel.array_count; a++)
    if (scenario->schedule.array_buffers[a] == 0) return false;
  return true;
}

// Whether the output loops stand in another order than the nest's, though at most one of them is cut.
static bool orders_nothing(const Scenario *scenario, const Choices *open) {
  const Kernel *kernel = &scenario->kernel;
  const Schedule *schedule = &scenario->schedule;
  int cut = 0, previous = -1;
  bool reordered = false;
  for (const int *loop = schedule->order; loop < schedule->order + kernel->loop_count; loop++) {
    if (kernel_reduces(kernel, *loop) && schedule->partial_sums == PARTIAL_SUMS_KEEP) continue;
    cut += open->tile[*loop] || MIN(schedule->tile[*loop], schedule->middle_tile[*loop]) < kernel->loops[*loop].trips;
    reordered |= *loop < previous;
    previous = *loop;
  }
  return reordered && cut < 2;
}

// `patterns` are those of a shell, with spaces between them.
static bool matches(const char *patterns, const char *key) {
  g_auto(GStrv) each = g_strsplit(patterns, " ", -1);
  for (char **pattern = each; *pattern != NULL; pattern++)
    if (fnmatch(*pattern, key, FNM_EXTMATCH) == 0) return true;
  return false;
}

typedef struct {
  bool holds;
  const char *keys, *reason;
} Rule;
enum { MAX_RULES = 48 };

// Returns how many there are.
static int list_rules(const Scenario *scenario, const Choices *open, Rule listed[MAX_RULES]) {
  const Platform *platform = &scenario->platform;
  const Schedule *schedule = &scenario->schedule;
  const Uses uses = uses_of(scenario, open);
  const bool decodes = schedule->encoding != ENCODING_COMMANDS;
  const char *const OTHER_ENCODING = "schedule.encoding chooses another encoding";
  const Rule rules[] = {
      {!uses.lanes, "platform.@(lanes|memory|cache).* platform.scratchpad.@(bank*|per_pass) schedule.row_alignment",
       "data move by DMA, and that is for `schedule.access: direct` or `staged`"},
      {!uses.dma,
       "platform.dma.@(*per_line|*per_command|*channels|queue|max_*|*alignment) "
       "platform.dma.put.@(issue|setup|latency) platform.dma.latency_per_byte platform.fitted.command.* "
       "schedule.buffers schedule.array_buffers.*",
       "schedule.access makes the lanes move the data, without DMA"},
      {!uses.dma && (platform->memory.latency > 0 || !uses.gets), "platform.dma.?(get.)@(issue|setup|latency)",
       "schedule.access makes the lanes move the data, and they do not wait as a DMA get does"},
      {uses.lanes && !uses.staged, "platform.lanes.@(copy|barrier) platform.scratchpad.@(bank*|per_pass)",
       "`schedule.access: direct` stages nothing in the scratchpad"},
      {!uses.staged, "schedule.allocation", "it is for `schedule.access: staged`"},
      {platform->scratchpad.banks == 0, "platform.scratchpad.bank_*", "platform.scratchpad.banks is 0"},
      {platform->memory.partitions <= 1, "platform.memory.interleave", "platform.memory.partitions is 1"},
      {!uses.gets, "platform.*.get.*", "the kernel reads no array"},
      {uses.gets, "platform.host.put.skew", "a kernel that reads starts with the skew of gets"},
      {!uses.puts, "platform.*.put.*", "the kernel writes no array"},
      {!uses.gets || !uses.puts, "platform.bus.@(duplex|*concurrent_per_byte) platform.dma.channels",
       "data move in only one direction"},
      {platform->dma.shared_channels > 0 && !uses.middle, "platform.dma.channels",
       "platform.dma.shared_channels takes its place"},
      {!uses.middle && uses.middle_home, "schedule.middle.buffers", "there is no schedule.middle.tile"},
      {!uses.middle && !uses.middle_home, "platform.middle.* schedule.middle.buffers",
       "the middle memory is not used without a schedule.middle.tile"},
      {!uses.copies, "platform.core.copy_per_byte", "halos are copied only under `schedule.sharing: buffer`"},
      {!uses.exchanges && !uses.multicasts && !uses.splits && !uses.distributes, "platform.network.*",
       "the network serves only `schedule.sharing: exchange`, multicast, split reductions and distributed arrays"},
      {!uses.multicasts, "platform.network.per_command", "no array is multicast"},
      {!uses.multicasts && schedule->multicast == MULTICAST_ON, "schedule.multicast",
       "no array is the same for all cores along a loop of schedule.grid"},
      {!uses.spills && schedule->partial_sums == PARTIAL_SUMS_SPILL, "schedule.partial_sums",
       "the kernel has no reduction loop"},
      {!uses.halo, "platform.core.copy_per_byte", "the kernel's tiles share no halo"},
      {!uses.halo && schedule->sharing == SHARING_BUFFER, "schedule.sharing", "the kernel's tiles share no halo"},
      {!uses.teams, "platform.cluster.barrier", "cores meet at a barrier only under `schedule.fetch: collaborative`"},
      {!cost_varies(platform), "platform.variation.@(seed|repetitions)",
       "platform.variation.compute and platform.variation.transfer are 0"},
      {!cost_is_staged(platform), "platform.host.staging.slots",
       "platform.host.staging.setup and platform.host.staging.per_byte are 0"},
      {schedule->cores == 1 && !open->cores, "platform.host.launch_growth", "only one core is launched"},
      {!kernel_is_routed(&scenario->kernel), "platform.decoder.* schedule.encoding",
       "no array is gathered or scattered"},
      {!decodes, "platform.decoder.*", "`schedule.encoding: commands` decodes nothing"},
      {schedule->encoding != ENCODING_AAPAIR, "platform.decoder.aapair", OTHER_ENCODING},
      {schedule->encoding != ENCODING_AABLK, "platform.decoder.aablk", OTHER_ENCODING},
      {schedule->encoding != ENCODING_DMRLE, "platform.decoder.dmrle", OTHER_ENCODING},
      {schedule->encoding != ENCODING_DMRLEC, "platform.decoder.dmrlec", OTHER_ENCODING},
      {every_array_has_own_buffers(scenario), "schedule.buffers", "schedule.array_buffers names every array"},
      {orders_nothing(scenario, open), "schedule.order", "fewer than two output loops are cut into tiles"},
  };
  G_STATIC_ASSERT(G_N_ELEMENTS(rules) <= MAX_RULES);
  memcpy(listed, rules, sizeof rules);
  return G_N_ELEMENTS(rules);
}

const char *relevance_why_ignored(const Scenario *scenario, const Choices *open, const char *key) {
  Rule rules[MAX_RULES];
  for (int rule = 0, count = list_rules(scenario, open, rules); rule < count; rule++)
    if (rules[rule].holds && matches(rules[rule].keys, key)) return rules[rule].reason;
  return NULL;
}

uint64_t relevance_signature(const Scenario *scenario, const Choices *open) {
  Rule rules[MAX_RULES];
  uint64_t signature = (uint64_t)relevance_misplaced_loop(scenario) + 1;
  for (int rule = 0, count = list_rules(scenario, open, rules); rule < count; rule++)
    signature = signature << 1 | rules[rule].holds;
  return signature;
}

int relevance_misplaced_loop(const Scenario *scenario) {
  const Kernel *kernel = &scenario->kernel;
  const int *order = scenario->schedule.order;
  if (scenario->schedule.partial_sums == PARTIAL_SUMS_SPILL || kernel->has_sequential_loops) return -1;
  for (int place = 0; place < scenario->schedule.ordered_loops; place++)
    for (int later = place + 1; later < kernel->loop_count && kernel_reduces(kernel, order[place]); later++)
      if (!kernel_reduces(kernel, order[later]) || order[later] < order[place]) return order[place];
  return -1;
}
