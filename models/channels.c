#include "models/channels.h"

#include "base/count.h"
#include "models/grid_classes.h"
#include "schedule/cost.h"

#include <string.h>

// Only senders get what is multicast, and only the roots of a split reduction move its sums.
static double workers_that_move(const Plan *plan, const ArrayPlan *array) {
  const bool sums = array->direction == DIRECTION_PUT || array->holds_sums;
  int64_t workers = plan->workers;
  for (int loop = 0; loop < plan->scenario->kernel.loop_count; loop++)
    if ((array->multicast_loops >> loop & 1U) != 0 || (sums && plan->reduces[loop])) workers /= plan->grid[loop];
  return (double)workers;
}

// Where a group's cores have one tile each along a loop, the last may be shorter. This is the mean size of their boxes,
// relative to the leader's.
static double mean_size(const Channels *channels, int a) {
  const Plan *plan = channels->plan;
  const Kernel *kernel = &plan->scenario->kernel;
  double size = 1;
  for (const Level *level = plan->levels; level < plan->levels + plan->level_count; level++) {
    const int loop = level->loop;
    if ((channels->coupled_loops >> loop & 1U) != 0 && level->count == plan->grid[loop] &&
        array_uses_loop(&kernel->arrays[a], loop))
      size *= (double)kernel->loops[loop].trips / (double)(level->count * plan->scenario->schedule.tile[loop]);
  }
  return size;
}

static double movers_in_first_cluster(const Plan *plan, int a) {
  const Platform *platform = &plan->scenario->platform;
  const int64_t workers = MIN(plan->workers, plan->workers_per_cluster);
  if (plan->parts == NULL || (platform->cluster.link_per_byte == 0 && platform->dma.shared_channels == 0))
    return (double)workers;
  const bool sums = plan->arrays[a].direction == DIRECTION_PUT || plan->arrays[a].holds_sums;
  double movers = 0;
  for (const Part *part = plan->parts; part < plan->parts + workers; part++)
    movers += (part->receives >> a & 1U) == 0 && !(sums && part->hands_over);
  return movers;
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
  channels->movers[a] = workers_that_move(plan, array) * mean_size(channels, a);
  if (array->direction == DIRECTION_PUT || !array->constant) channel->depth = MIN(channel->depth, array->depth);
  channel->bytes += (double)array->moved_bytes + (double)array->middle_bytes;
  if (array->moved_bytes == 0 && array->middle_bytes == 0) return;
  channel->nearby = MAX(channel->nearby, movers_in_first_cluster(plan, a));
  channel->step_copies = channel->mean_copies = channel->copies = MAX(channel->copies, workers_that_move(plan, array));
}

static void count_most_transfers(Channels *channels) {
  const Plan *plan = channels->plan;
  const int64_t shared = dma_usable_channels(&plan->scenario->platform.dma);
  memset(channels->most, 0, sizeof channels->most);
  for (int c = 0; c < channels->count; c++) {
    const Channel *channel = &channels->at[c];
    const bool on_engines = c < DIRECTIONS && shared > 0 && channel->copies > 0;
    channels->most[channel->link][channel->direction] +=
        on_engines ? (double)(shared * count_divide_up(plan->workers, plan->workers_per_cluster)) : channel->copies;
  }
}

void channels_find(const Plan *plan, Channels *channels) {
  const Kernel *kernel = &plan->scenario->kernel;
  const Dma *dma = &plan->scenario->platform.dma;
  bool uses_middle = false;
  channels->plan = plan;
  channels->staged = cost_is_staged(&plan->scenario->platform);
  channels->depth[DIRECTION_GET] = channels->depth[DIRECTION_PUT] = MAX_BUFFERS;
  for (int a = 0; a < kernel->array_count; a++) {
    const ArrayPlan *array = &plan->arrays[a];
    channels->of_array[a] = (uint8_t)array->direction;
    uses_middle |= kernel->arrays[a].home == HOME_MIDDLE;
    if (!array->resident && (array->direction == DIRECTION_PUT || !array->constant))
      channels->depth[array->direction] = MIN(channels->depth[array->direction], array->depth);
  }
  channels->plain = !uses_middle && !plan_uses_network(plan);
  channels->coupled_loops = channels->plain ? 0 : grid_coupled_loops(plan);
  channels->count = channels->plain ? DIRECTIONS : 0;
  if (channels->plain) return;
  add_pair(channels, HOME_MEMORY, dma->channels == 1 || dma->shared_channels > 0);
  if (uses_middle) add_pair(channels, HOME_MIDDLE, dma->channels == 1);
  for (int a = 0; a < kernel->array_count; a++)
    if (!plan->arrays[a].resident) assign_array(channels, a);
  count_most_transfers(channels);
}

double channels_on_link(const Channels *channels, Home link, Direction direction) {
  if (channels->plain) return link == HOME_MEMORY ? (double)channels->plan->workers : 0;
  double copies = 0;
  for (const Channel *channel = channels->at; channel < channels->at + channels->count; channel++)
    if (channel->link == link && channel->direction == direction) copies += channel->copies;
  return copies;
}
