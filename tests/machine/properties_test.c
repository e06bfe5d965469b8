// What must hold of every scenario, tried on seeded random ones.
#include "support/brute_force.h"
#include "support/evaluate.h"
#include "support/frozen.h"
#include "support/random_scenario.h"

static const unsigned EVERY_FEATURE_ALONE_THEN_MIXED = 4 * FEATURES;

static unsigned features_for(uint32_t seed) {
  const unsigned turn = seed % EVERY_FEATURE_ALONE_THEN_MIXED;
  if (turn < FEATURES) return 1U << turn;
  if (turn < 2 * FEATURES) return 0;
  return (seed * 2654435761U >> 7 & seed * 40503U >> 3) % (1U << FEATURES);
}

static void assert_counts(const Result *result, const BruteForce *expected) {
  ck_assert_int_eq(result->tiles, expected->tiles);
  ck_assert_int_eq(result->moved_bytes[DIRECTION_GET], expected->off_chip.bytes[DIRECTION_GET]);
  ck_assert_int_eq(result->moved_bytes[DIRECTION_PUT], expected->off_chip.bytes[DIRECTION_PUT]);
  ck_assert_int_eq(result->refetched_bytes, expected->refetched_bytes);
  ck_assert_int_eq(result->scratchpad_bytes, expected->scratchpad_bytes);
}

START_TEST(counts_and_makespan_equal_brute_force) {
  for (uint32_t seed = 0; seed < 400; seed++) {
    Scenario scenario;
    random_scenario(seed, &(RandomOptions){.most_trips = 40, .most_steps = 12, .costs = seed % 3}, &scenario);
    const Result result = evaluate_once(&scenario);
    const BruteForce expected = brute_force(&scenario);
    assert_counts(&result, &expected);
    ck_assert_msg(fabs(result.simulation.makespan_cycles / expected.makespan_cycles - 1) < 1e-6,
                  "seed %u: %.12g, not %.12g", seed, result.simulation.makespan_cycles, expected.makespan_cycles);
  }
}
END_TEST

START_TEST(odd_indices_equal_brute_force) {
  static const char *const READS[] = {"[i+j]",
                                      "[i-j, j]",
                                      "[[i, j], [j, i]]",
                                      "[[i-1, j], [i, j+2]]",
                                      "[3*i, 2*j..2*j+1]",
                                      "[-i, -j..1-j]",
                                      "[0..i, j]",
                                      "[i..2*i]",
                                      "[j]",
                                      "[5*i+j]",
                                      "[7]",
                                      "[40*i+3*j]"};
  for (unsigned read = 0; read < G_N_ELEMENTS(READS); read++)
    for (int tile = 0; tile < 30; tile++) {
      g_autofree char *yaml = g_strdup_printf(
          "platform: {cores: 3, scratchpad: {size: 1MiB}, dma: {setup: 9, per_line: 2}, bus: {per_byte: 0.3}}\n"
          "kernel: {loops: {i: 24, j: 6}, compute: 2, arrays: {X: {element: 2, read: %s}, Y: {element: 4, write: [i, "
          "j]}}}\n"
          "schedule: {tile: {i: %d, j: %d}}",
          READS[read], 1 + tile / 6, 1 + tile % 6);
      const Scenario scenario = scenario_from_yaml(yaml);
      const Result result = evaluate_both_ways(&scenario);
      const BruteForce expected = brute_force(&scenario);
      ck_assert_msg(result.refetched_bytes == expected.refetched_bytes, "%s", yaml);
      assert_counts(&result, &expected);
      assert_close(result.simulation.makespan_cycles, expected.makespan_cycles);
    }
}
END_TEST

START_TEST(affine_domains_equal_brute_force) {
  static const char *const KERNELS[] = {
      "loops: {i: 13, j: i+1}, arrays: {X: {element: 4, read: [i, j]}, Y: {element: 4, write: [j, i]}}",
      "loops: {i: 13, j: i..12}, arrays: {X: {element: 4, read: [j]}, Y: {element: 2, write: [i]}}",
      "loops: {i: 2..11, j: -i..2*i}, arrays: {X: {element: 1, read: [[i-1, j], [i, j+1]]}, Y: {element: 4, write: [i, "
      "j]}}",
      "loops: {i: 14, j: i-2..i+2}, arrays: {A: {element: 8, read: [i, j-i]}, X: {element: 4, read: [j]}}",
      "loops: {i: 14, j: 9..i}, arrays: {X: {element: 4, read: [i+j]}, Y: {element: 4, write: [i, j+3]}}",
      "loops: {i: 9, j: 0..i, k: j..i}, arrays: {A: {element: 4, read: [i, k]}, B: {element: 4, read: [k, j]}, "
      "C: {element: 4, write: [i, j]}}",
      "loops: {i: 9, k: 0..i, j: 0..i-k}, arrays: {A: {element: 4, read: [[i, k], [k, i]]}, S: {element: 4, write: "
      "[0]}}",
  };
  for (unsigned kernel = 0; kernel < G_N_ELEMENTS(KERNELS); kernel++)
    for (uint32_t seed = 0; seed < 40; seed++) {
      g_autofree char *yaml = g_strdup_printf(
          "platform: {cores: %u, scratchpad: {size: 1MiB}, dma: {setup: 9, per_line: 2}, bus: {per_byte: 0.3}}\n"
          "kernel: {compute: 2, %s}\nschedule: {buffers: %u}",
          1 + seed % 4, KERNELS[kernel], 1 + seed % 3);
      Scenario scenario = scenario_from_yaml(yaml);
      g_autoptr(GRand) random = g_rand_new_with_seed(seed);
      for (int loop = 0; loop < scenario.kernel.loop_count; loop++) {
        const int64_t size = g_rand_int_range(random, 1, seed % 5 == 0 ? 30 : 6);
        scenario.schedule.tile[loop] = MIN(size, scenario.kernel.loops[loop].trips);
      }
      const Result result = evaluate_both_ways(&scenario);
      const BruteForce expected = brute_force(&scenario);
      ck_assert_msg(result.scratchpad_bytes == expected.scratchpad_bytes, "seed %u: %s", seed, yaml);
      assert_counts(&result, &expected);
      assert_close(result.simulation.makespan_cycles, expected.makespan_cycles);
      ck_assert_msg(result.bound_cycles <= expected.makespan_cycles * (1 + 1e-9), "seed %u: %s", seed, yaml);
    }
}
END_TEST

START_TEST(shortcuts_change_no_column) {
  int shortened = 0;
  for (uint32_t seed = 0; seed < 360; seed++) {
    Scenario scenario;
    const RandomOptions options = {.features = features_for(seed),
                                   .most_cores = 12,
                                   .most_steps = 250,
                                   .starts = seed % 4 == 0 ? STARTS_STAGGERED : STARTS_TOGETHER};
    random_scenario(seed, &options, &scenario);
    if (seed % 8 == 0) scenario.platform.host.launch *= 200;
    const Result result = evaluate_both_ways(&scenario);
    shortened += result.simulation.simulated_steps < result.steps / 2;
  }
  ck_assert_int_gt(shortened, 90);
}
END_TEST

// Presets, many cores, and several features at once.
START_TEST(running_ahead_changes_no_frozen_run) {
  for (uint32_t number = 1024; number < 1024 + 320; number++) {
    const FrozenFigures ahead = frozen_run(number, 0, false), on_clock = frozen_run(number, 0, true);
    ck_assert_msg(frozen_difference(&ahead, &on_clock) == 0, "run %u", number);
  }
}
END_TEST

// With no setup, a command can start in the tick in which another ends, and round costs make many events coincide.
START_TEST(running_ahead_is_exact_without_lookahead) {
  for (uint32_t seed = 0; seed < 400; seed++) {
    Scenario scenario;
    const RandomOptions options = {.features = (seed % 2 == 0 ? FEATURE_QUEUE : 0) |
                                               (seed % 3 == 0 ? FEATURE_EXCHANGE : 0) |
                                               (seed % 4 == 2 ? FEATURE_MIDDLE : 0),
                                   .mixed = true,
                                   .most_cores = 10,
                                   .most_steps = 20,
                                   .starts = STARTS_TOGETHER};
    random_scenario(seed, &options, &scenario);
    Platform *platform = &scenario.platform;
    for (int d = 0; d < DIRECTIONS; d++) {
      platform->dma.costs[d] = (DmaCosts){.setup = seed % 5 == 0 ? 64 : 0, .issue = seed % 7 == 0 ? 16 : 0};
      platform->bus.costs[d] = (BusCosts){.per_byte = {1, {{1, seed % 11 == 0 ? 0 : 0.25}}}};
    }
    platform->core.overhead = platform->middle.setup = platform->network.synchronisation = platform->network.per_byte =
        0;
    if (seed % 8 == 2) platform->middle.per_byte.points[0].value = 0;
    scenario.kernel.compute = seed % 4;
    evaluate_both_ways(&scenario);
  }
}
END_TEST

// A skip that landed on steps of another kind would trip the scratchpad's checks, or deadlock.
START_TEST(every_feature_can_be_extrapolated) {
  const ResultOptions hasty = {.machine = {.tolerance = 0.03, .step_limit = 6000}};
  int extrapolated = 0, within = 0;
  for (uint32_t seed = 2000; seed < 2128; seed++) {
    Scenario scenario;
    const RandomOptions options = {.features = features_for(seed),
                                   .most_cores = 8,
                                   .most_steps = 20000,
                                   .starts = STARTS_STAGGERED,
                                   .costs = COSTS_TRANSFER,
                                   .triangular =
                                       seed % 7 == 0 && !(features_for(seed) & (FEATURE_MIDDLE | FEATURE_EXCHANGE))};
    random_scenario(seed, &options, &scenario);
    Result estimate;
    g_autoptr(GError) error = NULL;
    const bool finished = result_evaluate(&scenario, &hasty, &estimate, &error);
    ck_assert_msg(finished || error->code == ERROR_STEP_LIMIT, "seed %u: %s", seed, finished ? "" : error->message);
    if (!finished || !estimate.simulation.extrapolated) continue;
    extrapolated++;
    const double exact = evaluate_once(&scenario).simulation.makespan_cycles;
    within += fabs(estimate.simulation.makespan_cycles / exact - 1) < hasty.machine.tolerance;
  }
  ck_assert_int_gt(extrapolated, 10);
  ck_assert_int_gt(within, 0.9 * extrapolated);
}
END_TEST

START_TEST(the_breakdown_sums_and_the_bound_holds) {
  for (uint32_t seed = 1000; seed < 1600; seed++) {
    Scenario scenario;
    random_scenario(seed, &(RandomOptions){.features = features_for(seed), .costs = seed % 3}, &scenario);
    const Result result = evaluate_once(&scenario);
    const double makespan = result.simulation.makespan_cycles;
    double sum = 0;
    for (int activity = 0; activity < ACTIVITIES; activity++) sum += result.simulation.activity_cycles[activity];
    ck_assert_double_eq_tol(sum, makespan, 1e-9 * makespan);
    ck_assert_msg(result.bound_cycles <= makespan * (1 + 1e-9), "seed %u", seed);
    ck_assert_double_le(result.simulation.bus_busy_cycles[DIRECTION_GET], makespan * (1 + 1e-9));
  }
}
END_TEST

static void scale_costs(Scenario *scenario, double factor) {
  Platform *platform = &scenario->platform;
  scenario->kernel.compute *= factor;
  platform->host.launch *= factor;
  platform->core.overhead *= factor;
  for (int way = 0; way < DIRECTIONS; way++) {
    DmaCosts *dma = &platform->dma.costs[way];
    *dma = (DmaCosts){dma->issue * factor, dma->setup * factor, dma->per_line * factor, dma->per_byte * factor,
                      dma->latency * factor};
    Curve *alpha = &platform->bus.costs[way].per_byte;
    for (int point = 0; point < alpha->count; point++) alpha->points[point].value *= factor;
  }
}

START_TEST(scaling_every_cost_scales_the_makespan) {
  static const double FACTORS[] = {1e-7, 0.37, 3, 1e9};
  for (uint32_t seed = 0; seed < 200; seed++) {
    Scenario scenario;
    random_scenario(seed, &(RandomOptions){.most_steps = 12}, &scenario);
    const double before = evaluate_once(&scenario).simulation.makespan_cycles, factor = FACTORS[seed % 4];
    scale_costs(&scenario, factor);
    assert_close(evaluate_once(&scenario).simulation.makespan_cycles / factor, before);
  }
}
END_TEST

// Staggered, bus-bound runs magnify the least difference in rounding.
START_TEST(a_result_does_not_depend_on_earlier_runs) {
  enum { SCENARIOS = 60 };
  double first[SCENARIOS];
  for (int round = 0; round < 2; round++)
    for (int n = 0; n < SCENARIOS; n++) {
      const uint32_t seed = round == 0 ? n : SCENARIOS - 1 - n;
      Scenario scenario;
      const RandomOptions options = {
          .features = features_for(seed), .starts = STARTS_STAGGERED, .costs = COSTS_TRANSFER};
      random_scenario(seed, &options, &scenario);
      const double makespan = evaluate_once(&scenario).simulation.makespan_cycles;
      if (round == 0) first[seed] = makespan;
      ck_assert_double_eq(makespan, first[seed]);
    }
}
END_TEST

Suite *properties_suite(void) {
  Suite *suite = suite_create("properties");
  TCase *tests = tcase_create("properties");
  tcase_add_test(tests, counts_and_makespan_equal_brute_force);
  tcase_add_test(tests, odd_indices_equal_brute_force);
  tcase_add_test(tests, affine_domains_equal_brute_force);
  tcase_add_test(tests, shortcuts_change_no_column);
  tcase_add_test(tests, running_ahead_changes_no_frozen_run);
  tcase_add_test(tests, running_ahead_is_exact_without_lookahead);
  tcase_add_test(tests, every_feature_can_be_extrapolated);
  tcase_add_test(tests, the_breakdown_sums_and_the_bound_holds);
  tcase_add_test(tests, scaling_every_cost_scales_the_makespan);
  tcase_add_test(tests, a_result_does_not_depend_on_earlier_runs);
  suite_add_tcase(suite, tests);
  return suite;
}
