// Results that the simulator gave before its machine was built from a topology. They must not change.
#include "support/frozen.h"

#include "base/csv_reader.h"

#include <check.h>

START_TEST(frozen_results_have_not_changed) {
  g_autoptr(CsvReader) reader = csv_reader_open("tests/cases/frozen.csv", 0, NULL);
  ck_assert_ptr_nonnull(reader);
  int compared = 0;
  for (CsvRow row; csv_reader_next(reader, &row, NULL);) {
    int64_t number, chaotic;
    ck_assert(csv_reader_integer(reader, &row, 0, &number, NULL) &&
              csv_reader_integer(reader, &row, 1, &chaotic, NULL));
    if (chaotic) continue;
    FrozenFigures frozen;
    for (int figure = 0; figure < FROZEN_FIGURES; figure++)
      ck_assert(csv_reader_number(reader, &row, 2 + figure, &frozen.cycles[figure], NULL));
    const FrozenFigures now = frozen_run((uint32_t)number, 0, false);
    ck_assert_msg(frozen_difference(&frozen, &now) < 1e-6, "run %d: makespan %.12g, frozen as %.12g", (int)number,
                  now.cycles[0], frozen.cycles[0]);
    compared++;
  }
  ck_assert_int_gt(compared, 800);
}
END_TEST

Suite *frozen_suite(void) {
  Suite *suite = suite_create("frozen");
  TCase *tests = tcase_create("frozen");
  tcase_add_test(tests, frozen_results_have_not_changed);
  suite_add_tcase(suite, tests);
  return suite;
}
