#include "models/breakdown.h"
#include "models/contention.h"
#include "models/share_totals.h"

#include <math.h>

typedef struct {
  const Plan *plan;
  Rate rates[DIRECTIONS], unopposed[DIRECTIONS]; // while the other direction moves data too, and while it does not
  double unopposed_cycles[DIRECTIONS];
  BalanceParts parts; // the sums over the steps
} Sums;

static void add_step(const Step *step, int64_t count, void *context) {
  Sums *sums = context;
  const Scenario *scenario = sums->plan->scenario;
  const double times = (double)count;
  sums->parts.iterations += times * (double)step->iterations;
  sums->parts.compute_cycles += times * step->compute_cycles;
  sums->parts.sharing_cycles += times * step->sharing_cycles;
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    if (step->moved[a].bytes == 0) continue;
    const Direction direction = scenario->kernel.arrays[a].direction;
    const Cost cost = cost_of_transfer(&scenario->platform, direction, step->moved[a]);
    Load load = {0};
    load_add(&load, &cost, times);
    TransferParts *transfers = &sums->parts.transfers[direction];
    transfers->commands += load.commands;
    transfers->lines += times * (double)step->moved[a].lines;
    transfers->bytes += load.bytes;
    transfers->setup_cycles += load.setup;
    transfers->data_cycles += rate_data_cycles(&sums->rates[direction], &load);
    sums->unopposed_cycles[direction] += rate_data_cycles(&sums->unopposed[direction], &load);
    transfers->issue_cycles += load.issue;
    transfers->latency_cycles = load.latency;
  }
}

// The directions slow each other only for as long as the one with less to move has data.
static void limit_opposition(Sums *sums) {
  TransferParts *transfers = sums->parts.transfers;
  const double together = smaller(transfers[DIRECTION_GET].data_cycles, transfers[DIRECTION_PUT].data_cycles);
  for (int d = 0; d < DIRECTIONS; d++) {
    if (transfers[d].data_cycles == together || transfers[d].data_cycles == sums->unopposed_cycles[d]) continue;
    const double opposed = together / transfers[d].data_cycles;
    transfers[d].data_cycles = blended(opposed, transfers[d].data_cycles, sums->unopposed_cycles[d]);
    sums->rates[d].contenders = blended(opposed, sums->rates[d].contenders, sums->unopposed[d].contenders);
    sums->rates[d].bus = blended(opposed, sums->rates[d].bus, sums->unopposed[d].bus);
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
                         .issue_cycles = sum->issue_cycles / steps,
                         .latency_cycles = sum->latency_cycles};
}

static Balance balance_of(const BalanceParts *parts) {
  const TransferParts *gets = &parts->transfers[DIRECTION_GET], *puts = &parts->transfers[DIRECTION_PUT];
  const double get = gets->setup_cycles + gets->data_cycles, put = puts->setup_cycles + puts->data_cycles;
  const double transfer = (parts->one_channel ? get + put : larger(get, put)) * parts->workers_per_channel;
  const double compute = parts->compute_cycles + parts->sharing_cycles;
  // A tie is in the computation regime, whichever way the rounding fell.
  return (Balance){fabs(transfer - compute) < ROUNDING * compute ? compute : transfer, compute};
}

BalanceParts model_balance_parts(const Plan *plan) {
  const Share share = plan_share(plan, share_busiest(plan));
  Sums sums = {.plan = plan};
  for (Direction d = 0; d < (Direction)DIRECTIONS; d++) {
    sums.rates[d] = contention_full(plan, d, true);
    sums.unopposed[d] = contention_couples(plan) ? contention_full(plan, d, false) : sums.rates[d];
  }
  const double steps = (double)share_tally(plan, &share, add_step, &sums);
  limit_opposition(&sums);
  const double channels = (double)plan->scenario->platform.dma.shared_channels;
  BalanceParts parts = {.one_channel = contention_one_channel(plan),
                        .workers_per_channel = channels > 0 ? sums.rates[DIRECTION_GET].cluster_workers / channels : 1,
                        .iterations = sums.parts.iterations / steps,
                        .compute_cycles = sums.parts.compute_cycles / steps,
                        .sharing_cycles = sums.parts.sharing_cycles / steps};
  for (int d = 0; d < DIRECTIONS; d++)
    parts.transfers[d] = mean_transfers(&sums.parts.transfers[d], &sums.rates[d], steps);
  parts.balance = balance_of(&parts);
  return parts;
}

Balance model_balance(const Plan *plan) { return model_balance_parts(plan).balance; }
