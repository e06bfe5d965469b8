#include "result/budgeted_evaluation.h"
#include "support/evaluate.h"

// One blocking core fetches 10^5 tiles of 40 bytes. Each takes a setup of 100, 40 of data and 20 of computation.
static const char STREAM[] = "platform: {cores: 2, scratchpad: {size: 4000}, dma: {setup: 100}, bus: {per_byte: 1}}\n"
                             "kernel: {preset: fetch, loops: {i: 1000000}, compute: 2}\n"
                             "schedule: {cores: 1, buffers: 1, tile: {i: 10}}\n";
static const double STREAM_CYCLES = 160e5;

static Result evaluated(Scenario scenario, Budget budget) {
  Result result;
  ck_assert(budgeted_evaluate(&scenario, budget, &result, NULL));
  return result;
}

START_TEST(a_long_run_that_recurs_is_exact) {
  const Result result = evaluated(scenario_from_yaml(STREAM), (Budget){.attempted = 1000});
  ck_assert(result_is_exact(&result));
  assert_close(result_makespan(&result), STREAM_CYCLES);
}
END_TEST

// With variation nothing recurs. The draws are even about 1, so the mean stays.
START_TEST(a_run_beyond_the_budget_is_not_called_exact) {
  const Scenario varying = scenario_from_yaml(STREAM, "platform.variation.compute=0.1");
  const Result abandoned = evaluated(varying, (Budget){.attempted = 1000});
  ck_assert(!abandoned.simulated);
  ck_assert_double_eq_tol(result_makespan(&abandoned), STREAM_CYCLES, 0.01 * STREAM_CYCLES);
  const Result settled = evaluated(varying, (Budget){.attempted = 100e3});
  ck_assert(settled.simulated && !result_is_exact(&settled));
  ck_assert_double_eq_tol(result_makespan(&settled), STREAM_CYCLES, BUDGETED_TOLERANCE * STREAM_CYCLES);
}
END_TEST

// Variation makes the run simulate each of its 100 steps.
START_TEST(a_run_past_its_step_limit_is_left_to_the_model) {
  const Scenario varying = scenario_from_yaml(STREAM, "platform.variation.compute=0.1", "kernel.loops.i=1000");
  Result result;
  ck_assert(budgeted_evaluate_steps(&varying, &(ResultOptions){0}, _i ? 200 : 50, &result, NULL));
  ck_assert(result.simulated == _i);
  ck_assert_double_eq_tol(result_makespan(&result), 100 * 160, 0.01 * 100 * 160);
}
END_TEST

// Two cores have a tile each, and T = 100 + 2 × 40. They start at 90 and 180, so the second has the bus to itself.
START_TEST(spread_starts_are_exact_only_if_simulated) {
  const Scenario pair = scenario_from_yaml(STREAM, "schedule.cores=2", "kernel.loops.i=20");
  const SpreadMakespan spread = budgeted_spread(&pair, SECONDARY_BUDGET);
  ck_assert(spread.exact);
  assert_close(spread.cycles, 180 + 160);
  ck_assert(!budgeted_spread(&pair, (Budget){0}).exact);
}
END_TEST

Suite *budgeted_evaluation_suite(void) {
  Suite *suite = suite_create("budgeted_evaluation");
  TCase *cases = tcase_create("budget");
  tcase_add_test(cases, a_long_run_that_recurs_is_exact);
  tcase_add_test(cases, a_run_beyond_the_budget_is_not_called_exact);
  tcase_add_loop_test(cases, a_run_past_its_step_limit_is_left_to_the_model, 0, 2);
  tcase_add_test(cases, spread_starts_are_exact_only_if_simulated);
  suite_add_tcase(suite, cases);
  return suite;
}
