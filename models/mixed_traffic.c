#include "models/mixed_traffic.h"

#include "schedule/cost.h"

// Of all the workers, this one included.
static double share_in_phase(const Plan *plan, const Mix *mix) {
  return blended(mix->in_phase, 1, 1 / (double)plan->workers);
}

static double copies_of(const Channels *channels, int c, const Demand *demand, const Mix *mix) {
  return larger(1, demand->terms[c].share * (mix->burst ? channels->at[c].copies : channels->at[c].step_copies));
}

// A shared engine moves several of a worker's commands at once, but no more in all than it has channels.
static double transfers_of(const Channels *channels, int c, const Demand *demand, const Mix *mix) {
  const Plan *plan = channels->plan;
  const double copies = copies_of(channels, c, demand, mix),
               shared = (double)dma_usable_channels(&plan->scenario->platform.dma);
  if (c >= DIRECTIONS || shared == 0) return copies;
  return smaller(copies * clamped(demand->moved[c].commands, 1, shared),
                 contention_most_transfers(plan, (double)plan->workers) / share_in_phase(plan, mix));
}

// How many workers' loads each of those transfers moves, one after another.
static double turns_of(const Channels *channels, int c, const Demand *demand, const Mix *mix) {
  return c < DIRECTIONS ? copies_of(channels, c, demand, mix) / transfers_of(channels, c, demand, mix) : 1;
}

// Of the bytes on the bus, those that cross the first cluster's link.
static double share_nearby(const Channels *channels, Direction direction) {
  double nearby = 0;
  for (const Channel *channel = channels->at; channel < channels->at + channels->count; channel++)
    if (channel->link == HOME_MEMORY && channel->direction == direction && channel->copies > 0)
      nearby += channel->bytes * channel->nearby / channel->copies;
  return nearby / larger(1, (double)channels->plan->moved_bytes[direction]);
}

// The rate while so many transfers of the step are unfinished, counting those of all workers.
static Rate rate_among(const Channels *channels, Home link, Direction direction, const Mix *mix, double transfers) {
  const Plan *plan = channels->plan;
  Contention contention = mix->background[link];
  contention.own = smaller(contention.own + larger(1, transfers * share_in_phase(plan, mix)),
                           larger(1, channels->most[link][direction]));
  contention.opposite = smaller(contention.opposite, channels->most[link][1 - direction]);
  if (link == HOME_MIDDLE) return contention_in_middle(plan, &contention);
  Rate rate = contention_rate(plan, direction, &contention);
  if (rate.link > 0)
    rate.link = larger(rate.link, plan->scenario->platform.cluster.link_per_byte * contention.own *
                                      share_nearby(channels, direction));
  return rate;
}

// The transfers begin together and share the link equally, so they end in the order of their sizes.
static void share_link(const Channels *channels, const Demand *demand, const Rate *rate, int *order, int count,
                       double *data) {
  const Channel *any = &channels->at[order[0]];
  double transfers = 0, size[MOST_CHANNELS], moved = 0;
  for (int n = 0; n < count; n++) transfers += transfers_of(channels, order[n], demand, &rate->mix);
  Rate shared = rate_among(channels, any->link, any->direction, &rate->mix, transfers);
  for (int n = 0; n < count; n++) {
    const int c = order[n];
    size[c] = rate_data_cycles(&shared, &demand->moved[c]) * turns_of(channels, c, demand, &rate->mix);
    int place = n;
    for (; place > 0 && size[order[place - 1]] > size[c]; place--) order[place] = order[place - 1];
    order[place] = c;
  }
  for (int n = 0; n < count; n++) {
    const double part = size[order[n]] - moved;
    if (part > 0 && n > 0) shared = rate_among(channels, any->link, any->direction, &rate->mix, transfers);
    for (const int *c = order + n; part > 0 && c < order + count; c++)
      data[*c] += part / size[*c] * rate_data_cycles(&shared, &demand->moved[*c]);
    moved += part;
    transfers -= transfers_of(channels, order[n], demand, &rate->mix);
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

double mixed_traffic_alone(const Channels *channels, const Demand *demand, const Rate *rate, int channel) {
  const Channel *ours = &channels->at[channel];
  const Rate alone = rate_among(channels, ours->link, ours->direction, &rate->mix,
                                transfers_of(channels, channel, demand, &rate->mix));
  return rate_data_cycles(&alone, &demand->moved[channel]);
}

// The channels on one side of a link while all workers run.
typedef struct {
  double moving; // their mean number that move data
  double busy;   // the fraction of the time in which one of those does
} Usage;

// A shared engine has only those channels to spare that the workers `in_phase` do not take.
static Usage usage_of(const Channels *channels, Home link, Direction direction, const double *busy, double in_phase) {
  const Plan *plan = channels->plan;
  const bool shared = plan->scenario->platform.dma.shared_channels > 0;
  const double spare = shared ? larger(0, contention_most_transfers(plan, (double)plan->workers) - in_phase) : INFINITY;
  Usage usage = {0, 0};
  for (int c = 0; c < channels->count; c++) {
    const Channel *channel = &channels->at[c];
    if (channel->link != link || channel->direction != direction) continue;
    const double moving = smaller(channel->mean_copies * busy[c], c < DIRECTIONS ? spare : INFINITY);
    usage.moving += moving;
    usage.busy += moving * smaller(1, busy[c]);
  }
  if (usage.moving > 0) usage.busy /= usage.moving;
  return usage;
}

double mixed_traffic_others(const Channels *channels, const Demand *demand, Home link, Direction direction,
                            const Mix *mix, const double *busy) {
  double moving = 0, squares = 0;
  for (int c = 0; c < channels->count; c++) {
    if (channels->at[c].link != link || channels->at[c].direction != direction || demand->moved[c].commands == 0)
      continue;
    const double transfers = transfers_of(channels, c, demand, mix) * busy[c];
    moving += transfers;
    squares += transfers * busy[c];
  }
  return moving > 0 ? larger(0, moving - squares / moving) : 0;
}

static double fraction_of_others(const Plan *plan, double others) {
  return plan->workers > 1 ? others / (double)(plan->workers - 1) : 0;
}

Rate mixed_traffic_mean(const Channels *channels, Home link, Direction direction, const Mix *mix) {
  return rate_among(channels, link, direction, mix, channels_on_link(channels, link, direction));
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
  const double apart = phases->workers - phases->in_phase;
  const double opponents = phases->workers - (phases->opposes_itself ? 0 : phases->in_phase);
  Mix mix = {.in_phase = plan->workers > 1 ? fraction_of_others(plan, phases->in_phase - 1) : 1};
  for (Home link = 0; link < (Home)LINKS; link++) {
    const Usage own = usage_of(channels, link, direction, busy, phases->in_phase),
                other = usage_of(channels, link, 1 - direction, busy, 0);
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
