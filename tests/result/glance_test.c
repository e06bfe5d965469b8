#include "result/glance.h"
#include "support/evaluate.h"

// One blocking core fetches 10^5 tiles of 40 bytes. Each takes a setup of 100, 40 of data and 20 of computation.
static const char STREAM[] = "platform: {cores: 2, scratchpad: {size: 4000}, dma: {setup: 100}, bus: {per_byte: 1}}\n"
                             "kernel: {preset: fetch, loops: {i: 1000000}, compute: 2}\n"
                             "schedule: {cores: 1, buffers: 1, tile: {i: 10}}\n";
static const double STREAM_CYCLES = 160e5;

static Result glanced(Scenario scenario, Allowance allowance, double *work) {
  Result result;
  ck_assert(glance_evaluate(&scenario, allowance, &result, work, NULL));
  return result;
}

START_TEST(a_long_run_that_recurs_is_exact) {
  const Result result = glanced(scenario_from_yaml(STREAM), (Allowance){.attempted = 1000}, NULL);
  ck_assert(result_is_exact(&result));
  assert_close(result_makespan(&result), STREAM_CYCLES);
}
END_TEST

// With variation nothing recurs. The draws are even about 1, so the mean stays.
START_TEST(a_run_beyond_the_allowance_is_not_called_exact) {
  const Scenario varying = scenario_from_yaml(STREAM, "platform.variation.compute=0.1");
  double work = 0;
  const Result abandoned = glanced(varying, (Allowance){.attempted = 1000}, &work);
  ck_assert(!abandoned.simulated);
  ck_assert_double_le(work, 1000);
  ck_assert_double_eq_tol(result_makespan(&abandoned), STREAM_CYCLES, 0.01 * STREAM_CYCLES);
  const Result settled = glanced(varying, (Allowance){.attempted = 100e3}, NULL);
  ck_assert(settled.simulated && !result_is_exact(&settled));
  ck_assert_double_eq_tol(result_makespan(&settled), STREAM_CYCLES, GLANCE_TOLERANCE * STREAM_CYCLES);
}
END_TEST

// Two cores have a tile each, and T = 100 + 2 × 40. They start at 90 and 180, so the second has the bus to itself.
START_TEST(spread_starts_are_exact_only_if_simulated) {
  const Scenario pair = scenario_from_yaml(STREAM, "schedule.cores=2", "kernel.loops.i=20");
  const SpreadMakespan spread = glance_spread(&pair, ALLOWANCE_ASIDE);
  ck_assert(spread.exact);
  assert_close(spread.cycles, 180 + 160);
  ck_assert(!glance_spread(&pair, (Allowance){0}).exact);
}
END_TEST

Suite *glance_suite(void) {
  Suite *suite = suite_create("glance");
  TCase *cases = tcase_create("allowance");
  tcase_add_test(cases, a_long_run_that_recurs_is_exact);
  tcase_add_test(cases, a_run_beyond_the_allowance_is_not_called_exact);
  tcase_add_test(cases, spread_starts_are_exact_only_if_simulated);
  suite_add_tcase(suite, cases);
  return suite;
}
