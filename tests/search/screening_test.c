// Runs that are too long for their work are judged by a shorter nest.
#include "search/screening.h"
#include "support/evaluate.h"

// Eight cores start apart and share a saturated bus, so that their run does not soon recur.
static const char LONG_RUN[] = "platform: {preset: cell, dma: {per_line: 50}, host: {launch: 77}}\n"
                               "kernel: {preset: gemm, loops: {i: 999, j: 997, k: 991}, compute: 0.1}\n"
                               "schedule: {tile: {i: 23, j: 19, k: 41}}";

START_TEST(a_sample_is_marked_and_close_to_the_whole_run) {
  const Scenario scenario = scenario_from_yaml(LONG_RUN);
  Result whole, sampled, afforded;
  ck_assert(result_evaluate(&scenario, &(ResultOptions){0}, &whole, NULL));
  ck_assert(screening_evaluate(&scenario, 8e3, &sampled, NULL));
  ck_assert(screening_evaluate(&scenario, 1e9, &afforded, NULL));
  ck_assert(sampled.simulated && sampled.simulation.extrapolated);
  ck_assert_double_eq_tol(result_makespan(&sampled) / result_makespan(&whole), 1, 0.02);
  ck_assert(!afforded.simulation.extrapolated);
  assert_close(result_makespan(&afforded), result_makespan(&whole));
}
END_TEST

Suite *screening_suite(void) {
  Suite *suite = suite_create("screening");
  TCase *tests = tcase_create("screening");
  tcase_add_test(tests, a_sample_is_marked_and_close_to_the_whole_run);
  suite_add_tcase(suite, tests);
  return suite;
}
