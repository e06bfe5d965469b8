// The prediction's error targets, on seeds to which none of its constants was fitted.
#include "support/model_error.h"

#include "support/evaluate.h"

enum { SCENARIOS = 400, WIDE_SCENARIOS = 100 };

START_TEST(the_median_is_within_1_percent_and_the_90th_percentile_within_10) {
  const Family family = model_error_family(_i);
  const ModelErrors errors = model_error_measure(&family, 0, SCENARIOS);
  ck_assert_msg(errors.predicted.median <= 1 && errors.predicted.p90 <= 10, "%s: median %.2f%%, 90th percentile %.2f%%",
                family.name, errors.predicted.median, errors.predicted.p90);
  ck_assert_int_eq(errors.bounds_broken, 0);
}
END_TEST

START_TEST(on_large_machines_and_mixtures_the_worst_is_within_35_percent) {
  const Family family = model_error_family(_i);
  const ModelErrors errors = model_error_measure(&family, 0, WIDE_SCENARIOS);
  ck_assert_msg(errors.predicted.p90 <= 10 && errors.predicted.worst <= 35, "%s: 90th percentile %.2f%%, worst %.2f%%",
                family.name, errors.predicted.p90, errors.predicted.worst);
  ck_assert_int_eq(errors.bounds_broken, 0);
}
END_TEST

START_TEST(where_the_target_is_missed_the_errors_do_not_grow) {
  const Family family = model_error_family(_i);
  const bool workload = family.workload != WORKLOAD_NONE;
  const ModelErrors errors = model_error_measure(&family, 0, workload ? WIDE_SCENARIOS : SCENARIOS);
  ck_assert_msg(errors.predicted.median <= (workload ? 4 : 2) && errors.predicted.p90 <= 13,
                "%s: median %.2f%%, 90th percentile %.2f%%", family.name, errors.predicted.median,
                errors.predicted.p90);
  ck_assert_int_eq(errors.bounds_broken, 0);
}
END_TEST

// Every other core has the tiles of 90 rows, and the others those of 10. The former compute for 90 × 100 × 10 cycles,
// and the mean core for 32 × 100 × 100 × 10 / 64.
START_TEST(the_heaviest_of_many_unequal_cores_decides) {
  const Result result = evaluate_yaml(fault_case("many-kinds-of-core"));
  ck_assert_double_eq_tol(result.predicted_cycles, 90000, 900);
  ck_assert_double_ge(result.bound_cycles, 50000);
  const Result exchanged = evaluate_yaml(fault_case("many-kinds-of-core"), "schedule.sharing=exchange");
  ck_assert_double_ge(exchanged.bound_cycles, 50000);
  const Result mixed = evaluate_yaml(fault_case("below-the-bound"));
  ck_assert_double_ge(mixed.predicted_cycles, mixed.bound_cycles);
}
END_TEST

// The bus takes 600 cycles for a tile of any size. The 40 gets end together, and it is busy again from when the short
// tiles have computed for 4 × 3 × 10 cycles and set up their puts.
START_TEST(short_tiles_take_as_long_on_a_bus_that_charges_by_the_command) {
  const Result result = evaluate_yaml(
      "platform: {cores: 40, scratchpad: {size: 1MiB}, dma: {setup: 100}, bus: {per_byte: 0.25, per_command: 600}}\n"
      "kernel: {preset: stencil, params: {k: 0}, loops: {i: 80, j: 11}, compute: 10}\nschedule: {tile: {i: 4, j: 8}}");
  const double cycles = 100 + 40 * 600 + 120 + 100 + 40 * 600;
  assert_close(result.simulation.makespan_cycles, cycles);
  ck_assert_double_eq_tol(result.predicted_cycles, cycles, 0.01 * cycles);
}
END_TEST

Suite *model_accuracy_suite(void) {
  Suite *suite = suite_create("model_accuracy");
  TCase *tests = tcase_create("model_accuracy");
  tcase_add_loop_test(tests, the_median_is_within_1_percent_and_the_90th_percentile_within_10, 0, SMALL_FAMILIES);
  tcase_add_loop_test(tests, on_large_machines_and_mixtures_the_worst_is_within_35_percent, SMALL_FAMILIES,
                      CLASSIC_FAMILIES);
  for (int index = CLASSIC_FAMILIES; index < FAMILIES; index++)
    if (model_error_family(index).misses_target)
      tcase_add_loop_test(tests, where_the_target_is_missed_the_errors_do_not_grow, index, index + 1);
    else
      tcase_add_loop_test(tests, the_median_is_within_1_percent_and_the_90th_percentile_within_10, index, index + 1);
  tcase_add_test(tests, the_heaviest_of_many_unequal_cores_decides);
  tcase_add_test(tests, short_tiles_take_as_long_on_a_bus_that_charges_by_the_command);
  suite_add_tcase(suite, tests);
  return suite;
}
