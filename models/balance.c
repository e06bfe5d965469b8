#include "models/breakdown.h"
#include "models/mixed_traffic.h"
#include "models/share_totals.h"
#include "schedule/cost.h"

#include <math.h>

// The sums of one channel over the steps.
typedef struct {
  Rate rate, unopposed; // while the other direction moves data too, and while it does not
  double unopposed_cycles;
  TransferParts parts;
} ChannelSums;

typedef struct {
  Channels channels;
  double iterations, compute, sharing, summing;
  ChannelSums of[MOST_CHANNELS];
} Sums;

static void add_transfer(Sums *sums, const Step *step, int a, double times) {
  const Plan *plan = sums->channels.plan;
  const Cost cost = demand_cost(plan, a, step->moved[a]);
  Load load = {0};
  load_add(&load, &cost, times);
  ChannelSums *channel = &sums->of[sums->channels.of_array[a]];
  TransferParts *transfers = &channel->parts;
  transfers->commands += load.commands;
  transfers->lines += times * (double)step->moved[a].lines;
  transfers->bytes += load.bytes;
  transfers->setup_cycles += load.setup;
  transfers->data_cycles += rate_data_cycles(&channel->rate, &load);
  channel->unopposed_cycles += rate_data_cycles(&channel->unopposed, &load);
  transfers->issue_cycles += load.issue;
  if (plan->arrays[a].multicast_loops == 0)
    transfers->latency_cycles = load.latency;
  else
    transfers->multicast_cycles +=
        times * (load.latency + cost_of_multicast(&plan->scenario->platform, step->moved[a]));
}

static void add_step(const Step *step, int64_t count, void *context) {
  Sums *sums = context;
  const double times = (double)count;
  sums->iterations += times * (double)step->iterations;
  sums->compute += times * step->compute_cycles;
  sums->sharing += times * step->sharing_cycles;
  sums->summing += times * step->summing_cycles;
  for (int a = 0; a < sums->channels.plan->scenario->kernel.array_count; a++)
    if (step->moved[a].bytes > 0) add_transfer(sums, step, a, times);
}

static Rate full_contention(const Channels *channels, int c, bool opposed) {
  return channels->plain ? contention_full(channels->plan, (Direction)c, opposed)
                         : mixed_traffic_full(channels, c, opposed);
}

// The directions of a link slow each other only for as long as the one with less to move has data.
static void limit_opposition(Sums *sums) {
  const Channels *channels = &sums->channels;
  double longest[LINKS][DIRECTIONS] = {{0}};
  for (int c = 0; c < channels->count; c++) {
    double *side = &longest[channels_link(channels, c)][channels_direction(channels, c)];
    *side = larger(*side, sums->of[c].parts.data_cycles);
  }
  for (int c = 0; c < channels->count; c++) {
    ChannelSums *channel = &sums->of[c];
    const double *sides = longest[channels_link(channels, c)], data = channel->parts.data_cycles;
    const double together = smaller(sides[DIRECTION_GET], sides[DIRECTION_PUT]);
    if (data <= together || data == channel->unopposed_cycles) continue;
    const double opposed = together / data;
    channel->parts.data_cycles = blended(opposed, data, channel->unopposed_cycles);
    channel->rate.contenders = blended(opposed, channel->rate.contenders, channel->unopposed.contenders);
    channel->rate.bus = blended(opposed, channel->rate.bus, channel->unopposed.bus);
  }
}

static TransferParts mean_transfers(const TransferParts *sum, const Rate *rate, double steps) {
  return (TransferParts){.commands = sum->commands / steps,
                         .lines = sum->lines / steps,
                         .bytes = sum->bytes / steps,
                         .contenders = rate->contenders,
                         .per_byte = rate->bus,
                         .setup_cycles = sum->setup_cycles / steps,
                         .data_cycles = sum->data_cycles / steps,
                         .multicast_cycles = sum->multicast_cycles / steps,
                         .issue_cycles = sum->issue_cycles / steps,
                         .latency_cycles = sum->latency_cycles};
}

static double busy_cycles(const TransferParts *parts) {
  return parts->setup_cycles + parts->data_cycles + parts->multicast_cycles;
}

static double transfer_cycles(const BalanceParts *parts) {
  const double get = busy_cycles(&parts->transfers[DIRECTION_GET]), put = busy_cycles(&parts->transfers[DIRECTION_PUT]);
  return (parts->one_channel ? get + put : larger(get, put)) * parts->workers_per_channel;
}

// Puts the side channels in the place of the worker's own, if one of them is busier.
static void prefer_side_channels(const Sums *sums, double steps, BalanceParts *parts) {
  const Channels *channels = &sums->channels;
  for (int c = DIRECTIONS; c < channels->count; c++) {
    const Channel *channel = &channels->at[c];
    BalanceParts side = *parts;
    side.workers_per_channel = 1;
    side.one_channel = channel->partner != NO_CHANNEL;
    side.transfers[channel->direction] = mean_transfers(&sums->of[c].parts, &sums->of[c].rate, steps);
    if (side.one_channel)
      side.transfers[1 - channel->direction] =
          mean_transfers(&sums->of[channel->partner].parts, &sums->of[channel->partner].rate, steps);
    const bool busier =
        busy_cycles(&side.transfers[channel->direction]) > busy_cycles(&parts->transfers[channel->direction]);
    const double ours = transfer_cycles(&side), theirs = transfer_cycles(parts);
    if (ours > theirs || (ours == theirs && busier)) *parts = side;
  }
}

BalanceParts model_balance_parts(const Plan *plan) {
  const Share share = plan_share(plan, share_busiest(plan));
  Sums sums; // mostly room for channels that the worker does not have
  channels_find(plan, &sums.channels);
  sums.iterations = sums.compute = sums.sharing = sums.summing = 0;
  for (int c = 0; c < sums.channels.count; c++) {
    const Rate rate = full_contention(&sums.channels, c, true);
    const bool couples = link_couples_directions(&plan->scenario->platform.bus);
    sums.of[c] = (ChannelSums){.rate = rate, .unopposed = couples ? full_contention(&sums.channels, c, false) : rate};
  }
  const double steps = (double)share_tally(plan, &share, add_step, &sums);
  limit_opposition(&sums);
  const double channels = (double)dma_usable_channels(&plan->scenario->platform.dma);
  BalanceParts parts = {.one_channel = contention_one_channel(plan),
                        .workers_per_channel =
                            channels > 0 ? sums.of[DIRECTION_GET].rate.cluster_workers / channels : 1,
                        .iterations = sums.iterations / steps,
                        .compute_cycles = sums.compute / steps,
                        .sharing_cycles = sums.sharing / steps,
                        .summing_cycles = sums.summing / steps};
  for (int d = 0; d < DIRECTIONS; d++) parts.transfers[d] = mean_transfers(&sums.of[d].parts, &sums.of[d].rate, steps);
  prefer_side_channels(&sums, steps, &parts);
  const double transfer = transfer_cycles(&parts),
               compute = parts.compute_cycles + parts.sharing_cycles + parts.summing_cycles;
  // A tie is in the computation regime, whichever way the rounding fell.
  parts.balance = (Balance){fabs(transfer - compute) < ROUNDING * compute ? compute : transfer, compute};
  return parts;
}

Balance model_balance(const Plan *plan) { return model_balance_parts(plan).balance; }
