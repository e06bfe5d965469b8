// Long runs: that the shortcuts apply, and that time keeps its precision.
#include "machine/runtime.h"
#include "machine/small_machine.h"

#define CELL "platform: {preset: cell, cores: 16, dma: {per_line: 50}}\n"

static Result evaluate_with(const MachineOptions *options, const Scenario *scenario) {
  Result result;
  ck_assert(result_evaluate(scenario, &(ResultOptions){.machine = *options}, &result, NULL));
  return result;
}

// Fails if the shortcuts leave more than `steps` to simulate.
static Result evaluate_within(int64_t steps, const char *yaml) {
  const Scenario scenario = scenario_from_yaml(yaml);
  return evaluate_with(&(MachineOptions){.step_limit = steps}, &scenario);
}

START_TEST(a_very_long_run_is_as_precise_as_a_short_one) {
  // 10^11 tiles of T = 400 + 50 + 0.22 × 28 and C = 7 / 3: 2T + C + (m - 1)·T.
  const Result result = evaluate_within(50, CELL "kernel: {preset: vop, loops: {i: 7e11}, compute: 0.333333333333}\n"
                                                 "schedule: {cores: 1, tile: {i: 7}}");
  const double expected = (1e11 + 1) * 456.16 + 7.0 / 3;
  ck_assert_double_eq_tol(result.simulation.makespan_cycles, expected, 1e-12 * expected);
}
END_TEST

START_TEST(uneven_and_ragged_shares_fold_into_three_classes) {
  // 10^6 + 3 tiles on 16 cores, computing for 10^4 cycles each. The first three cores take one more.
  const Result result = evaluate_within(
      60, CELL "kernel: {preset: vop, loops: {i: 100000250}, compute: 100}\nschedule: {tile: {i: 100}}");
  assert_makespan(result, (450 + 16 * 88) + 62501 * 1e4 + (450 + 3 * 88));
}
END_TEST

START_TEST(every_loop_of_a_ragged_grid_is_skipped) {
  const Result stencil =
      evaluate_within(400, CELL "kernel: {preset: stencil, params: {k: 2}, loops: {i: 65536, j: 65536}, compute: 9}\n"
                                "schedule: {tile: {i: 32, j: 50}}");
  ck_assert_int_eq(stencil.steps, 2048 * 1311);
  const Result gemm =
      evaluate_within(4000, CELL "kernel: {preset: gemm, loops: {i: 4096, j: 4100, k: 4090}, compute: 1}\n"
                                 "schedule: {tile: {i: 32, j: 32, k: 32}}");
  ck_assert_int_eq(gemm.steps, 128 * 129 * 128);
}
END_TEST

START_TEST(skipping_over_a_ragged_grid_is_exact) {
  const Result result = evaluate_yaml(CELL "kernel: {preset: gemm, loops: {i: 190, j: 131, k: 149}, compute: 20}\n"
                                           "schedule: {cores: 3, tile: {i: 7, j: 6, k: 4}}");
  ck_assert_int_lt(result.simulation.simulated_steps, result.steps / 3);
}
END_TEST

START_TEST(time_is_skipped_between_distant_starts) {
  // A core computes for 2·10^6 cycles, so at most two run at once, and the last has the bus to itself at both ends.
  const Result result = evaluate_1d("vop", 800000, "kernel.compute=10", "platform.cores=2", "platform.clusters=2",
                                    "platform.host.launch=1500500");
  assert_makespan(result, 4 * 1500500 + 200 + 2e6 + 200);
  assert_spent(result, ACTIVITY_STARTUP, 4 * 1500500);
  ck_assert_int_lt(result.simulation.simulated_steps, 300);
}
END_TEST

START_TEST(the_rows_of_a_triangle_are_skipped) {
  const Result result = evaluate_yaml(CELL "kernel: {preset: stencil, loops: {i: 60, j: 100*i+1}, compute: 90}\n"
                                           "schedule: {cores: 2, tile: {i: 4, j: 7}}");
  ck_assert_int_lt(result.simulation.simulated_steps, result.steps / 2);
}
END_TEST

START_TEST(only_a_tolerance_extrapolates_and_stays_within_it) {
  const Scenario scenario =
      scenario_from_yaml(CELL "kernel: {preset: vop, loops: {i: 6400000}, compute: 5}\nschedule: {tile: {i: 64}}",
                         "platform.host.launch=137");
  const Result exact = evaluate_with(&(MachineOptions){0}, &scenario);
  ck_assert(!exact.simulation.extrapolated);
  const Result estimate = evaluate_with(&(MachineOptions){.tolerance = 0.005}, &scenario);
  ck_assert(estimate.simulation.extrapolated);
  ck_assert_int_lt(estimate.simulation.simulated_steps, exact.simulation.simulated_steps / 4);
  ck_assert_double_eq_tol(estimate.simulation.makespan_cycles / exact.simulation.makespan_cycles, 1, 0.005);
  const double margin = estimate.simulation.margin_cycles;
  ck_assert_double_eq(exact.simulation.margin_cycles, 0);
  ck_assert(margin > 0 && margin <= 0.005 * estimate.simulation.makespan_cycles);
  double sum = 0;
  for (int activity = 0; activity < ACTIVITIES; activity++) sum += estimate.simulation.activity_cycles[activity];
  assert_makespan(estimate, sum);
}
END_TEST

// A lone core's steps take 1,000 cycles ± 30%, so the mean of n has a deviation of 0.3 / sqrt(3 n). The sample is the
// second tenth of the run, and 80% is skipped, which gives an interval of about 0.8 × 2.09 × 0.3 / sqrt(3 × 10,000).
START_TEST(the_interval_has_its_width_and_covers_the_exact_result) {
  int covered = 0;
  double margins = 0;
  for (int seed = 1; seed <= 20; seed++) {
    Scenario scenario = scenario_from_yaml(SMALL_MACHINE "kernel: {preset: fetch, loops: {i: 1e7}, compute: 10}\n"
                                                         "schedule: {tile: {i: 100}}");
    scenario.platform.variation = (Variation){.compute = 0.3, .seed = seed, .repetitions = 1};
    const Simulation exact = evaluate_with(&(MachineOptions){0}, &scenario).simulation;
    const Simulation estimate = evaluate_with(&(MachineOptions){.tolerance = 0.02}, &scenario).simulation;
    covered += fabs(estimate.makespan_cycles - exact.makespan_cycles) <= estimate.margin_cycles;
    margins += estimate.margin_cycles / exact.makespan_cycles / 20;
  }
  ck_assert_int_ge(covered, 17);
  // Chance correlation and the earlier sample can only widen it.
  ck_assert(margins > 0.9 * 0.0029 && margins < 1.5 * 0.0029);
}
END_TEST

// In each, the cores stand at different places in rows that end raggedly, and the run never recurs. Those of the second
// start in lockstep, far slower than they go on once the ends of their rows have set them apart.
static const char *const IRREGULAR_GRIDS[] = {
    CELL "kernel: {preset: gemm, loops: {i: 1403, j: 245, k: 405}, compute: 0.1}\n"
         "schedule: {cores: 7, tile: {i: 8, j: 8, k: 8}}",
    CELL "kernel: {preset: stencil, loops: {i: 602, j: 100003}, compute: 3}\nschedule: {tile: {i: 4, j: 60}}",
};

START_TEST(a_tolerance_skips_across_the_rows_of_a_grid) {
  const Scenario scenario = scenario_from_yaml(IRREGULAR_GRIDS[_i]);
  const Simulation exact = evaluate_with(&(MachineOptions){0}, &scenario).simulation;
  const Simulation estimate = evaluate_with(&(MachineOptions){.tolerance = 0.01}, &scenario).simulation;
  ck_assert_int_lt(estimate.simulated_steps, exact.simulated_steps / 2);
  ck_assert_double_eq_tol(estimate.makespan_cycles / exact.makespan_cycles, 1, 0.01);
}
END_TEST

START_TEST(spread_starts_are_exact_however_long_the_run) {
  const char *const yaml = CELL "kernel: {preset: vop, loops: {i: 6400000}, compute: 5}\nschedule: {tile: {i: 64}}";
  const Scenario together = scenario_from_yaml(yaml);
  // T = 400 + 50 + 16 × 0.22 × 256 = 1351.12, over 16 cores.
  Scenario spread = together;
  spread.platform.host.launch = 1351.12 / 16;
  Result result;
  ck_assert(result_evaluate(&together, &(ResultOptions){.spread_starts = true}, &result, NULL));
  ck_assert(!result.spread_estimated);
  const double expected = evaluate_with(&(MachineOptions){0}, &spread).simulation.makespan_cycles;
  ck_assert_double_eq_tol(result.spread_makespan_cycles, expected, 1e-9 * expected);
}
END_TEST

// The inner stage recurs while the controller's next get is on the bus, and its later launches are recalled.
START_TEST(both_sides_of_a_middle_memory_are_skipped) {
  const Result result = evaluate_within(
      300,
      "platform: {preset: cell, cores: 16, dma: {per_line: 50}, middle: {size: 16MiB, per_byte: 0.01, setup: 10}}\n"
      "kernel: {preset: vop, loops: {i: 1024e9}, compute: 100}\n"
      "schedule: {tile: {i: 100}, middle: {tile: {i: 1024000}}}");
  // A launch is 640 steps of 10^4 cycles between a get and a put of 10 + 50 + 16 × 4. The bus is quicker.
  assert_makespan(result, 1e6 * (640e4 + 2 * (10 + 50 + 64)) + 2 * (450 + 0.22 * 4096000));
}
END_TEST

#define WITH_MIDDLE                                                                                                    \
  "platform: {cores: 1, scratchpad: {size: 1MiB}, dma: {setup: 100}, bus: {per_byte: 0.001},"                          \
  " middle: {size: 1e15, per_byte: 0.125, setup: 7}}\n"

// Each of two launches takes 10^13 steps between a get and a put of 7.5. A middle tile crosses the bus in 100 +
// 4·10^10.
START_TEST(a_huge_middle_tile_costs_no_precision) {
  const Result result = evaluate_within(100, WITH_MIDDLE "kernel: {preset: vop, loops: {i: 2e13}, compute: 33.33333}\n"
                                                         "schedule: {tile: {i: 1}, middle: {tile: {i: 1e13}}}");
  const double expected = 2 * (33.33333e13 + 15) + 2 * (100 + 4e10);
  ck_assert_double_eq_tol(result.simulation.makespan_cycles, expected, 1e-8 * expected);
}
END_TEST

// Each launch takes 10^6 to start and 7.5 + 3 + 7.5 to run. Variation keeps the controller from skipping any.
START_TEST(a_controller_can_take_many_long_steps) {
  const char *const yaml = WITH_MIDDLE "kernel: {preset: vop, loops: {i: 20000}, compute: 3}\n"
                                       "schedule: {tile: {i: 1}, middle: {tile: {i: 1}}}";
  const Result result = evaluate_yaml(yaml, "platform.host.launch=1e6", "platform.variation.transfer=1e-6",
                                      "platform.variation.repetitions=1");
  assert_makespan(result, 20000 * (1e6 + 18) + 200);
}
END_TEST

// The producer is the slowest part, so it never gets far ahead, however many slots it has.
START_TEST(unused_staging_slots_cost_nothing) {
  const Result result =
      evaluate_within(100, "platform: {cores: 1, scratchpad: {size: 1MiB}, dma: {setup: 100}, bus: {per_byte: 0.25},"
                           " host: {staging: {setup: 1000, slots: 65536}}}\n"
                           "kernel: {preset: fetch, loops: {i: 1e8}}\nschedule: {tile: {i: 100}}");
  assert_makespan(result, 1e6 * 1000 + 200);
}
END_TEST

// Each row takes 2·10^7 steps of 1,000 cycles ± 10%. A sample cannot reach across its end.
START_TEST(a_tolerance_stays_cheap_over_many_long_rows) {
  const Scenario scenario =
      scenario_from_yaml(SMALL_MACHINE "kernel: {preset: fetch2d, loops: {i: 12, j: 199999999}, compute: 100}\n"
                                       "schedule: {tile: {i: 1, j: 10}}",
                         "platform.variation.compute=0.1", "platform.variation.repetitions=1");
  const Result result = evaluate_with(&(MachineOptions){.tolerance = 0.01, .step_limit = 10000000}, &scenario);
  ck_assert_double_eq_tol(result.simulation.makespan_cycles / (12 * 199999999.0 * 100), 1, 0.01);
}
END_TEST

START_TEST(a_worn_clock_changes_no_result) {
  const Scenario chaotic = scenario_from_yaml(CELL "kernel: {preset: vop, loops: {i: 64000}, compute: 1.5}\n"
                                                   "schedule: {cores: 8, tile: {i: 64}}",
                                              "platform.host.launch=137");
  // A late start takes much of the clock in a single sleep.
  const Scenario late =
      scenario_from_yaml(SMALL_MACHINE "kernel: {preset: fetch, loops: {i: 100}}", "platform.host.launch=1e9");
  const double first = evaluate_with(&(MachineOptions){0}, &chaotic).simulation.makespan_cycles;
  ck_assert_int_eq(runtime_now(), 0);
  const MachineOptions on_clock = {.every_event = true};
  // Once a process has taken its share of the clock, its runs are forked and take no more.
  Ticks before = -1;
  for (int run = 0; runtime_now() > before; run++) {
    before = runtime_now();
    ck_assert_double_eq(evaluate_with(&on_clock, &late).simulation.makespan_cycles, 1e9 + 200);
    if (run % 40 == 0) ck_assert_double_eq(evaluate_with(&on_clock, &chaotic).simulation.makespan_cycles, first);
  }
  ck_assert_double_eq(evaluate_with(&on_clock, &chaotic).simulation.makespan_cycles, first);
}
END_TEST

Suite *shortcuts_suite(void) {
  Suite *suite = suite_create("shortcuts");
  TCase *tests = tcase_create("shortcuts");
  tcase_add_test(tests, a_very_long_run_is_as_precise_as_a_short_one);
  tcase_add_test(tests, uneven_and_ragged_shares_fold_into_three_classes);
  tcase_add_test(tests, every_loop_of_a_ragged_grid_is_skipped);
  tcase_add_test(tests, skipping_over_a_ragged_grid_is_exact);
  tcase_add_test(tests, time_is_skipped_between_distant_starts);
  tcase_add_test(tests, the_rows_of_a_triangle_are_skipped);
  tcase_add_test(tests, only_a_tolerance_extrapolates_and_stays_within_it);
  tcase_add_test(tests, the_interval_has_its_width_and_covers_the_exact_result);
  tcase_add_loop_test(tests, a_tolerance_skips_across_the_rows_of_a_grid, 0, G_N_ELEMENTS(IRREGULAR_GRIDS));
  tcase_add_test(tests, spread_starts_are_exact_however_long_the_run);
  tcase_add_test(tests, both_sides_of_a_middle_memory_are_skipped);
  tcase_add_test(tests, a_huge_middle_tile_costs_no_precision);
  tcase_add_test(tests, a_controller_can_take_many_long_steps);
  tcase_add_test(tests, unused_staging_slots_cost_nothing);
  tcase_add_test(tests, a_tolerance_stays_cheap_over_many_long_rows);
  tcase_add_test(tests, a_worn_clock_changes_no_result);
  suite_add_tcase(suite, tests);
  return suite;
}
