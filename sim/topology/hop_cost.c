#include "topology/hop_cost.h"

Pieces hop_split(const Hop *hop, Direction direction, Transfer transfer) {
  // The commands of a gather or a scatter, and their decoding, are those of an engine that drives a link.
  if (hop->path_length == 0) transfer = (Transfer){.bytes = transfer.bytes, .lines = 1};
  return cost_split(&hop->engine->dma, direction, transfer);
}

HopCost hop_cost(const Hop *hop, Direction direction, const Transfer *command, double unit_bytes) {
  const DmaCosts *dma = &hop->engine->dma.costs[direction];
  const double bytes = (double)command->bytes * unit_bytes;
  HopCost cost = {.issue = dma->issue,
                  .setup = cost_of_setup(dma, command),
                  .channel = cost_of_channel(dma, bytes, 1),
                  .latency = dma->latency};
  for (int l = 0; l < hop->path_length; l++) {
    const BusCosts *link = &hop->path[l]->rates.costs[direction];
    cost.uses[l] = (LinkUse){link_bytes(link, bytes, 1), link_per_byte(link, 1, false), link->per_command, 1};
  }
  return cost;
}

double hop_cost_alone(const Hop *hop, const HopCost *cost) {
  return cost->setup + transfer_data_cycles(cost->channel, cost->uses, hop->path_length);
}

int64_t link_sharers(const Link *link, const Plan *plan) {
  if (link->multiplicity == PER_CHIP) return plan->workers;
  return link->multiplicity == PER_CLUSTER ? MIN(plan->workers, plan->workers_per_cluster) : 1;
}

double hop_cost_contended(const Hop *hop, Direction direction, const HopCost *cost, const Plan *plan) {
  HopCost contended = *cost;
  for (int l = 0; l < hop->path_length; l++) {
    LinkUse *use = &contended.uses[l];
    use->transfers = (double)link_sharers(hop->path[l], plan);
    use->per_byte = link_per_byte(&hop->path[l]->rates.costs[direction], use->transfers, false);
  }
  return hop_cost_alone(hop, &contended);
}

double stage_halo_cycles(const Stage *stage, int64_t bytes) {
  if (bytes == 0) return 0;
  const HopCost cost = hop_cost(&stage->halo, DIRECTION_GET, &(Transfer){.bytes = bytes, .lines = 1}, 1);
  return hop_cost_alone(&stage->halo, &cost);
}
