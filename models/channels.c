#include "models/channels.h"

// Only senders get what is multicast, and only the roots of a split reduction move its sums.
static double workers_that_move(const Plan *plan, const ArrayPlan *array) {
  const bool sums = array->direction == DIRECTION_PUT || array->holds_sums;
  int64_t workers = plan->workers;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++)
    if ((array->multicast_loops >> loop & 1U) != 0 || (sums && plan->reduces[loop])) workers /= plan->grid[loop];
  return (double)workers;
}

static int add_channel(Channels *channels, Direction direction, Home link, unsigned multicast_loops) {
  channels->at[channels->count] = (Channel){.direction = direction,
                                            .link = link,
                                            .multicast_loops = multicast_loops,
                                            .partner = NO_CHANNEL,
                                            .depth = MAX_BUFFERS};
  return channels->count++;
}

static void add_pair(Channels *channels, Home link, bool one_channel) {
  const int gets = add_channel(channels, DIRECTION_GET, link, 0), puts = add_channel(channels, DIRECTION_PUT, link, 0);
  if (!one_channel) return;
  channels->at[gets].partner = puts;
  channels->at[puts].partner = gets;
}

static void assign_array(Channels *channels, int a) {
  const Plan *plan = channels->plan;
  const ArrayPlan *array = &plan->arrays[a];
  const Home link = plan->scenario->kernel.arrays[a].home;
  const int c = array->multicast_loops != 0 ? add_channel(channels, array->direction, link, array->multicast_loops)
                                            : (int)(DIRECTIONS * link + array->direction);
  Channel *channel = &channels->at[c];
  channels->of_array[a] = (uint8_t)c;
  if (array->direction == DIRECTION_PUT || !array->constant) channel->depth = MIN(channel->depth, array->depth);
  channel->bytes += (double)array->moved_bytes + (double)array->middle_bytes;
  if (array->moved_bytes > 0 || array->middle_bytes > 0)
    channel->mean_copies = channel->copies = MAX(channel->copies, workers_that_move(plan, array));
}

void channels_find(const Plan *plan, Channels *channels) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Dma *dma = &plan->scenario->platform.dma;
  bool uses_middle = false;
  channels->plan = plan;
  channels->depth[DIRECTION_GET] = channels->depth[DIRECTION_PUT] = MAX_BUFFERS;
  for (int a = 0; a < kernel->array_count; a++) {
    const ArrayPlan *array = &plan->arrays[a];
    channels->of_array[a] = (uint8_t)array->direction;
    uses_middle |= kernel->arrays[a].home == HOME_MIDDLE;
    if (!array->resident && (array->direction == DIRECTION_PUT || !array->constant))
      channels->depth[array->direction] = MIN(channels->depth[array->direction], array->depth);
  }
  channels->plain = !uses_middle && !plan->multicasts && !plan->splits;
  channels->count = channels->plain ? DIRECTIONS : 0;
  if (channels->plain) return;
  add_pair(channels, HOME_MEMORY, dma->channels == 1 || dma->shared_channels > 0);
  if (uses_middle) add_pair(channels, HOME_MIDDLE, dma->channels == 1);
  for (int a = 0; a < kernel->array_count; a++)
    if (!plan->arrays[a].resident) assign_array(channels, a);
}

double channels_on_link(const Channels *channels, Home link, Direction direction) {
  if (channels->plain) return link == HOME_MEMORY ? (double)channels->plan->workers : 0;
  double copies = 0;
  for (const Channel *channel = channels->at; channel < channels->at + channels->count; channel++)
    if (channel->link == link && channel->direction == direction) copies += channel->copies;
  return copies;
}
