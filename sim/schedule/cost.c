#include "schedule/cost.h"

#include <math.h>

// `unit` divides the transfer's bytes, and each command's.
static Pieces deal_evenly(Transfer transfer, int64_t unit) {
  const int64_t count = transfer.commands, each = transfer.bytes / unit / count, longer = transfer.bytes / unit % count;
  const double decode = transfer.decode_cycles / (double)count;
  return (Pieces){.full = {.bytes = (each + (longer > 0)) * unit, .lines = 1, .decode_cycles = decode},
                  .rest = {.bytes = each * unit, .lines = 1, .decode_cycles = decode},
                  .full_count = longer > 0 ? longer : count,
                  .rest_count = longer > 0 ? count - longer : 0};
}

static bool is_one_command(const Dma *dma, const Transfer *transfer) {
  return transfer->commands == 0 && (dma->max_command == 0 || transfer->bytes <= dma->max_command) &&
         (dma->max_lines == 0 || transfer->lines <= dma->max_lines);
}

Pieces cost_split(const Dma *dma, Direction direction, Transfer transfer) {
  if (is_one_command(dma, &transfer)) return (Pieces){.full = transfer, .full_count = transfer.bytes > 0};
  const int64_t unit = MAX(dma->costs[direction].alignment, 1);
  if (transfer.commands > 0) return deal_evenly(transfer, unit);
  const int64_t largest = dma->max_command > 0 ? dma->max_command / unit * unit : transfer.bytes;
  const int64_t line = transfer.bytes / transfer.lines;
  if (line > largest)
    return (Pieces){.full = {.bytes = largest, .lines = 1},
                    .rest = {.bytes = line % largest, .lines = 1},
                    .full_count = line / largest * transfer.lines,
                    .rest_count = line % largest > 0 ? transfer.lines : 0};
  const int64_t lines = MIN(largest / line, dma->max_lines > 0 ? dma->max_lines : INT64_MAX),
                left = transfer.lines % lines;
  return (Pieces){.full = {.bytes = lines * line, .lines = lines},
                  .rest = {.bytes = left * line, .lines = left},
                  .full_count = transfer.lines / lines,
                  .rest_count = left > 0};
}

Transfer cost_command(const Pieces *pieces, int64_t index) {
  if (pieces->rest_count == 0) return pieces->full;
  const int64_t full_in_a_row = pieces->full_count / pieces->rest_count;
  const bool rests_are_over = index / (full_in_a_row + 1) >= pieces->rest_count;
  return rests_are_over || index % (full_in_a_row + 1) < full_in_a_row ? pieces->full : pieces->rest;
}

static Cost cost_of_commands(const Platform *platform, Direction direction, const Transfer *command, int64_t count) {
  if (count == 0) return (Cost){0};
  const DmaCosts *dma = &platform->dma.costs[direction];
  const BusCosts *bus = &platform->bus.costs[direction];
  const double times = (double)count, bytes = (double)command->bytes;
  return (Cost){.commands = count,
                .issue = times * dma->issue,
                .setup = times * cost_of_setup(dma, command),
                .channel = cost_of_channel(dma, bytes, times),
                .bytes = times * bytes,
                .bus_bytes = link_bytes(bus, bytes, times),
                .bus_least = times * bus->per_command,
                .latency = dma->latency};
}

// Kept apart so that the common case is small enough to be inlined.
__attribute__((noinline)) static Cost cost_of_pieces(const Platform *platform, Direction direction, Transfer transfer) {
  const Pieces pieces = cost_split(&platform->dma, direction, transfer);
  const Cost full = cost_of_commands(platform, direction, &pieces.full, pieces.full_count);
  const Cost rest = cost_of_commands(platform, direction, &pieces.rest, pieces.rest_count);
  return (Cost){.commands = full.commands + rest.commands,
                .issue = full.issue + rest.issue,
                .setup = full.setup + rest.setup,
                .channel = full.channel + rest.channel,
                .bytes = full.bytes + rest.bytes,
                .bus_bytes = full.bus_bytes + rest.bus_bytes,
                .bus_least = full.bus_least + rest.bus_least,
                .latency = fmax(full.latency, rest.latency)};
}

Cost cost_of_transfer(const Platform *platform, Direction direction, Transfer transfer) {
  if (is_one_command(&platform->dma, &transfer))
    return cost_of_commands(platform, direction, &transfer, transfer.bytes > 0);
  return cost_of_pieces(platform, direction, transfer);
}

double cost_per_bus_byte(const Platform *platform, Direction direction, double transfers, bool other_direction_busy) {
  return link_per_byte(&platform->bus.costs[direction], transfers, other_direction_busy);
}

LinkUse cost_on_bus(const Platform *platform, Direction direction, const Cost *cost, double transfers) {
  return (LinkUse){cost->bus_bytes, cost_per_bus_byte(platform, direction, transfers, false), cost->bus_least,
                   transfers};
}

double cost_of_multicast(const Platform *platform, Transfer transfer) {
  if (transfer.bytes == 0) return 0;
  const Pieces pieces = cost_split(&platform->dma, DIRECTION_GET, transfer);
  const DmaCosts network = {.per_byte = platform->network.per_byte, .per_command = platform->network.per_command};
  return platform->network.synchronisation +
         cost_of_channel(&network, (double)pieces.full.bytes, (double)pieces.full_count) +
         cost_of_channel(&network, (double)pieces.rest.bytes, (double)pieces.rest_count);
}

bool cost_varies(const Platform *platform) {
  return platform->variation.compute > 0 || platform->variation.transfer > 0;
}

bool cost_is_staged(const Platform *platform) {
  return platform->host.staging.setup != 0 || platform->host.staging.per_byte != 0;
}

double cost_of_staging(const Platform *platform, Transfer transfer) {
  const Staging *staging = &platform->host.staging;
  return transfer.bytes == 0 ? 0 : staging->setup + staging->per_byte * (double)transfer.bytes;
}
