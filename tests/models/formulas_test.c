// The thesis's formula and optimal tile, the regime, and the bound. A lone transfer takes T = 200.
#include "machine/small_machine.h"
#include "models/granularity.h"
#include "support/random_scenario.h"

START_TEST(saidis_formula_counts_whole_tiles_and_full_contention) {
  // 9.5 tiles on two cores: m = 5, T = 100 + 2 × 100 and C = 100.
  assert_close(evaluate_1d("vop", 950, "kernel.compute=1", "platform.cores=2").paper_cycles, 600 + 100 + 4 * 300);
  assert_close(evaluate_1d("vop", 950, "kernel.compute=1", "platform.cores=2", "schedule.buffers=1").paper_cycles,
               5 * (600 + 100));
}
END_TEST

START_TEST(saidis_formula_ignores_the_further_costs) {
  const Result result = evaluate_1d("vop", 1000, "kernel.compute=3", "platform.dma.issue=9", "platform.dma.latency=99",
                                    "platform.core.overhead=7", "platform.host.launch=5", "platform.bus.duplex=half");
  assert_close(result.paper_cycles, 400 + 10 * 300);
}
END_TEST

START_TEST(the_busier_channel_sets_t) {
  assert_close(evaluate_1d("vadd", 1000, "kernel.compute=1").balance.transfer_cycles, 2 * 200);
  assert_close(evaluate_1d("vadd", 1000, "kernel.compute=1", "platform.dma.channels=1").balance.transfer_cycles,
               3 * 200);
  // Two cores' gets and puts all share a half-duplex bus.
  const Result half = evaluate_1d("vop", 1000, "kernel.compute=1", "platform.cores=2", "platform.bus.duplex=half",
                                  "platform.core.overhead=7");
  assert_close(half.balance.transfer_cycles, 100 + 4 * 100);
  assert_close(half.balance.compute_cycles, 107);
  // One channel serves the gets and puts of two cores, and is alone on the bus.
  const Result shared =
      evaluate_1d("vop", 1000, "kernel.compute=1", "platform.cores=2", "platform.dma.shared_channels=1");
  assert_close(shared.balance.transfer_cycles, 4 * 200);
}
END_TEST

START_TEST(a_tie_is_in_the_computation_regime) {
  // T = 100 + 3 × 0.1 × 400 = 220 = C, though not in floating point.
  const Balance balance =
      evaluate_1d("vop", 2100, "kernel.compute=2.2", "platform.cores=3", "platform.bus.per_byte=0.1").balance;
  ck_assert_double_eq(balance.transfer_cycles, balance.compute_cycles);
}
END_TEST

START_TEST(the_bound_is_the_largest_of_its_terms) {
  // One get, ten computations and one put, with nobody else on the bus.
  assert_close(evaluate_1d("vop", 4000, "kernel.compute=10", "platform.cores=4").bound_cycles, 200 + 10 * 1000 + 200);
  // One setup, and then the bus carries forty tiles.
  assert_close(evaluate_1d("fetch", 4000, "platform.cores=4").bound_cycles, 100 + 40 * 100);
  // A table that is best at q = 2, with 0.2 / 2 cycles for each of 32000 bytes.
  assert_close(
      evaluate_1d("fetch", 8000, "platform.cores=8", "platform.bus.per_byte={1: 0.25, 2: 0.2, 4: 2}").bound_cycles,
      100 + 3200);
}
END_TEST

// Tables that rise and fall at random, with each feature in turn.
START_TEST(the_bound_holds_on_any_table) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (uint32_t seed = 0; seed < 600; seed++) {
    Scenario scenario;
    const unsigned turn = seed % (FEATURES + 2);
    const RandomOptions options = {
        .features = turn < FEATURES ? 1U << turn : 0, .triangular = turn == FEATURES, .most_steps = 8};
    random_scenario(seed, &options, &scenario);
    for (int d = 0; d < DIRECTIONS; d++) {
      Curve *alpha = &scenario.platform.bus.costs[d].per_byte;
      for (alpha->count = 1; alpha->count < 6; alpha->count++) {
        alpha->points[alpha->count].at = 1 + 3 * alpha->count;
        alpha->points[alpha->count].value = alpha->points[0].value * g_rand_double_range(random, 0.2, 8);
      }
    }
    const Result result = evaluate_once(&scenario);
    ck_assert_msg(result.bound_cycles > 0 && result.bound_cycles <= result.simulation.makespan_cycles * (1 + 1e-9),
                  "seed %u: %.12g above %.12g", seed, result.bound_cycles, result.simulation.makespan_cycles);
  }
}
END_TEST

#define granularity_of(kernel, ...)                                                                                    \
  granularity_of_scenario(                                                                                             \
      scenario_from_yaml("platform: {preset: cell, dma: {per_line: 50}}\nkernel: " kernel, __VA_ARGS__))

static Granularity granularity_of_scenario(Scenario scenario) { return model_granularity(&scenario); }

START_TEST(the_optimal_tile_in_one_dimension) {
  // ψ = 9.04 − 8 × 0.22 × 4 = 2, and a line adds its 50 to I.
  const Granularity plain = granularity_of("{preset: vop, loops: {i: 1e6}}", "kernel.compute=9.04");
  assert_close(plain.psi, 2);
  assert_close(plain.tile[0], 450 / 2.0);
  const Granularity halo = granularity_of("{preset: fir, loops: {i: 1e6}, params: {k: 100}}", "kernel.compute=9.04");
  assert_close(halo.tile[0], (450 + 704) / 2.0);
  ck_assert_int_eq(granularity_of("{preset: vop, loops: {i: 1e6}}", "kernel.compute=7").status,
                   GRANULARITY_TRANSFER_BOUND);
  ck_assert_int_eq(granularity_of("{preset: gemm, loops: {i: 9, j: 9, k: 9}}", "kernel.compute=9").status,
                   GRANULARITY_NOT_COVERED);
}
END_TEST

START_TEST(the_optimal_tile_in_two_dimensions) {
  const Granularity flat = granularity_of("{preset: stencil, loops: {i: 4096, j: 4096}}", "kernel.compute=9.04");
  assert_close(flat.tile[0], 1);
  assert_close(flat.tile[1], (400 + 50) / 2.0);
  // α·b = 1.76, k = 8 and ψ = 0.24 give c1 = 14.08, c2 = 64.08, c3 = 912.64, D = 0.49271 and E = 1.11479.
  const Granularity halo = granularity_of("{preset: stencil, loops: {i: 4096, j: 4096}, params: {k: 8}, compute: 2}",
                                          "kernel.arrays.X.element=1", "kernel.arrays.Y.element=1");
  ck_assert_double_eq_tol(halo.tile[0], 206.6, 0.05);
  ck_assert_double_eq_tol(halo.tile[1], 398.6, 0.05);
  ck_assert_double_eq_tol(halo.minimiser[0], 124.1, 0.05);
  ck_assert_double_eq_tol(halo.minimiser[1], 564.7, 0.06);
}
END_TEST

Suite *formulas_suite(void) {
  Suite *suite = suite_create("formulas");
  TCase *tests = tcase_create("formulas");
  tcase_add_test(tests, saidis_formula_counts_whole_tiles_and_full_contention);
  tcase_add_test(tests, saidis_formula_ignores_the_further_costs);
  tcase_add_test(tests, the_busier_channel_sets_t);
  tcase_add_test(tests, a_tie_is_in_the_computation_regime);
  tcase_add_test(tests, the_bound_is_the_largest_of_its_terms);
  tcase_add_test(tests, the_bound_holds_on_any_table);
  tcase_add_test(tests, the_optimal_tile_in_one_dimension);
  tcase_add_test(tests, the_optimal_tile_in_two_dimensions);
  suite_add_tcase(suite, tests);
  return suite;
}
