#include "support/random_scenario.h"

#include "base/count.h"
#include "scenario/keys.h"
#include "support/random_draw.h"
#include "support/random_kernel.h"

const char *random_feature_name(int bit) {
  static const char *const NAMES[FEATURES] = {
      "sharing: buffer", "sharing: exchange", "collaborative fetch", "shared engine",   "queue",
      "largest command", "alignment",         "cluster link",        "variation",       "buffers for each array",
      "loop order",      "middle level",      "costs by direction",  "bus per_command", "concurrent rate",
      "host staging"};
  return NAMES[bit];
}

static Curve constant_curve(double value) { return (Curve){.count = 1, .points = {{1, value}}}; }

// A table's total bandwidth mostly rises with q, as the P2012's does, and now and then falls.
static Curve draw_alpha(GRand *random) {
  Curve alpha = constant_curve(figure(random, 0.03, 1));
  if (chance(random, 0.7)) return alpha;
  for (const int count = (int)between(random, 2, 5); alpha.count < count; alpha.count++) {
    alpha.points[alpha.count].at = 2 * alpha.points[alpha.count - 1].at;
    alpha.points[alpha.count].value = alpha.points[alpha.count - 1].value * figure(random, 1.2, 2.15);
  }
  return alpha;
}

static DmaCosts draw_dma_costs(GRand *random, double alpha) {
  DmaCosts costs;
  costs.issue = sometimes(random, 0.35, 5, 100);
  costs.setup = sometimes(random, 0.9, 20, 600);
  costs.per_line = sometimes(random, 0.6, 1, 60);
  costs.per_byte = sometimes(random, 0.3, alpha / 2, alpha * 8);
  costs.latency = sometimes(random, 0.35, 20, 800);
  return costs;
}

static void draw_platform(GRand *random, const RandomOptions *options, Scenario *scenario) {
  Platform *platform = &scenario->platform;
  const int64_t cores = scenario->schedule.cores = between(random, options->least_cores, options->most_cores);
  platform->clusters = chance(random, 0.3) || (options->features & FEATURE_CLUSTER_LINK) ? between(random, 2, 4) : 1;
  platform->cores = count_divide_up(cores, platform->clusters) + between(random, 0, 1);
  platform->scratchpad.size = ROOMY;
  platform->scratchpad.scope = chance(random, 0.3) ? SCOPE_CLUSTER : SCOPE_CORE;
  const bool staggered = options->starts == STARTS_EITHER ? chance(random, 0.4) : options->starts == STARTS_STAGGERED;
  platform->host.launch = staggered ? figure(random, 5, 2000) : 0;
  platform->core.overhead = sometimes(random, 0.4, 5, 200);
  platform->dma.channels = chance(random, 0.3) ? 1 : 2;
  platform->bus.duplex = chance(random, 0.3) ? DUPLEX_HALF : DUPLEX_FULL;
  const Curve alpha = draw_alpha(random);
  const DmaCosts costs = draw_dma_costs(random, alpha.points[0].value);
  for (int d = 0; d < DIRECTIONS; d++) {
    platform->bus.costs[d].per_byte = alpha;
    platform->dma.costs[d] = costs;
  }
}

static void draw_preset(GRand *random, const RandomOptions *options, Scenario *scenario) {
  g_autofree Scenario *loaded = g_new(Scenario, 1);
  g_autofree char *yaml =
      g_strdup_printf("{platform: {preset: %s}, kernel: {preset: fetch, loops: {i: 1}}}",
                      options->presets[between(random, 1, g_strv_length((char **)options->presets)) - 1]);
  g_assert(scenario_load_text(loaded, yaml, NULL, NULL));
  Platform *platform = &scenario->platform;
  *platform = loaded->platform;
  platform->scratchpad.size = ROOMY;
  platform->dma.costs[DIRECTION_GET].per_line = platform->dma.costs[DIRECTION_PUT].per_line =
      sometimes(random, 0.8, 1, 60);
  scenario->schedule.cores =
      chance(random, 0.5) ? platform->cores : between(random, options->least_cores, platform->cores);
}

void random_platform(GRand *random, const RandomOptions *options, Scenario *scenario) {
  (options->presets != NULL ? draw_preset : draw_platform)(random, options, scenario);
}

unsigned random_features(GRand *random) {
  unsigned features = 0;
  for (const int64_t count = between(random, 3, 4); __builtin_popcount(features) < count;) {
    features |= 1U << between(random, 0, FEATURES - 1);
    // These exclude each other.
    if (features & FEATURE_EXCHANGE) features &= ~FEATURE_BUFFER_SHARING;
    if (features & FEATURE_SHARED_ENGINE) features &= ~FEATURE_STAGING;
  }
  return features;
}

static void draw_tiling(GRand *random, const RandomOptions *options, Scenario *scenario) {
  Kernel *kernel = &scenario->kernel;
  Schedule *schedule = &scenario->schedule;
  static const double LONGEST_TILE[] = {4096, 128, 32};
  double steps = (double)schedule->cores * spread(random, 0.5, (double)options->most_steps);
  for (int loop = 0; loop < kernel->loop_count; loop++) {
    const int loops_left = kernel->loop_count - loop;
    const double exponent = loops_left == 1 ? 1 : g_rand_double(random) * 2 / loops_left;
    const int64_t count = !options->short_rows ? llround(fmax(1, pow(steps, exponent)))
                          : loop > 0           ? between(random, 1, 5)
                                               : llround(fmax(1, steps / pow(3, loops_left - 1)));
    steps /= (double)count;
    int64_t tile = llround(spread(random, kernel->loop_count == 1 ? 16 : 2, LONGEST_TILE[kernel->loop_count - 1]));
    const int64_t tiles = options->most_trips ? MIN(count, options->most_trips) : count;
    if (options->most_trips && tile * tiles > options->most_trips)
      tile = between(random, 1, options->most_trips / tiles);
    const bool divides = options->whole_tiles || tiles == 1 || (!options->ragged && chance(random, 0.4));
    const int64_t missing = divides ? 0 : between(random, options->ragged && tile > 1, tile - 1);
    kernel->loops[loop].trips = tiles * tile - missing;
    schedule->tile[loop] = tile;
    schedule->middle_tile[loop] = kernel->loops[loop].trips;
    schedule->order[loop] = loop;
  }
  if (options->short_rows) scenario->platform.host.launch /= spread(random, 1, 100);
  schedule->buffers = chance(random, 0.25) ? 2 : between(random, 1, 5);
  schedule->middle_buffers = 2;
}

static void draw_engine_features(GRand *random, unsigned features, Platform *platform) {
  Dma *dma = &platform->dma;
  if (features & FEATURE_SHARED_ENGINE) dma->shared_channels = between(random, 1, 8);
  if (features & FEATURE_QUEUE) dma->queue = MAX(1, dma->shared_channels) * between(random, 1, 6);
  if (features & FEATURE_MAX_COMMAND) dma->max_command = (int64_t)256 << between(random, 0, 6);
  if (features & FEATURE_ALIGNMENT)
    dma->costs[DIRECTION_GET].alignment = dma->costs[DIRECTION_PUT].alignment = (int64_t)16 << between(random, 0, 3);
}

static void draw_bus_features(GRand *random, unsigned features, Platform *platform) {
  BusCosts *bus = platform->bus.costs;
  const double alpha = bus[DIRECTION_GET].per_byte.points[0].value;
  if (features & FEATURE_DIRECTIONAL_COSTS) {
    const double factor = figure(random, 0.4, 2.5);
    Curve *puts = &bus[DIRECTION_PUT].per_byte;
    for (int point = 0; point < puts->count; point++) puts->points[point].value *= factor;
    platform->dma.costs[DIRECTION_PUT] = draw_dma_costs(random, alpha * factor);
    platform->dma.costs[DIRECTION_PUT].alignment = platform->dma.costs[DIRECTION_GET].alignment;
  }
  if (features & FEATURE_CLUSTER_LINK) platform->cluster.link_per_byte = figure(random, alpha / 2, alpha * 6);
  if (features & FEATURE_PER_COMMAND) bus[0].per_command = bus[1].per_command = figure(random, 10, 1000);
  if ((features & FEATURE_STAGING) && platform->dma.shared_channels == 0) {
    platform->host.staging.setup = sometimes(random, 0.7, 20, 2000);
    platform->host.staging.per_byte = figure(random, alpha / 2, alpha * 16);
    platform->host.staging.slots = between(random, 1, 4);
  }
  if (features & FEATURE_CONCURRENT_RATE) {
    platform->bus.duplex = DUPLEX_FULL;
    for (int d = 0; d < DIRECTIONS; d++)
      bus[d].concurrent_per_byte = bus[d].per_byte.points[0].value * figure(random, 1.1, 2);
  }
}

static void draw_middle(GRand *random, Scenario *scenario) {
  const double alpha = scenario->platform.bus.costs[DIRECTION_GET].per_byte.points[0].value;
  scenario->platform.middle = (Middle){.size = ROOMY, .per_byte = constant_curve(figure(random, alpha / 8, alpha))};
  scenario->platform.middle.setup = figure(random, 10, 100);
  scenario->schedule.uses_middle = true;
  scenario->schedule.middle_buffers = between(random, 1, 3);
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) {
    const int64_t tile = scenario->schedule.tile[loop], trips = scenario->kernel.loops[loop].trips;
    const int64_t tiles = between(random, 1, count_divide_up(trips, tile));
    scenario->schedule.middle_tile[loop] = MIN(trips, tile * tiles);
  }
}

static void draw_schedule_features(GRand *random, unsigned features, Scenario *scenario) {
  Platform *platform = &scenario->platform;
  Schedule *schedule = &scenario->schedule;
  if (features & FEATURE_BUFFER_SHARING) {
    schedule->sharing = SHARING_BUFFER;
    platform->core.copy_per_byte = figure(random, 0.05, 2);
  }
  if (features & FEATURE_EXCHANGE) {
    schedule->sharing = SHARING_EXCHANGE;
    platform->network.per_byte = figure(random, 0.05, 1);
    platform->network.synchronisation = figure(random, 10, 400);
  }
  if (features & FEATURE_COLLABORATIVE) {
    schedule->fetch = FETCH_COLLABORATIVE;
    platform->scratchpad.scope = SCOPE_CLUSTER;
    platform->cluster.barrier = constant_curve(figure(random, 10, 300));
  }
  if (features & FEATURE_ARRAY_BUFFERS)
    for (int a = 0; a < scenario->kernel.array_count; a++) schedule->array_buffers[a] = between(random, 1, 5);
  if (features & FEATURE_LOOP_ORDER) {
    const int loops = scenario->kernel.loop_count, shift = (int)between(random, 1, MAX(1, loops - 1));
    for (int place = 0; place < loops; place++) schedule->order[place] = (place + shift) % loops;
  }
  if (features & FEATURE_VARIATION) {
    platform->variation = (Variation){.compute = figure(random, 0.02, 0.4), .repetitions = 1};
    platform->variation.transfer = figure(random, 0.02, 0.4);
    platform->variation.seed = between(random, 1, 1000);
  }
  if (features & FEATURE_MIDDLE) draw_middle(random, scenario);
}

void random_switch_on(GRand *random, unsigned features, Scenario *scenario) {
  draw_engine_features(random, features, &scenario->platform);
  draw_bus_features(random, features, &scenario->platform);
  draw_schedule_features(random, features, scenario);
}

static void draw_triangle(GRand *random, Scenario *scenario) {
  Loop *inner = &scenario->kernel.loops[1];
  int64_t *tile = &scenario->schedule.tile[1];
  const int64_t trips = scenario->kernel.loops[0].trips;
  *tile = count_divide_up(trips, MAX(1, count_divide_up(inner->trips, *tile)));
  inner->trips = scenario->schedule.middle_tile[1] = trips;
  inner->bounded = true;
  if (chance(random, 0.5)) {
    inner->bounds.high.per_loop[0] = 1;
  } else {
    inner->bounds.low.per_loop[0] = 1;
    inner->bounds.high.constant = trips - 1;
  }
}

// The pattern with which chips are measured: each core issues its commands back to back, and then waits for all.
static void draw_burst(GRand *random, Scenario *scenario) {
  Kernel *kernel = &scenario->kernel;
  Schedule *schedule = &scenario->schedule;
  Platform *platform = &scenario->platform;
  *kernel = (Kernel){.loop_count = 1, .array_count = 1, .loops = {{.name = "i"}}};
  kernel->arrays[0] = (Array){.name = "X", .element = 4, .dimensions = 1};
  kernel->arrays[0].direction = chance(random, 0.5) ? DIRECTION_GET : DIRECTION_PUT;
  kernel->arrays[0].index[0].low.per_loop[0] = kernel->arrays[0].index[0].high.per_loop[0] = 1;
  schedule->buffers = (int64_t)1 << between(random, 0, 8);
  schedule->tile[0] = (int64_t)8 << between(random, 0, 9);
  kernel->loops[0].trips = schedule->middle_tile[0] = schedule->cores * schedule->buffers * schedule->tile[0];
  platform->host.launch = platform->host.launch > 0 ? figure(random, 1, 100) : 0;
  platform->core.overhead = 0;
  const double faster = figure(random, 10, 100), alpha = platform->bus.costs[0].per_byte.points[0].value / faster;
  DmaCosts costs = {.issue = figure(random, 10, 60), .setup = sometimes(random, 0.3, 5, 60)};
  costs.per_byte = figure(random, alpha * 2, alpha * 20);
  costs.latency = figure(random, 300, 800);
  for (int d = 0; d < DIRECTIONS; d++) {
    Curve *table = &platform->bus.costs[d].per_byte;
    for (int point = 0; point < table->count; point++) table->points[point].value /= faster;
    platform->dma.costs[d] = costs;
  }
}

// Roughly the time of the busier direction for each iteration, while all the cores contend.
static double transfer_per_iteration(const Plan *plan) {
  const Scenario *scenario = plan->scenario;
  double cycles[DIRECTIONS] = {0};
  for (int a = 0; a < scenario->kernel.array_count; a++) {
    const Direction d = scenario->kernel.arrays[a].direction;
    const DmaCosts *dma = &scenario->platform.dma.costs[d];
    const ArrayPlan *array = &plan->arrays[a];
    cycles[d] +=
        dma->setup * (double)array->commands + dma->per_line * (double)array->lines +
        curve_shared(&scenario->platform.bus.costs[d].per_byte, (double)plan->workers) * (double)array->moved_bytes;
  }
  return fmax(cycles[0], cycles[1]) / (double)plan->iterations * (double)plan_share(plan, 0).team;
}

double random_compute(GRand *random, Costs costs, const Plan *plan) {
  if (costs == COSTS_INDEPENDENT) return sometimes(random, 0.95, 0.1, 50);
  const double balanced = transfer_per_iteration(plan);
  return costs == COSTS_BALANCED ? figure(random, balanced / 5, balanced * 5) : figure(random, balanced / 30, balanced);
}

void random_scenario(uint32_t seed, const RandomOptions *options, Scenario *scenario) {
  RandomOptions full = *options;
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  if (full.mixed) full.features |= random_features(random);
  if (!full.least_cores) full.least_cores = 1;
  if (!full.most_cores) full.most_cores = 24;
  if (!full.most_steps) full.most_steps = 40;
  if (!full.most_loops) full.most_loops = 3;
  const int least_loops =
      full.triangular || full.short_rows || (full.features & FEATURE_LOOP_ORDER) ? MIN(2, full.most_loops) : 1;
  const bool halo = full.features & (FEATURE_BUFFER_SHARING | FEATURE_EXCHANGE);
  g_auto(Plan) plan = {0};
  do {
    plan_clear(&plan);
    *scenario = (Scenario){0};
    random_kernel(random, least_loops, full.most_loops, halo, &scenario->kernel);
    random_platform(random, &full, scenario);
    draw_tiling(random, &full, scenario);
    if (full.burst) draw_burst(random, scenario);
    if (full.triangular) draw_triangle(random, scenario);
    random_switch_on(random, full.features, scenario);
  } while (!plan_init(&plan, scenario, NULL));
  scenario->kernel.compute = full.burst ? 0 : random_compute(random, full.costs, &plan);
}
