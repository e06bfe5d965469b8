#include "models/mixed_traffic.h"

// A shared engine moves several of a worker's commands at once, but no more in all than it has channels.
static double transfers_of(const Channels *channels, int c, const Load *load, const Rate *rate) {
  const Plan *plan = channels->plan;
  const double copies = rate->mix.burst ? channels->at[c].copies : channels->at[c].mean_copies;
  const double shared = (double)plan->scenario->platform.dma.shared_channels;
  if (c >= DIRECTIONS || shared == 0) return copies;
  return smaller(copies * clamped(load->commands, 1, shared), contention_most_transfers(plan, (double)plan->workers));
}

// The rate while so many transfers of the step are unfinished, counting those of all workers.
static Rate rate_among(const Plan *plan, Home link, Direction direction, const Mix *mix, double transfers) {
  Contention contention = mix->background[link];
  contention.own += 1 + mix->in_phase * larger(0, transfers - 1);
  return link == HOME_MEMORY ? contention_rate(plan, direction, &contention) : contention_in_middle(plan, &contention);
}

// The transfers begin together and share the link equally, so they end in the order of their sizes.
static void share_link(const Channels *channels, const Demand *demand, const Rate *rate, int *order, int count,
                       double *data) {
  const Channel *any = &channels->at[order[0]];
  double transfers = 0, size[MOST_CHANNELS], moved = 0;
  for (int n = 0; n < count; n++) transfers += transfers_of(channels, order[n], &demand->moved[order[n]], rate);
  Rate shared = rate_among(channels->plan, any->link, any->direction, &rate->mix, transfers);
  for (int n = 0; n < count; n++) {
    const int c = order[n];
    size[c] = rate_data_cycles(&shared, &demand->moved[c]);
    int place = n;
    for (; place > 0 && size[order[place - 1]] > size[c]; place--) order[place] = order[place - 1];
    order[place] = c;
  }
  for (int n = 0; n < count; n++) {
    const double part = size[order[n]] - moved;
    if (part > 0 && n > 0) shared = rate_among(channels->plan, any->link, any->direction, &rate->mix, transfers);
    for (const int *c = order + n; part > 0 && c < order + count; c++)
      data[*c] += part / size[*c] * rate_data_cycles(&shared, &demand->moved[*c]);
    moved += part;
    transfers -= transfers_of(channels, order[n], &demand->moved[order[n]], rate);
  }
}

void mixed_traffic_data(const Channels *channels, const Demand *demand, const Rate rates[DIRECTIONS], double *data) {
  int order[LINKS][DIRECTIONS][MOST_CHANNELS], counts[LINKS][DIRECTIONS] = {{0}};
  for (int c = 0; c < channels->count; c++) {
    const Channel *channel = &channels->at[c];
    data[c] = 0;
    if (demand->moved[c].commands > 0)
      order[channel->link][channel->direction][counts[channel->link][channel->direction]++] = c;
  }
  for (int link = 0; link < LINKS; link++)
    for (int d = 0; d < DIRECTIONS; d++)
      if (counts[link][d] > 0) share_link(channels, demand, &rates[d], order[link][d], counts[link][d], data);
}

// The channels on one side of a link while all workers run.
typedef struct {
  double moving; // their mean number that move data
  double busy;   // the fraction of the time in which one of those does
} Usage;

static Usage usage_of(const Channels *channels, Home link, Direction direction, const double *busy) {
  Usage usage = {0, 0};
  for (int c = 0; c < channels->count; c++) {
    const Channel *channel = &channels->at[c];
    if (channel->link != link || channel->direction != direction) continue;
    usage.moving += channel->mean_copies * busy[c];
    usage.busy += channel->mean_copies * busy[c] * smaller(1, busy[c]);
  }
  if (usage.moving > 0) usage.busy /= usage.moving;
  return usage;
}

static double fraction_of_others(const Plan *plan, double others) {
  return plan->workers > 1 ? others / (double)(plan->workers - 1) : 0;
}

Rate mixed_traffic_mean(const Channels *channels, Home link, Direction direction, const Mix *mix) {
  return rate_among(channels->plan, link, direction, mix, channels_on_link(channels, link, direction));
}

static Rate rate_of_mix(const Channels *channels, Direction direction, const Mix *mix) {
  const Plan *plan = channels->plan;
  Rate rate = mixed_traffic_mean(channels, HOME_MEMORY, direction, mix);
  rate.cluster_workers = larger(1, rate.cluster_workers * channels->at[direction].copies / (double)plan->workers);
  rate.mix = *mix;
  return rate;
}

Rate mixed_traffic_rate(const Channels *channels, Direction direction, const Phases *phases, const double *busy) {
  const Plan *plan = channels->plan;
  const double apart = phases->workers - phases->in_phase, opponents = phases->opposes_itself ? phases->workers : apart;
  Mix mix = {.in_phase = plan->workers > 1 ? fraction_of_others(plan, phases->in_phase - 1) : 1};
  for (Home link = 0; link < (Home)LINKS; link++) {
    const Usage own = usage_of(channels, link, direction, busy), other = usage_of(channels, link, 1 - direction, busy);
    Contention *traffic = &mix.background[link];
    traffic->workers = phases->workers;
    traffic->own = larger(0, own.moving - own.busy) * fraction_of_others(plan, apart);
    const double opposite = other.moving * phases->concurrency * opponents / (double)plan->workers;
    if (opposite <= 0) continue;
    const double each = other.busy * phases->concurrency,
                 groups = smaller(opponents / phases->in_phase, opposite / each);
    traffic->opposed = groups * each / larger(1, 1 + (groups - 1) * each);
    traffic->opposite = opposite / traffic->opposed;
  }
  return rate_of_mix(channels, direction, &mix);
}

Rate mixed_traffic_burst(const Channels *channels, Direction direction, double workers, double running) {
  const Plan *plan = channels->plan;
  Mix mix = {.burst = true, .in_phase = plan->workers > 1 ? fraction_of_others(plan, workers - 1) : 1};
  for (int link = 0; link < LINKS; link++) mix.background[link].workers = larger(workers, running);
  return rate_of_mix(channels, direction, &mix);
}

Rate mixed_traffic_full(const Channels *channels, int channel, bool opposed) {
  const Plan *plan = channels->plan;
  const Channel *ours = &channels->at[channel];
  const double workers = (double)plan->workers;
  double transfers[DIRECTIONS] = {0, 0};
  for (int c = 0; c < channels->count; c++) {
    const Channel *other = &channels->at[c];
    if (other->link != ours->link || other->bytes == 0 || ours->bytes == 0 || c == ours->partner) continue;
    const double copies =
        c < DIRECTIONS ? smaller(other->copies, contention_most_transfers(plan, workers)) : other->copies;
    const double lasts = other->bytes / other->copies / (ours->bytes / ours->copies);
    transfers[other->direction] += copies * (other->direction == ours->direction ? smaller(1, lasts) : 1);
  }
  const double opposite = transfers[1 - ours->direction];
  const Contention contention = {workers, larger(1, transfers[ours->direction]), opposite, opposed && opposite > 0};
  return ours->link == HOME_MEMORY ? contention_rate(plan, ours->direction, &contention)
                                   : contention_in_middle(plan, &contention);
}

void mixed_traffic_blend(double weight, const Mix *other, Mix *mix) {
  mix->in_phase = blended(weight, mix->in_phase, other->in_phase);
  for (int link = 0; link < LINKS; link++) {
    Contention *traffic = &mix->background[link];
    const Contention *apart = &other->background[link];
    const double opposite = blended(weight, traffic->opposite * traffic->opposed, apart->opposite * apart->opposed);
    traffic->own = blended(weight, traffic->own, apart->own);
    traffic->opposed = blended(weight, traffic->opposed, apart->opposed);
    traffic->opposite = opposite > 0 ? opposite / traffic->opposed : 0;
  }
}
