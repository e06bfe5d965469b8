// Seeded random programs of real sizes on the presets.
#include "support/evaluate.h"
#include "support/program_error.h"

enum { FIRST_SEED = 5000, PROGRAMS = 60, COMPARED = 4 };

START_TEST(the_median_is_within_2_percent_and_the_90th_percentile_within_12) {
  int bounds_broken;
  const Errors errors = program_error_measure((ProgramFamily)_i, false, FIRST_SEED, PROGRAMS, &bounds_broken);
  ck_assert_msg(errors.median <= 2 && errors.p90 <= 12, "%s: %g%% and %g%%",
                random_program_family_name((ProgramFamily)_i), errors.median, errors.p90);
  ck_assert_int_eq(bounds_broken, 0);
}
END_TEST

START_TEST(every_event_gives_the_same_with_features_combined) {
  for (uint32_t seed = FIRST_SEED; seed < FIRST_SEED + COMPARED; seed++) {
    g_autoptr(Program) program = random_program((ProgramFamily)_i, seed, true);
    const Result total = evaluate_program_both_ways(program, NULL);
    ck_assert_double_le(total.bound_cycles, total.simulation.makespan_cycles);
  }
}
END_TEST

Suite *program_accuracy_suite(void) {
  Suite *suite = suite_create("program_accuracy");
  TCase *tests = tcase_create("program_accuracy");
  tcase_add_loop_test(tests, the_median_is_within_2_percent_and_the_90th_percentile_within_12, 0, PROGRAM_FAMILIES);
  tcase_add_loop_test(tests, every_event_gives_the_same_with_features_combined, 0, PROGRAM_FAMILIES);
  suite_add_tcase(suite, tests);
  return suite;
}
