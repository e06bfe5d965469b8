#include "machine/small_machine.h"
#include "result/energy.h"
#include "result/schedule_bound.h"
#include "scenario/keys.h"
#include "scenario/write.h"
#include "support/chip_workload.h"
#include "support/random_accelerator.h"
#include "support/random_draw.h"

// Raise this for a longer hunt.
enum { ROUNDS = 1 };

// The machine rounds each cost to a tick.
static const double TICKS = 1 + 1e-6;

static ScheduleBound bound_of_list(const char **kernel_and_sets) {
  g_autofree char *yaml = g_strconcat(SMALL_MACHINE "kernel: ", kernel_and_sets[0], NULL);
  kernel_and_sets[0] = yaml;
  const Scenario scenario = scenario_from_list(kernel_and_sets);
  return schedule_bound(&scenario, MAX_CORES);
}

#define bound_of(...) bound_of_list((const char *[]){__VA_ARGS__, NULL})

// At a joule a byte, the bound on energy is that on the traffic.
#define PRICED_BYTES "platform.energy.off_chip_per_byte=1"

#define assert_within(value, low, high)                                                                                \
  do {                                                                                                                 \
    ck_assert_double_ge(value, low);                                                                                   \
    ck_assert_double_le(value, high);                                                                                  \
  } while (0)

// 4000 bytes take 1000 cycles each way. A setup comes before them, and the other direction's before or after.
START_TEST(the_bus_carries_every_element_once) {
#define COPY "{preset: vop, loops: {i: 1000}, compute: 0}"
  assert_close(bound_of(COPY).cycles, 100 + 1000 + 100);
  assert_close(bound_of(COPY, "platform.dma.latency=30", "platform.host.dispatch=7").cycles, 7 + 130 + 1000 + 130);
  assert_close(bound_of(COPY, "platform.bus.duplex=half").cycles, 100 + 2000);
  assert_close(bound_of(COPY, "platform.cores=4", "platform.bus.per_byte={1: 0.25, 2: 0.4, 8: 0.4}").cycles, 200 + 400);
  assert_close(bound_of(COPY, "platform={cores: 2, clusters: 2, cluster: {link_per_byte: 3}}", "platform.dma.setup=0",
                        "kernel.multiple.i=2")
                   .cycles,
               4000 * 3 / 2.0);
  // Ten commands, each with a setup and 400 cycles of data, and then a put's setup.
  assert_close(bound_of(COPY, "platform.dma={max_command: 400, per_byte: 1}").cycles, 10 * 500 + 100);
}
END_TEST

// Only DMA can run an array with a shape, so the first get and the last put each have a setup.
START_TEST(the_cores_share_the_computation) {
#define BUSY "{preset: vop, loops: {i: 1000}, compute: 400}", "platform.cores=4", "kernel.arrays.X.shape=[1000]"
  assert_close(bound_of(BUSY).cycles, 100 + 100000 + 100);
  assert_close(bound_of(BUSY, "kernel.multiple.i=300").cycles, 100 + 120000 + 100);
  assert_close(bound_of(BUSY, "platform.variation.compute=10%").cycles, 100 + 90000 + 100);
  // Only two cores start in time to help, and the first waits for its get.
  assert_close(bound_of(BUSY, "platform.host.launch=150000").cycles, (400000 + 150100 + 300000) / 2.0 + 100);
  const Scenario scenario = scenario_from_yaml(SMALL_MACHINE "kernel: " BUSY);
  assert_close(schedule_bound(&scenario, 2).cycles, 100 + 200000 + 100);
}
END_TEST

// The scratchpad holds 100 iterations, so there are at least ten steps.
START_TEST(steps_are_no_larger_than_the_scratchpad) {
#define STEPPED "{preset: fetch, loops: {i: 1000}, compute: 0}", "platform.scratchpad.size=400"
  assert_within(bound_of(STEPPED, "kernel.compute_per_step=5000 + 7*i").cycles, 0.999 * 57100, 57100 * TICKS);
  assert_within(bound_of(STEPPED, "kernel.compute_per_step=80*ceil(i/8)").cycles, 0.999 * 10100, 10100 * TICKS);
  // Steps of 10 cost the least, 2000 for each.
  assert_within(bound_of(STEPPED, "kernel.compute_per_step=1000 + 10*i^2").cycles, 0.999 * 200100, 200100 * TICKS);
}
END_TEST

// With no other cost, the bound is the nest's iterations at the least cost for each.
START_TEST(no_extents_have_a_cheaper_step) {
  static const char *const FORMULAS[] = {"200 + ceil(i/8)*j*k*3", "i*j*k - floor(i/3)*j + 40",
                                         "max(i*j, 30*k) + i*i",  "min(900, i*j*k*2) + 5*(i+j)^2",
                                         "-(1 - i*i)*k + 99*j/k", "1000/(i+j) + 2^(k/2)*i*j"};
  for (size_t f = 0; f < G_N_ELEMENTS(FORMULAS); f++) {
    g_autofree char *set = g_strconcat("kernel.compute_per_step=", FORMULAS[f], NULL);
    const Scenario scenario =
        scenario_from_yaml(SMALL_MACHINE "kernel: {preset: gemm, loops: {i: 20, j: 16, k: 12}}", set,
                           "platform={dma: {setup: 0}, bus: {per_byte: 0}, scratchpad: {size: 1000}}");
    double least = INFINITY;
    for (int64_t i = 1; i <= 20; i++)
      for (int64_t j = 1; j <= 16; j++)
        for (int64_t k = 1; k <= 12 && 4 * (i * k + k * j + i * j) <= 1000; k++)
          least = fmin(least,
                       formula_evaluate(&scenario.kernel.compute_per_step, (int64_t[]){i, j, k}) / (double)(i * j * k));
    assert_within(schedule_bound(&scenario, 1).cycles / (20 * 16 * 12), 0.99 * least, least * TICKS);
  }
}
END_TEST

START_TEST(only_touched_elements_count) {
  static const struct {
    const char *loops, *array;
    double elements;
  } CASES[] = {
      {"i: 100", "read: [3*i]", 100},
      {"i: 100", "read: [3*i..3*i+1]", 200},
      {"i: 100", "read: [[2*i], [2*i+1]]", 200},
      {"i: 100", "read: [[i], [i+500]]", 200},
      {"i: 100", "read: [i, i]", 100},
      {"i: 100, j: 3", "read: [2*i+j]", 201},
      {"i: 100, j: 3", "read: [2*i+2*j]", 102},
      {"i: 100, j: 3", "read: [i+j, j]", 300},
      {"i: 100, j: 3", "read: [i+j-1], shape: [100]", 100},
      {"i: 100, j: i+1", "read: [i, j]", 5050},
      {"i: 100", "read: [i], home: scratchpad", 0},
  };
  for (size_t c = 0; c < G_N_ELEMENTS(CASES); c++) {
    g_autofree char *kernel =
        g_strdup_printf("{compute: 0, loops: {%s}, arrays: {X: {element: 2, %s}}}", CASES[c].loops, CASES[c].array);
    const double bytes = bound_of(kernel, PRICED_BYTES).dynamic_joules;
    ck_assert_msg(bytes == 2 * CASES[c].elements, "%s: %g bytes", CASES[c].array, bytes);
  }
}
END_TEST

// With room for 255 × 255 elements of C and a column and a row beside them, each iteration needs 2 / 255 elements. No
// other shape does 1% better, whatever it keeps.
START_TEST(a_product_refetches_what_does_not_fit) {
#define PRODUCT                                                                                                        \
  "{preset: gemm, loops: {i: 4096, j: 4096, k: 4096}, compute: 0}", "platform={cores: 16, scratchpad: {size: 256KiB}}"
  const double cube = 4096.0 * 4096 * 4096, alone = 0.25 * 4 * 2 * cube / 255, together = 0.25 * 4 * 2 * cube / 1023;
  assert_within(bound_of(PRODUCT).cycles, 0.9 * alone, alone);
  assert_within(bound_of(PRODUCT, "platform.network={per_byte: 1, synchronisation: 1}").cycles, 0.8 * together,
                together);
  assert_within(bound_of(PRODUCT, "platform.middle={size: 4MiB, per_byte: 1}").cycles, 0.8 * together, together);
}
END_TEST

// The bound is only put to the test where it knows that nothing more is to be had.
static void take_away_the_unused(Scenario *scenario) {
  Platform *platform = &scenario->platform;
  g_auto(Plans) plans;
  ck_assert(plans_init(&plans, scenario, NULL));
  platform->scratchpad.size = MAX(plans.scratchpad_bytes, 1);
  platform->middle.size = plans.middle != NULL ? MAX(plans.outer.scratchpad_bytes, 1) : plans.outer.middle_bytes;
  if (!schedule_has_grid(&scenario->schedule) && scenario->schedule.sharing != SHARING_EXCHANGE)
    platform->network.per_byte = NAN;
}

// Returns the bound's share of the makespan.
static double check_against_run(Scenario *scenario, uint32_t seed) {
  take_away_the_unused(scenario);
  static const Energy PRICES[] = {{.per_iteration = 1},
                                  {.off_chip_per_byte = 1},
                                  {.off_chip_per_byte = 1},
                                  {.on_chip_per_byte = 1},
                                  {.per_command = 1}};
  scenario->platform.energy = PRICES[seed % G_N_ELEMENTS(PRICES)];
  const Result result = evaluate_once(scenario);
  const ScheduleBound bound = schedule_bound(scenario, scenario->schedule.cores);
  const double makespan = result.simulation.makespan_cycles;
  if (!(bound.cycles <= makespan * TICKS && bound.dynamic_joules <= result.dynamic_joules * TICKS))
    ck_abort_msg("seed %u: %.12g cycles and %.12g J are above %.12g and %.12g in\n%s", seed, bound.cycles,
                 bound.dynamic_joules, makespan, result.dynamic_joules, scenario_to_yaml(scenario, NULL));
  return bound.cycles / makespan;
}

START_TEST(no_random_run_beats_the_bound) {
  int close = 0;
  for (uint32_t seed = 0; seed < 1500 * ROUNDS; seed++) {
    Scenario scenario;
    RandomOptions options = {.mixed = seed % 7 > 1, .costs = seed / 2 % 3, .most_steps = 20};
    options.triangular = seed % 22 == 0;
    options.mixed &= !options.triangular;
    if (seed % 2 == 0)
      random_scenario(seed, &options, &scenario);
    else
      random_accelerator(seed, random_accelerator_mix(seed), &options, &scenario);
    close += check_against_run(&scenario, seed) > 0.8;
  }
  ck_assert_int_gt(close, 100);
}
END_TEST

START_TEST(no_workload_beats_the_bound) {
  for (uint32_t seed = 0; seed < 15 * ROUNDS; seed++) {
    Scenario scenario;
    chip_workload(seed, (Workload)(WORKLOAD_PRODUCT + seed % 3), &scenario);
    check_against_run(&scenario, seed);
  }
}
END_TEST

START_TEST(no_run_of_the_lanes_beats_the_bound) {
  int runs = 0;
  for (uint32_t seed = 0; seed < 200 * ROUNDS; seed++) {
    Scenario scenario;
    random_scenario(seed, &(RandomOptions){.most_steps = 6, .most_trips = 24, .costs = seed % 3}, &scenario);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Platform *platform = &scenario.platform;
    scenario.schedule.access = chance(random, 0.3) ? ACCESS_STAGED : ACCESS_DIRECT;
    platform->lanes = (Lanes){.count = between(random, 1, 32),
                              .resident_items = between(random, 0, 500),
                              .resident_tiles = between(random, 1, 4),
                              .copy = scenario.schedule.access == ACCESS_STAGED ? 0 : NAN};
    platform->memory = (LaneMemory){.transaction = 4 << between(random, 0, 4), .partitions = 1, .interleave = 1};
    platform->cache.shared_size = chance(random, 0.3) ? 1 << 16 : 0;
    g_auto(Plans) plans;
    if (!plans_init(&plans, &scenario, NULL)) continue;
    check_against_run(&scenario, seed);
    runs++;
  }
  ck_assert_int_gt(runs, 150);
}
END_TEST

START_TEST(a_sampled_run_does_not_beat_the_bound) {
  Scenario scenario;
  ck_assert(
      scenario_load_file(&scenario, "scenarios/localmem/nbody.yaml", (const char *const[]){PRICED_BYTES, NULL}, NULL));
  const Result result = evaluate_once(&scenario);
  ck_assert(!result.lanes.exact);
  ck_assert_double_le(schedule_bound(&scenario, MAX_CORES).dynamic_joules, result.dynamic_joules);
}
END_TEST

static const char *const SMALL_KERNELS[] = {
    "{preset: gemm, loops: {i: 9, j: 8, k: 7}}",
    "{preset: gemm, loops: {i: 7, j: 9, k: 8}, arrays: {C: {read: [i, j], element: 2, local_element: 4}}}",
    "{loops: {i: 14, f: 6, r: 3, c: 4}, arrays: {X: {element: 4, read: [i+r-1, c], shape: [14, 4]}, "
    "W: {element: 4, read: [f, r, c]}, Y: {element: 4, write: [i, f]}}}",
    "{loops: {i: 8, f: 7, r: 3, c: 5}, arrays: {X: {element: 4, read: [2*i+r, c]}, "
    "W: {element: 2, read: [f, r, c]}, Y: {element: 4, write: [i, f]}}}",
    "{loops: {i: 24, j: 20}, arrays: {X: {element: 4, read: [i-j]}, V: {element: 4, read: [[j], [j+2]]}, "
    "Y: {element: 4, write: [i]}}}",
};

static void draw_strategy(GRand *random, bool network, Scenario *scenario) {
  Schedule *schedule = &scenario->schedule;
  const int loops = scenario->kernel.loop_count;
  for (int place = 1; place < loops; place++) {
    const int other = (int)between(random, 0, place), loop = schedule->order[place];
    schedule->order[place] = schedule->order[other];
    schedule->order[other] = loop;
  }
  schedule->partial_sums = (PartialSums)between(random, PARTIAL_SUMS_KEEP, PARTIAL_SUMS_SPILL);
  schedule->sharing = (Sharing)between(random, SHARING_REPLICATE, SHARING_BUFFER);
  schedule->cores = between(random, 1, scenario->platform.cores);
  schedule->multicast = network ? MULTICAST_ON : MULTICAST_OFF;
  const bool has_grid = chance(random, 0.5);
  for (int loop = 0; loop < MAX_LOOPS; loop++) schedule->grid[loop] = has_grid && loop < loops;
  if (!has_grid) return;
  const bool in_a_row = schedule->cores != 4 || chance(random, 0.3);
  schedule->grid[between(random, 0, loops - 1)] *= in_a_row ? schedule->cores : 2;
  schedule->grid[between(random, 0, loops - 1)] *= in_a_row ? 1 : 2;
}

static bool next_tile(Scenario *scenario) {
  for (int loop = 0; loop < scenario->kernel.loop_count; loop++) {
    if (scenario->schedule.tile[loop]++ < scenario->kernel.loops[loop].trips) return true;
    scenario->schedule.tile[loop] = 1;
  }
  return false;
}

// Every tile, each with several strategies. The best of them must come near the bound, or that would prove little.
START_TEST(no_tile_moves_less_than_the_bound) {
  g_autofree char *yaml = g_strconcat(SMALL_MACHINE "kernel: ", SMALL_KERNELS[_i / 2], NULL);
  Scenario scenario =
      scenario_from_yaml(yaml, PRICED_BYTES, "platform={cores: 4, core: {copy_per_byte: 0}}", "schedule.buffers=1",
                         "kernel.compute=0", _i % 2 == 1 ? "platform.network={per_byte: 0, synchronisation: 0}" : NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)_i);
  for (int64_t size = 36; size < 400; size = size * 3 / 2) {
    scenario.platform.scratchpad.size = size;
    const double bound = schedule_bound(&scenario, 4).dynamic_joules;
    double least = INFINITY;
    for (int loop = 0; loop < scenario.kernel.loop_count; loop++) scenario.schedule.tile[loop] = 1;
    do {
      for (int draw = 0; draw < 4 * ROUNDS; draw++) {
        draw_strategy(random, _i % 2 == 1, &scenario);
        g_auto(Plans) plans;
        if (plans_init(&plans, &scenario, NULL)) least = fmin(least, energy_dynamic(&plans));
      }
    } while (next_tile(&scenario));
    ck_assert_msg(bound <= least * TICKS && bound > least / 8, "%g bytes against %g with a scratchpad of %d", bound,
                  least, (int)size);
  }
}
END_TEST

static void append_index(GRand *random, GString *text, unsigned loops) {
  static const char *const TERMS[] = {"+%c", "+%c", "+%c", "+2*%c", "-%c", "+3*%c"};
  g_autoptr(GString) index = g_string_new(chance(random, 0.2) ? "-1" : "0");
  for (int loop = 0; loop < 4; loop++)
    if ((loops >> loop & 1U) != 0) g_string_append_printf(index, TERMS[between(random, 0, 5)], 'i' + loop);
  g_string_append(text, index->str);
  if (chance(random, 0.15)) g_string_append_printf(text, "..%s+2", index->str);
}

// Two arrays with any strides, skews, halos and padding are read, and a third is written.
static char *draw_odd_kernel(GRand *random) {
  GString *text = g_string_new(SMALL_MACHINE "kernel: {compute: 0, loops: {");
  for (int loop = 0; loop < 4; loop++)
    g_string_append_printf(text, "%c: %d, ", 'i' + loop, (int)between(random, 2, 12));
  g_string_append(text, "}, arrays: {");
  for (int a = 0; a < 2; a++) {
    g_string_append_printf(text, "%c: {element: %d, %sread: [", 'A' + a, 1 << between(random, 0, 2),
                           chance(random, 0.2) ? "shape: [12, 12], " : "");
    for (int index = 0, references = chance(random, 0.1) ? 2 : 1; index < 2 * references; index++) {
      g_string_append(text, index % 2 == 0 ? "[" : ", ");
      append_index(random, text, 1U << between(random, 0, 3) | (chance(random, 0.3) ? 1U << between(random, 0, 3) : 0));
      g_string_append(text, index % 2 == 0 ? "" : "], ");
    }
    g_string_append(text, "]}, ");
  }
  const char *output = (const char *[]){"[i]", "[i, j]", "[i, j]", "[i, j, k]"}[between(random, 0, 3)];
  g_string_append_printf(text, "Y: {element: 2, local_element: %d, write: %s, read: %s}}}", 1 << between(random, 0, 2),
                         output, chance(random, 0.3) ? output : "none");
  return g_string_free(text, FALSE);
}

// Each kernel gets a little memory, and a random walk looks for the schedule that moves the least.
START_TEST(no_schedule_of_an_odd_kernel_moves_less) {
  int close = 0;
  for (uint32_t seed = 0; seed < 60 * ROUNDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree char *yaml = draw_odd_kernel(random);
    const bool network = seed % 3 == 1, middle = seed % 3 == 2;
    Scenario scenario = scenario_from_yaml(
        yaml, PRICED_BYTES, "schedule={buffers: 1, middle: {buffers: 1}, tile: {i: 1, j: 1, k: 1, l: 1}}",
        "platform={cores: 4, core: {copy_per_byte: 0}, middle: {per_byte: 0}}",
        network ? "platform.network={per_byte: 0, synchronisation: 0}" : NULL);
    scenario.platform.scratchpad.size = between(random, 20, 150);
    scenario.platform.middle.size = middle ? 2 * scenario.platform.scratchpad.size : 0;
    scenario.schedule.uses_middle = middle;
    for (int loop = 0; loop < 4 && middle; loop++) scenario.schedule.middle_tile[loop] = 1;
    Schedule best = scenario.schedule;
    double least = INFINITY;
    for (int walk = 0; walk < 300; walk++, scenario.schedule = best) {
      if (chance(random, 0.5)) draw_strategy(random, network, &scenario);
      for (int loop = 0; loop < 4; loop++)
        if (chance(random, 0.4))
          (middle ? scenario.schedule.middle_tile : scenario.schedule.tile)[loop] =
              between(random, 1, scenario.kernel.loops[loop].trips);
      g_auto(Plans) plans;
      if (!plans_init(&plans, &scenario, NULL) || energy_dynamic(&plans) > least) continue;
      least = energy_dynamic(&plans);
      best = scenario.schedule;
    }
    const double bound = schedule_bound(&scenario, 4).dynamic_joules;
    ck_assert_msg(bound <= least * TICKS, "seed %u: %g bytes against %g in\n%s", seed, bound, least,
                  scenario_to_yaml(&scenario, NULL));
    close += bound > 0.7 * least;
  }
  ck_assert_int_gt(close, 5);
}
END_TEST

Suite *schedule_bound_suite(void) {
  Suite *suite = suite_create("schedule_bound");
  TCase *tests = tcase_create("schedule_bound");
  tcase_add_test(tests, the_bus_carries_every_element_once);
  tcase_add_test(tests, the_cores_share_the_computation);
  tcase_add_test(tests, steps_are_no_larger_than_the_scratchpad);
  tcase_add_test(tests, no_extents_have_a_cheaper_step);
  tcase_add_test(tests, only_touched_elements_count);
  tcase_add_test(tests, a_product_refetches_what_does_not_fit);
  tcase_add_test(tests, no_random_run_beats_the_bound);
  tcase_add_test(tests, no_workload_beats_the_bound);
  tcase_add_test(tests, no_run_of_the_lanes_beats_the_bound);
  tcase_add_test(tests, a_sampled_run_does_not_beat_the_bound);
  tcase_add_loop_test(tests, no_tile_moves_less_than_the_bound, 0, 2 * G_N_ELEMENTS(SMALL_KERNELS));
  tcase_add_test(tests, no_schedule_of_an_odd_kernel_moves_less);
  suite_add_tcase(suite, tests);
  return suite;
}
