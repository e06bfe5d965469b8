#include "support/random_accelerator.h"

#include "base/count.h"
#include "result/plans.h"
#include "scenario/keys.h"
#include "support/random_draw.h"

#include <inttypes.h>
#include <string.h>

enum { ON_A_GRID = ACCELERATOR_GRID | ACCELERATOR_MULTICAST | ACCELERATOR_SPLIT, MOST_ATTEMPTS = 10000 };

static const char DEFAULTS[] = "platform: {cores: 1, scratchpad: {size: 1}, bus: {per_byte: 1}}\n"
                               "kernel: {preset: fetch, loops: {i: 1}}";

const char *random_accelerator_name(int bit) {
  static const char *const NAMES[ACCELERATOR_FEATURES] = {"grid",          "multicast",        "split reduction",
                                                          "spilt sums",    "multiple",         "compute_per_step",
                                                          "local_element", "scratch",          "shape",
                                                          "block",         "home: scratchpad", "home: middle",
                                                          "max_lines",     "dma.per_command",  "alignment by direction",
                                                          "skew"};
  return NAMES[bit];
}

unsigned random_accelerator_mix(uint32_t seed) {
  static const unsigned SCHEDULES[] = {0,
                                       ACCELERATOR_GRID,
                                       ACCELERATOR_MULTICAST,
                                       ACCELERATOR_SPLIT,
                                       ACCELERATOR_SPILL,
                                       ACCELERATOR_GRID | ACCELERATOR_SPILL,
                                       ACCELERATOR_MULTICAST | ACCELERATOR_SPLIT,
                                       ACCELERATOR_MULTICAST | ACCELERATOR_SPILL};
  g_autoptr(GRand) random = g_rand_new_with_seed(~seed);
  unsigned features = SCHEDULES[between(random, 0, G_N_ELEMENTS(SCHEDULES) - 1)];
  for (const int64_t count = between(random, 2, 7); __builtin_popcount(features) < count;)
    features |= 1U << between(random, __builtin_ctz(ACCELERATOR_MULTIPLE), ACCELERATOR_FEATURES - 1);
  return features;
}

// The loops are single letters, and `r` runs over a filter's few taps.
typedef struct {
  const char *loops, *reductions;
  bool halo;
  const char *arrays[4];
} Pattern;

static const Pattern PATTERNS[] = {
    {"ijk", "k", false, {"read: [i, k]", "read: [k, j]", "write: [i, j]"}},
    {"ijk", "k", false, {"read: [i, k]", "read: [k, j]", "write: [i, j]"}}, // twice as likely as the others
    {"ijk", "k", false, {"read: [i, k]", "read: [k, j]", "read: [i, j], write: [i, j]"}},
    {"kij", "k", false, {"read: [i, j], write: [i, j]", "read: [k, i]", "read: [j, k]"}},
    {"ikj", "k", false, {"read: [i, k]", "read: [k, j]", "read: [j]", "write: [i, j]"}},      // with a bias
    {"ijk", "k", false, {"read: [i, k]", "read: [0..15]", "write: [i, j]", "write: [j, i]"}}, // two results
    {"ijk", "k", false, {"read: [[i, k], [j, k]]", "write: [i, j]"}},                         // A times its transpose
    {"bijk", "k", false, {"read: [b, i, k]", "read: [b, k, j]", "write: [b, i, j]"}},         // batched
    {"bijk", "k", false, {"read: [b, i, k]", "read: [k, j]", "read: [b, i, j], write: [b, i, j]"}},
    {"ibjk", "bk", false, {"read: [b, i, k]", "read: [b, k, j]", "write: [i, j]"}}, // the batch is summed
    {"oxcr", "cr", true, {"read: [c, x+r-1]", "read: [o, c, r]", "write: [o, x]"}}, // convolutions
    {"oxcr", "cr", true, {"read: [2*x+r-2, c]", "read: [r, c, o]", "read: [x, o], write: [x, o]"}},
    {"oyxc", "c", true, {"read: [c, y-1..y+1, x-1..x+1]", "read: [o, c, 0..2, 0..2]", "write: [o, y, x]"}},
    {"yxoc", "c", true, {"read: [2*y-3..2*y+3, 2*x-1..2*x+1, c]", "read: [0..6, c, o]", "write: [y, x, o]"}},
    {"ij", "j", true, {"read: [i-j]", "read: [j]", "write: [i]"}},
    {"i", "", true, {"read: [i-4..i+4]", "read: [0..8]", "write: [i]"}},
    {"ij", "", true, {"read: [i-1..i+1, j-2..j+2]", "read: [0..2, 0..4]", "write: [i, j]"}}, // stencils
    {"ij", "", true, {"read: [[i-1, j], [i+1, j], [i, j-1], [i, j+1]]", "read: [j]", "write: [i, j]"}},
    {"ij", "j", false, {"read: [i, j]", "read: [j]", "write: [i]"}}, // matrix times vector
    {"ji", "j", false, {"read: [j, i]", "read: [j]", "read: [i], write: [i]"}},
    {"ij", "", false, {"read: [i]", "read: [j]", "read: [i, j], write: [i, j]"}}, // an update of rank one
    {"ij", "ij", false, {"read: [i, j]", "read: [j]", "write: [0]"}},             // a sum
};

static const Pattern *draw_pattern(GRand *random, unsigned features, const RandomOptions *options) {
  const bool halo = options->features & (FEATURE_BUFFER_SHARING | FEATURE_EXCHANGE);
  const bool reduces = features & (ACCELERATOR_SPLIT | ACCELERATOR_SPILL);
  const Pattern *pattern;
  do pattern = &PATTERNS[between(random, 0, G_N_ELEMENTS(PATTERNS) - 1)];
  while ((int)strlen(pattern->loops) > options->most_loops || (halo && !pattern->halo) ||
         (reduces && pattern->reductions[0] == '\0'));
  return pattern;
}

static bool is_reduction(const Pattern *pattern, int loop) {
  return strchr(pattern->reductions, pattern->loops[loop]) != NULL;
}

// Deals the prime factors of the cores to the loops, and to reduction loops only if those may be split.
static void draw_factors(GRand *random, const Pattern *pattern, bool splits, int64_t cores, int64_t *factors) {
  const int loops = (int)strlen(pattern->loops);
  for (int loop = 0; loop < loops; loop++) factors[loop] = 1;
  if (!splits && strcmp(pattern->loops, pattern->reductions) == 0) return;
  for (int64_t prime = 2; cores > 1; prime++)
    for (; cores % prime == 0; cores /= prime) {
      int loop;
      do loop = (int)between(random, 0, loops - 1);
      while (!splits && is_reduction(pattern, loop));
      factors[loop] *= prime;
    }
}

// Returns the loop's trips.
static int64_t draw_tile(GRand *random, const RandomOptions *options, int64_t longest, int64_t count, int64_t *tile) {
  *tile = llround(spread(random, longest > 2 ? 2 : 1, (double)longest));
  if (*tile > 4 && chance(random, 0.5)) *tile -= *tile % 4;
  const int64_t tiles = options->most_trips ? MIN(count, options->most_trips) : count;
  if (options->most_trips && *tile * tiles > options->most_trips)
    *tile = between(random, 1, options->most_trips / tiles);
  const bool divides = options->whole_tiles || tiles == 1 || (!options->ragged && chance(random, 0.4));
  return tiles * *tile - (divides ? 0 : between(random, options->ragged && *tile > 1, *tile - 1));
}

static void load_kernel(GRand *random, const Pattern *pattern, const int64_t *trips, Kernel *kernel) {
  g_autoptr(GString) yaml = g_string_new("platform: {preset: cell}\nkernel:\n  compute: 1\n  loops:\n");
  for (int loop = 0; pattern->loops[loop] != '\0'; loop++)
    g_string_append_printf(yaml, "    %c: %" PRId64 "\n", pattern->loops[loop], trips[loop]);
  g_string_append(yaml, "  arrays:\n");
  const int element = 1 << between(random, 0, 3);
  const bool mixed_elements = chance(random, 0.3);
  for (int a = 0; a < (int)G_N_ELEMENTS(pattern->arrays) && pattern->arrays[a] != NULL; a++)
    g_string_append_printf(yaml, "    %c: {element: %d, %s}\n", 'A' + a,
                           mixed_elements ? 1 << between(random, 0, 3) : element, pattern->arrays[a]);
  g_autofree Scenario *loaded = g_new(Scenario, 1);
  g_autoptr(GError) error = NULL;
  if (!scenario_load_text(loaded, yaml->str, NULL, &error)) g_error("%s", error->message);
  *kernel = loaded->kernel;
}

static void draw_nest(GRand *random, unsigned features, const RandomOptions *options, Scenario *scenario) {
  static const int64_t LONGEST_TILE[] = {4096, 128, 64, 16};
  const Pattern *pattern = draw_pattern(random, features, options);
  Schedule *schedule = &scenario->schedule;
  const int loops = (int)strlen(pattern->loops), start = (int)between(random, 0, loops - 1);
  int64_t factors[MAX_LOOPS] = {0}, trips[MAX_LOOPS] = {0}, cores = 1;
  draw_factors(random, pattern, features & ACCELERATOR_SPLIT, schedule->cores, factors);
  double steps = spread(random, 1, (double)options->most_steps);
  for (int drawn = 0; drawn < loops; drawn++) {
    const int loop = (start + drawn) % loops, left = loops - drawn;
    const bool taps = pattern->loops[loop] == 'r';
    int64_t each = llround(fmax(1, pow(steps, left == 1 ? 1 : g_rand_double(random) * 2 / left)));
    if (taps) each = MIN(each, 3);
    if ((options->features & FEATURE_EXCHANGE) && is_reduction(pattern, loop)) each = 1;
    steps /= (double)each;
    const int64_t count = factors[loop] * each - (chance(random, 0.5) ? between(random, 0, factors[loop] - 1) : 0);
    trips[loop] = draw_tile(random, options, taps ? 2 : LONGEST_TILE[loops - 1], count, &schedule->tile[loop]);
    schedule->middle_tile[loop] = trips[loop];
    schedule->order[loop] = loop;
    cores *= factors[loop];
  }
  load_kernel(random, pattern, trips, &scenario->kernel);
  schedule->buffers = chance(random, 0.35) ? 2 : between(random, 1, 5);
  schedule->middle_buffers = 2;
  if (!(features & ON_A_GRID)) return;
  memcpy(schedule->grid, factors, sizeof schedule->grid);
  schedule->cores = cores;
}

static void draw_schedule(GRand *random, unsigned features, Scenario *scenario) {
  Schedule *schedule = &scenario->schedule;
  // A file gives an array one number of buffers, even if it is both read and written.
  for (int a = 1; a < scenario->kernel.array_count; a++)
    if (strcmp(scenario->kernel.arrays[a].name, scenario->kernel.arrays[a - 1].name) == 0)
      schedule->array_buffers[a] = schedule->array_buffers[a - 1];
  if (features & ACCELERATOR_MULTICAST) schedule->multicast = MULTICAST_ON;
  if (features & ACCELERATOR_SPILL) schedule->partial_sums = PARTIAL_SUMS_SPILL;
  if (!(features & ACCELERATOR_SPILL) && !((features & ON_A_GRID) && chance(random, 0.5))) return;
  for (int place = scenario->kernel.loop_count - 1; place > 0; place--) {
    const int other = (int)between(random, 0, place), loop = schedule->order[other];
    schedule->order[other] = schedule->order[place];
    schedule->order[place] = loop;
  }
  schedule->ordered_loops = scenario->kernel.loop_count;
}

// Costs that a preset knows are kept.
static void draw_platform(GRand *random, unsigned features, const RandomOptions *options, Platform *platform) {
  const double alpha = platform->bus.costs[DIRECTION_GET].per_byte.points[0].value;
  if ((features & (ACCELERATOR_MULTICAST | ACCELERATOR_SPLIT)) &&
      !(platform->network.per_byte > 0 && platform->network.synchronisation >= 0)) {
    platform->network.per_byte = figure(random, alpha / 4, alpha * 8);
    platform->network.synchronisation = sometimes(random, 0.8, 10, 400);
    platform->network.per_command = sometimes(random, 0.4, 5, 200);
  }
  if ((features & ACCELERATOR_HOME_MIDDLE) && !(options->features & FEATURE_MIDDLE)) {
    platform->middle = (Middle){.size = ROOMY, .per_byte = {1, {{1, figure(random, alpha / 8, alpha)}}}};
    platform->middle.setup = figure(random, 10, 100);
  }
  if (features & ACCELERATOR_MAX_LINES) platform->dma.max_lines = chance(random, 0.5) ? 1 : between(random, 2, 9);
  DmaCosts *gets = &platform->dma.costs[DIRECTION_GET], *puts = &platform->dma.costs[DIRECTION_PUT];
  // Commands that cost nothing to issue and to set up run back to back.
  if ((features & ACCELERATOR_MAX_LINES) && options->presets == NULL && chance(random, 0.3))
    gets->issue = gets->setup = gets->per_line = puts->issue = puts->setup = puts->per_line = 0;
  if (features & ACCELERATOR_PER_COMMAND) {
    gets->per_command = figure(random, 10, 1000);
    puts->per_command = chance(random, 0.5) ? gets->per_command : figure(random, 10, 1000);
  }
  if (features & ACCELERATOR_ALIGNMENT) {
    gets->alignment = (int64_t)8 << between(random, 0, 3);
    puts->alignment = chance(random, 0.5) ? gets->alignment / 2 : gets->alignment * 2;
  }
  if ((features & ACCELERATOR_SKEW) && options->starts != STARTS_TOGETHER)
    platform->host.costs[0].skew = platform->host.costs[1].skew = (Curve){1, {{1, figure(random, 20, 5000)}}};
}

// A written array must hold all that is written. Any other may lose a rim to padding, or even whole tiles.
static void draw_shape(GRand *random, const Kernel *kernel, Array *array) {
  for (int d = 0; d < array->dimensions; d++) {
    int64_t first, count;
    kernel_span(kernel, &array->index[d], &first, &count);
    const int64_t lost = chance(random, 0.1) ? between(random, 0, count / 2) : between(random, -2, 2);
    array->shape[d] = MAX(1, first + count - (kernel_writes(kernel, array->name) ? MIN(lost, 0) : lost));
  }
}

// Blocks mostly divide the tiles, as those of a written array must.
static void draw_blocks(GRand *random, const Scenario *scenario, Array *array) {
  const bool fitting = kernel_writes(&scenario->kernel, array->name) || chance(random, 0.7);
  for (int d = 0; d < array->dimensions; d++) {
    int64_t tile = 0;
    for (int loop = 0; loop < scenario->kernel.loop_count; loop++)
      if (array->index[d].low.per_loop[loop] != 0) tile = count_common_divisor(tile, scenario->schedule.tile[loop]);
    array->block[d] = between(random, 1, fitting && tile > 0 ? tile : 8);
    while (fitting && tile % array->block[d] != 0) array->block[d]++;
  }
}

static void draw_storage(GRand *random, AcceleratorFeature feature, const Scenario *scenario, Array *array) {
  if (feature == ACCELERATOR_LOCAL_ELEMENT)
    array->local_element =
        array->element > 1 && chance(random, 0.15) ? array->element / 2 : array->element << between(random, 1, 2);
  if (feature == ACCELERATOR_SHAPE) draw_shape(random, &scenario->kernel, array);
  if (feature == ACCELERATOR_BLOCK) draw_blocks(random, scenario, array);
  if (feature == ACCELERATOR_HOME_SCRATCHPAD) array->home = HOME_SCRATCHPAD;
  if (feature == ACCELERATOR_HOME_MIDDLE) array->home = HOME_MIDDLE;
}

// Gives the feature to one array for certain, and by chance to others.
static void draw_arrays(GRand *random, AcceleratorFeature feature, double probability, Scenario *scenario) {
  Kernel *kernel = &scenario->kernel;
  const char *certain = kernel->arrays[between(random, 0, kernel->array_count - 1)].name;
  for (Array *array = kernel->arrays; array < kernel->arrays + kernel->array_count; array++) {
    if (array > kernel->arrays && strcmp(array->name, array[-1].name) == 0) {
      *array = array[-1];
      array->direction = DIRECTION_PUT;
    } else if (strcmp(array->name, certain) == 0 || chance(random, probability)) {
      draw_storage(random, feature, scenario, array);
    }
  }
}

static void draw_scratch(GRand *random, Kernel *kernel) {
  Array *array = &kernel->scratch[kernel->scratch_count++];
  *array = (Array){.name = "S", .element = 4, .dimensions = (int)between(random, 1, 2)};
  for (Index *index = array->index; index < array->index + array->dimensions; index++) {
    const int64_t loop = between(random, 0, kernel->loop_count - 1);
    index->low.per_loop[loop] = index->high.per_loop[loop] = 1;
    index->high.constant = between(random, 0, 1);
  }
}

static void draw_kernel(GRand *random, unsigned features, Scenario *scenario) {
  Kernel *kernel = &scenario->kernel;
  for (int loop = 0, certain = (int)between(random, 0, kernel->loop_count - 1); loop < kernel->loop_count; loop++)
    if ((features & ACCELERATOR_MULTIPLE) && (loop == certain || chance(random, 0.5)))
      kernel->loops[loop].multiple = between(random, 2, MAX(2, scenario->schedule.tile[loop]));
  if (features & ACCELERATOR_SCRATCH) draw_scratch(random, kernel);
  if (features & ACCELERATOR_LOCAL_ELEMENT) draw_arrays(random, ACCELERATOR_LOCAL_ELEMENT, 0.5, scenario);
  if (features & ACCELERATOR_SHAPE) draw_arrays(random, ACCELERATOR_SHAPE, 0.7, scenario);
  if (features & ACCELERATOR_BLOCK) draw_arrays(random, ACCELERATOR_BLOCK, 0.6, scenario);
  if (features & ACCELERATOR_HOME_SCRATCHPAD) draw_arrays(random, ACCELERATOR_HOME_SCRATCHPAD, 0.15, scenario);
  if (features & ACCELERATOR_HOME_MIDDLE) draw_arrays(random, ACCELERATOR_HOME_MIDDLE, 0.15, scenario);
}

void random_accelerator_switch_on(GRand *random, unsigned features, const RandomOptions *options, Scenario *scenario) {
  draw_schedule(random, features, scenario);
  draw_platform(random, features, options, &scenario->platform);
  draw_kernel(random, features, scenario);
}

// Moves some or all of a whole tile's computation into `fixed + ceil(first / 4) * last * each`, of two loops' extents.
static void draw_step_cost(GRand *random, Scenario *scenario) {
  Kernel *kernel = &scenario->kernel;
  const int64_t *tile = scenario->schedule.tile;
  const int last = kernel->loop_count - 1;
  double cycles = kernel->compute > 0 ? kernel->compute : 1;
  for (int loop = 0; loop <= last; loop++) cycles *= (double)tile[loop];
  const double each = cycles / (double)(count_divide_up(tile[0], 4) * tile[last]);
  kernel->compute_per_step = (Formula){10,
                                       {{FORMULA_NUMBER, .number = figure(random, cycles / 20, cycles / 2)},
                                        {FORMULA_VARIABLE, .variable = 0},
                                        {FORMULA_NUMBER, .number = 4},
                                        {FORMULA_DIVIDE},
                                        {FORMULA_CEIL},
                                        {FORMULA_VARIABLE, .variable = last},
                                        {FORMULA_MULTIPLY},
                                        {FORMULA_NUMBER, .number = figure(random, each / 4, each)},
                                        {FORMULA_MULTIPLY},
                                        {FORMULA_ADD}}};
  kernel->compute = chance(random, 0.5) ? 0 : kernel->compute / 2;
}

static bool has_features(const Plan *plan, unsigned features) {
  bool resident = false;
  for (int a = 0; a < plan->scenario->kernel.array_count; a++) resident |= plan->arrays[a].resident;
  return (plan->multicasts || !(features & ACCELERATOR_MULTICAST)) &&
         (plan->splits || !(features & ACCELERATOR_SPLIT)) && (plan->spills || !(features & ACCELERATOR_SPILL)) &&
         (resident || !(features & ACCELERATOR_HOME_SCRATCHPAD));
}

// Draws the computation too, if the scenario runs.
static bool finish(GRand *random, unsigned features, Costs costs, Scenario *scenario) {
  g_auto(Plan) plan;
  if (!plan_init(&plan, scenario, NULL) || !has_features(&plan, features)) return false;
  g_auto(Plans) plans;
  if (!plans_init(&plans, scenario, NULL)) return false;
  const bool moves = plan.moved_bytes[DIRECTION_GET] + plan.moved_bytes[DIRECTION_PUT] > 0;
  scenario->kernel.compute = random_compute(random, moves ? costs : COSTS_INDEPENDENT, &plan);
  if (features & ACCELERATOR_STEP_COST) draw_step_cost(random, scenario);
  return true;
}

static RandomOptions complete(GRand *random, unsigned features, const RandomOptions *options) {
  RandomOptions full = *options;
  if (full.mixed) full.features |= random_features(random);
  if (features & ON_A_GRID) full.features &= ~(unsigned)(FEATURE_EXCHANGE | FEATURE_COLLABORATIVE);
  if (features & ACCELERATOR_SPILL) full.features &= ~(unsigned)(FEATURE_EXCHANGE | FEATURE_STAGING);
  full.least_cores = MAX(full.least_cores, features & ON_A_GRID ? 2 : 1);
  full.most_cores = MAX(full.most_cores ? full.most_cores : 24, full.least_cores);
  if (!full.most_steps) full.most_steps = 40;
  if (!full.most_loops) full.most_loops = 4;
  return full;
}

void random_accelerator(uint32_t seed, unsigned features, const RandomOptions *options, Scenario *scenario) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  const RandomOptions full = complete(random, features, options);
  // With the keys' defaults, a scenario can be written to a file and loaded again.
  g_autofree Scenario *defaults = g_new(Scenario, 1);
  g_assert(scenario_load_text(defaults, DEFAULTS, NULL, NULL));
  defaults->schedule.omitted = (Choices){0};
  for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    *scenario = *defaults;
    random_platform(random, &full, scenario);
    draw_nest(random, features, &full, scenario);
    random_switch_on(random, full.features, scenario);
    random_accelerator_switch_on(random, features, &full, scenario);
    if (finish(random, features, full.costs, scenario)) return;
  }
  g_error("seed %u: no scenario has the features %#x and %#x", seed, features, full.features);
}
