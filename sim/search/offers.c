#include "search/offers.h"

#include "scenario/choices.h"
#include "scenario/kernel.h"

#include <math.h>
#include <string.h>

// A way of working that a search would try, if not for `unknown`.
typedef struct {
  const char *title;
  bool wanted;
  const char *unknown; // the key of a cost that it needs, or NULL if all are known
} Requirement;

typedef enum { WAY_EXCHANGE, WAY_BUFFER, WAY_COLLABORATIVE, WAY_MULTICAST, WAY_SPLIT, WAY_MIDDLE, WAY_STAGED } Way;
enum { WAYS = WAY_STAGED + 1 };

static const char *if_unknown(double cost, const char *key, const char *otherwise) {
  return isnan(cost) ? key : otherwise;
}

// The loops along which a grid may have several cores.
static unsigned grid_loops(const Scenario *scenario, const Choices *free, bool reductions) {
  const Kernel *kernel = &scenario->kernel;
  unsigned loops = 0;
  for (int loop = 0; loop < kernel->loop_count; loop++)
    if (free->grid[loop] && kernel->loops[loop].trips > 1 && kernel_reduces(kernel, loop) == reductions)
      loops |= 1U << loop;
  return kernel_is_rectangular(kernel) && scenario->platform.clusters * scenario->platform.cores > 1 ? loops : 0;
}

static bool could_multicast(const Scenario *scenario, unsigned loops) {
  const Kernel *kernel = &scenario->kernel;
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    if ((loops >> loop & 1U) == 0 && scenario->schedule.grid[loop] <= 1) continue;
    for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
      if (array->home != HOME_SCRATCHPAD && !kernel_writes(kernel, array->name) && !array_uses_loop(array, loop))
        return true;
  }
  return false;
}

static bool any_loop(const bool flags[MAX_LOOPS]) { return memchr(flags, true, MAX_LOOPS) != NULL; }

static bool describes_lanes(const Platform *platform) {
  return platform->lanes.count > 1 || platform->lanes.issue > 0 || !isnan(platform->lanes.copy) ||
         platform->memory.latency > 0 || platform->memory.transaction > 0;
}

static bool describes_engine(const Platform *platform) {
  for (const DmaCosts *costs = platform->dma.costs; costs < platform->dma.costs + DIRECTIONS; costs++)
    if (costs->issue != 0 || costs->setup != 0 || costs->per_line != 0 || costs->per_command != 0) return true;
  return false;
}

// No way of moving data may win by being free, so a platform has those whose costs it gives.
static bool tries_lanes(const Scenario *scenario, const Choices *free) {
  return free->access && (scenario->schedule.automatic.access || describes_lanes(&scenario->platform));
}

static void list_requirements(const Scenario *scenario, const Choices *free, Requirement requirements[WAYS]) {
  const Platform *platform = &scenario->platform;
  const Kernel *kernel = &scenario->kernel;
  const bool dma = scenario->schedule.access == ACCESS_DMA, shares = dma && free->sharing && kernel_has_halo(kernel);
  const char *network =
      if_unknown(platform->network.per_byte, "platform.network.per_byte",
                 if_unknown(platform->network.synchronisation, "platform.network.synchronisation", NULL));
  requirements[WAY_EXCHANGE] = (Requirement){"sharing: exchange", shares, network};
  requirements[WAY_BUFFER] = (Requirement){
      "sharing: buffer", shares, if_unknown(platform->core.copy_per_byte, "platform.core.copy_per_byte", NULL)};
  requirements[WAY_COLLABORATIVE] = (Requirement){
      "fetch: collaborative",
      dma && free->fetch && platform->scratchpad.scope == SCOPE_CLUSTER && !schedule_has_grid(&scenario->schedule),
      if_unknown(curve_sum(&platform->cluster.barrier), "platform.cluster.barrier", NULL)};
  requirements[WAY_MULTICAST] =
      (Requirement){"multicast",
                    dma && free->multicast && kernel->dependence_count == 0 &&
                        could_multicast(scenario, grid_loops(scenario, free, false)),
                    if_unknown(platform->network.per_command, "platform.network.per_command", network)};
  requirements[WAY_SPLIT] = (Requirement){"split reductions",
                                          dma && grid_loops(scenario, free, true) != 0 &&
                                              kernel->dependence_count == 0 && !choices_avoid_coupling(scenario),
                                          network};
  requirements[WAY_MIDDLE] = (Requirement){
      "middle tiles",
      dma && any_loop(free->middle_tile) && platform->middle.size > 0 && !platform->middle.is_network &&
          kernel_is_rectangular(kernel) && kernel->producer_count == 0,
      if_unknown(platform->middle.per_byte.count > 0 ? curve_sum(&platform->middle.per_byte) : NAN,
                 "platform.middle.per_byte", if_unknown(platform->middle.setup, "platform.middle.setup", NULL))};
  requirements[WAY_STAGED] =
      (Requirement){"access: staged", tries_lanes(scenario, free),
                    if_unknown(platform->lanes.copy, "platform.lanes.copy",
                               if_unknown(platform->lanes.barrier, "platform.lanes.barrier", NULL))};
}

static void offer_if(Offers *offers, bool condition, Option option, int value) {
  offers->values[option] |= (unsigned)condition << value;
}

static bool has_reduction(const Kernel *kernel) {
  for (int loop = 0; loop < kernel->loop_count; loop++)
    if (kernel_reduces(kernel, loop) && kernel->loops[loop].trips > 1) return true;
  return false;
}

static bool needs_dma(const Scenario *scenario) {
  const Point given = point_of(&scenario->schedule);
  for (Option option = OPTION_MIDDLE; option < (Option)OPTIONS; option++)
    if (given.option[option] != 0) return true;
  return !kernel_is_rectangular(&scenario->kernel);
}

Offers offers_find(const Scenario *scenario, const Choices *free) {
  const Kernel *kernel = &scenario->kernel;
  const Point given = point_of(&scenario->schedule);
  Requirement requirements[WAYS];
  bool works[WAYS];
  list_requirements(scenario, free, requirements);
  for (int way = 0; way < WAYS; way++) works[way] = requirements[way].wanted && requirements[way].unknown == NULL;

  Offers offers = {0};
  for (Option option = 0; option < (Option)OPTIONS; option++) offer_if(&offers, true, option, given.option[option]);
  if (tries_lanes(scenario, free) && !needs_dma(scenario)) {
    if (describes_lanes(&scenario->platform) && !describes_engine(&scenario->platform))
      offers.values[OPTION_ACCESS] = 0;
    offer_if(&offers, true, OPTION_ACCESS, ACCESS_DIRECT);
    offer_if(&offers, works[WAY_STAGED], OPTION_ACCESS, ACCESS_STAGED);
  }
  offer_if(&offers, free->allocation && offers_include(&offers, OPTION_ACCESS, ACCESS_STAGED), OPTION_ALLOCATION,
           ALLOCATION_MIN);
  if (!offers_include(&offers, OPTION_ACCESS, ACCESS_DMA)) return offers;

  offers.grid_loops = grid_loops(scenario, free, false) | (works[WAY_SPLIT] ? grid_loops(scenario, free, true) : 0);
  // A grid along the only output loop deals as chunks do.
  const bool several = (offers.grid_loops & (offers.grid_loops - 1)) != 0;
  offer_if(&offers, several || works[WAY_SPLIT] || works[WAY_MULTICAST], OPTION_GRID, 1);
  offer_if(&offers, works[WAY_MULTICAST], OPTION_MULTICAST, MULTICAST_ON);
  offer_if(&offers, works[WAY_MIDDLE], OPTION_MIDDLE, 1);
  offer_if(&offers,
           free->partial_sums && has_reduction(kernel) && kernel_is_rectangular(kernel) &&
               kernel->dependence_count == 0,
           OPTION_PARTIAL_SUMS, PARTIAL_SUMS_SPILL);
  offer_if(&offers, works[WAY_EXCHANGE], OPTION_SHARING, SHARING_EXCHANGE);
  offer_if(&offers, works[WAY_BUFFER], OPTION_SHARING, SHARING_BUFFER);
  offer_if(&offers, works[WAY_COLLABORATIVE], OPTION_FETCH, FETCH_COLLABORATIVE);
  return offers;
}

static void select_if_offered(const Offers *offers, Point *point, Option option, int value) {
  if (point->option[option] != value && offers_include(offers, option, value))
    offers_select(offers, point, option, value);
}

void offers_select(const Offers *offers, Point *point, Option option, int value) {
  point->option[option] = (uint8_t)value;
  if (option == OPTION_ACCESS) {
    if (value != ACCESS_STAGED) select_if_offered(offers, point, OPTION_ALLOCATION, ALLOCATION_MAX);
    for (Option other = OPTION_MIDDLE; other < (Option)OPTIONS && value != ACCESS_DMA; other++)
      select_if_offered(offers, point, other, 0);
    return;
  }
  if (option == OPTION_GRID && value == 0) select_if_offered(offers, point, OPTION_MULTICAST, MULTICAST_OFF);
  if (value == 0) return;
  select_if_offered(offers, point, OPTION_ACCESS, option == OPTION_ALLOCATION ? ACCESS_STAGED : ACCESS_DMA);
  if (option == OPTION_MULTICAST) select_if_offered(offers, point, OPTION_GRID, 1);
  const bool exchanges = point->option[OPTION_SHARING] == SHARING_EXCHANGE;
  if (option == OPTION_FETCH || (option == OPTION_SHARING && exchanges))
    select_if_offered(offers, point, OPTION_GRID, 0);
  if (option == OPTION_SHARING && exchanges) select_if_offered(offers, point, OPTION_PARTIAL_SUMS, PARTIAL_SUMS_KEEP);
  if (option == OPTION_GRID) select_if_offered(offers, point, OPTION_FETCH, FETCH_LIBERAL);
  if ((option == OPTION_GRID || option == OPTION_PARTIAL_SUMS) && exchanges)
    select_if_offered(offers, point, OPTION_SHARING, SHARING_REPLICATE);
}

bool offers_lack_lines(const Scenario *scenario, const Choices *free) {
  const Kernel *kernel = &scenario->kernel;
  bool cuts = false;
  for (int loop = 0; loop < kernel->loop_count; loop++) cuts |= free->tile[loop] && kernel->loops[loop].trips > 1;
  for (const Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++)
    if (array->dimensions > 1 && isnan(scenario->platform.dma.costs[array->direction].per_line))
      return cuts && scenario->schedule.access == ACCESS_DMA;
  return false;
}

GPtrArray *offers_list_skipped(const Scenario *scenario, const Choices *free) {
  GPtrArray *skipped = g_ptr_array_new_with_free_func(g_free);
  Requirement requirements[WAYS];
  list_requirements(scenario, free, requirements);
  for (const Requirement *way = requirements; way < requirements + WAYS; way++)
    if (way->wanted && way->unknown != NULL)
      g_ptr_array_add(skipped, g_strdup_printf("%s, since %s is unknown", way->title, way->unknown));
  return skipped;
}
