#include "models/contention.h"

#include "schedule/cost.h"

#include <math.h>

double rate_data_by_kind(const Rate *rate, const Load *load) {
  const LinkUse brief = {load->brief.bus_bytes, rate->bus, load->brief.bus_least, rate->contenders};
  const LinkUse rest = {load->bus_bytes - brief.bytes, rate->bus, load->bus_least - brief.least, rate->contenders};
  return transfer_data_cycles(load->brief.channel, &brief, 1) +
         transfer_data_cycles(load->channel - load->brief.channel, &rest, 1);
}

bool contention_one_channel(const Plan *plan) {
  const Dma *dma = &plan->scenario->platform.dma;
  return dma->channels == 1 || dma->shared_channels > 0;
}

bool contention_couples(const Plan *plan) {
  return plan->moved_bytes[DIRECTION_GET] > 0 && plan->moved_bytes[DIRECTION_PUT] > 0 &&
         link_couples_directions(&plan->scenario->platform.bus);
}

double contention_most_transfers(const Plan *plan, double workers) {
  const double channels = (double)dma_usable_channels(&plan->scenario->platform.dma);
  return channels > 0 ? channels * ceil(workers / (double)plan->workers_per_cluster) : workers;
}

static bool can_oppose(const Plan *plan) { return contention_couples(plan) && !contention_one_channel(plan); }

double contention_most_contenders(const Channels *channels, Home link) {
  const Plan *plan = channels->plan;
  const bool half_duplex = plan->scenario->platform.bus.duplex == DUPLEX_HALF;
  if (channels->plain)
    return contention_most_transfers(plan, (double)plan->workers) * (half_duplex && can_oppose(plan) ? 2 : 1);
  const double *most = channels->most[link];
  return larger(1, half_duplex ? most[DIRECTION_GET] + most[DIRECTION_PUT]
                               : larger(most[DIRECTION_GET], most[DIRECTION_PUT]));
}

double contention_per_byte(const Plan *plan, Home link, Direction direction, double transfers) {
  const Platform *platform = &plan->scenario->platform;
  return link == HOME_MEMORY ? cost_per_bus_byte(platform, direction, transfers, false)
                             : curve_shared(&platform->middle.per_byte, transfers);
}

// The harmonic mean, since it is the speeds that average over time.
static double mean_cost(double usual, double slowed, double fraction_slowed) {
  return fraction_slowed >= 1 ? slowed : 1 / ((1 - fraction_slowed) / usual + fraction_slowed / slowed);
}

void contention_update(const Plan *plan, Direction direction, const Contention *contention, Rate *rate) {
  const Platform *platform = &plan->scenario->platform;
  const BusCosts *bus = &platform->bus.costs[direction];
  rate->contenders = contention->own;
  rate->bus = link_per_byte(bus, contention->own, false);
  rate->cluster_workers = smaller(contention->workers, (double)plan->workers_per_cluster);
  if (contention->opposed > 0 && rate->bus > 0) {
    const double added = platform->bus.duplex == DUPLEX_HALF ? contention->opposite : 0;
    rate->bus = mean_cost(rate->bus, link_per_byte(bus, contention->own + added, true), contention->opposed);
    rate->contenders = mean_cost(contention->own, contention->own + added, contention->opposed);
  }
  if (platform->cluster.link_per_byte > 0) {
    const double nearby =
        contention_most_transfers(plan, rate->cluster_workers) / contention_most_transfers(plan, contention->workers);
    rate->link = platform->cluster.link_per_byte * larger(1, contention->own * nearby);
  }
}

Rate contention_in_middle(const Plan *plan, const Contention *contention) {
  const Platform *platform = &plan->scenario->platform;
  Rate rate = {.contenders = contention->own, .bus = curve_shared(&platform->middle.per_byte, contention->own)};
  if (contention->opposed > 0 && rate.bus > 0 && platform->bus.duplex == DUPLEX_HALF)
    rate.bus = mean_cost(rate.bus, curve_shared(&platform->middle.per_byte, contention->own + contention->opposite),
                         contention->opposed);
  return rate;
}

Rate contention_full(const Plan *plan, Direction direction, bool opposed) {
  const double workers = (double)plan->workers, transfers = contention_most_transfers(plan, workers);
  return contention_rate(plan, direction, &(Contention){workers, transfers, transfers, opposed && can_oppose(plan)});
}
