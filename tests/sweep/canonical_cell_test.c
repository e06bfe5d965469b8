#include "support/evaluate.h"
#include "sweep/canonical_cell.h"

// Numbers have 12 significant digits, and an exponent below 0.00001.
static const char *const SPELLINGS[][2] = {{"256", "256"},
                                           {"256.0", "256"},
                                           {"256.", "256"},
                                           {"007", "007"},
                                           {"9007199254740993", "9007199254740993"},
                                           {"0.25", "0.25"},
                                           {"0,25", "0.25"},
                                           {"-0.250", "-0.25"},
                                           {".25", "0.25"},
                                           {"00.25", "0.25"},
                                           {"1E-05", "0.00001"},
                                           {"0.000001", "1e-06"},
                                           {"1e+05", "100000"},
                                           {"1.23456789012", "1.23456789012"},
                                           {"1.234567890123", "1.23456789012"},
                                           {"1e999", "1e999"},
                                           {"3.2GHz", "3.2GHz"},
                                           {"1,2,3", "1,2,3"},
                                           {"TRUE", "true"},
                                           {"False", "false"},
                                           {"NA", ""},
                                           {"", ""},
                                           {"two\r\nlines", "two\nlines"}};

START_TEST(a_value_has_one_spelling) {
  g_autoptr(GString) buffer = g_string_new(NULL);
  ck_assert_str_eq(canonical_cell(SPELLINGS[_i][0], buffer), SPELLINGS[_i][1]);
  ck_assert_str_eq(canonical_cell(SPELLINGS[_i][1], buffer), SPELLINGS[_i][1]);
}
END_TEST

Suite *canonical_cell_suite(void) {
  Suite *suite = suite_create("canonical_cell");
  TCase *cases = tcase_create("canonical_cell");
  tcase_add_loop_test(cases, a_value_has_one_spelling, 0, G_N_ELEMENTS(SPELLINGS));
  suite_add_tcase(suite, cases);
  return suite;
}
